// One mod: its use, its settings, its faults and its storage.

import { keyed, make } from "./dom.js";
import { count } from "./format.js";
import { look, sendAll } from "./link.js";
import { faultsOf } from "./log.js";
import { modRow } from "./panels.js";
import { card, modName, note, pager } from "./parts.js";

const KEYS_PER_PAGE = 50;

/** @param {Address} address */
async function storageCard({ world, name, place }) {
  const ask = { mod: name, after: place.get("keys"), limit: KEYS_PER_PAGE };
  const [reply] = await sendAll(world, [{ op: "storage", ...ask }]);
  if (!reply.ok) return card("storage", "Storage", note(reply.message));
  const rows = reply.entries.map(({ key, value }) =>
    keyed(key, make("li", "entry", make("bdi", "", key), make("pre", "", value))),
  );
  const [list, total] = [make("ul", "rows", ...rows), note(`${count(reply.keys, "key")} in all.`)];
  return card("storage", "Storage", list, total, pager("keys", reply.next));
}

/** @param {Address} address */
async function settingsCard({ world, name }) {
  const settings = JSON.stringify(await look(world, "/settings", { name }), null, 2);
  const isEmpty = ["null", "{}"].includes(settings);
  return card("settings", "Settings", isEmpty ? note("It has none.") : make("pre", "", settings));
}

/** @type {Page} */
export async function modPage(address, view, isAdmin) {
  const { name } = address;
  const info = view.mods.find((mod) => mod.name === name);
  const use = info ? make("ul", "rows", modRow(info, view)) : note("No such mod is loaded.");
  const rows = faultsOf(name);
  const gone = (info?.faults ?? 0) > rows.length ? "Older ones are no longer kept." : "";
  const list = make("ol", "rows", ...rows);
  const faults = card(
    "faults",
    "Faults",
    list,
    note(rows.length > 0 ? gone : "None is on record."),
  );
  const own = isAdmin
    ? await Promise.all([settingsCard(address), storageCard(address)])
    : [card("storage", "Storage", note("A mod's settings and storage need the admin's token."))];
  const [left, right] = [make("div", "", card("use", "Now", use), faults), make("div", "", ...own)];
  return [make("h2", "heading", modName(name)), make("div", "columns", left, right)];
}
