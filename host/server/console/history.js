// A player's deaths, each from its cause to the end of its grave.

import { numberAfter } from "./address.js";
import { keyed, make } from "./dom.js";
import { clock, count, duration, place, span } from "./format.js";
import { send } from "./link.js";
import { card, facts, items, modName, nameOf, note, pager } from "./parts.js";

const DEATHS_PER_PAGE = 10;
const REST = { grave: "goes to a grave", pile: "goes to a pile", destroy: "is destroyed" };
const ZONES = { none: "a no-loss zone", safe: "a safe zone", wilderness: "the wilderness" };
const WAYS = {
  "in-transit": "Left, and is on the way to ",
  sent: "Went to ",
  arrived: "Came from ",
  "sent-back": "Was not taken by ",
  unconfirmed: "Was handed to ",
};

/** @param {DeathRecord["kept"]} tally */
function units(tally = {}) {
  return items(Object.entries(tally).map(([item, quantity]) => ({ item, quantity })));
}

/**
 * @param {number} at
 * @param {number} now
 */
function ago(at, now) {
  const time = make("time", "", `${span(now - at)} ago`);
  time.title = `World time ${clock(at)}`;
  return time;
}

/** @param {DeathRecord["rule"]} rule */
function describeRule({ by, keep, units, rest, zone, duel, skulled, protected: isProtected }) {
  const kept = keep === "top" ? `the top ${count(units ?? 0, "unit")}` : "chosen stacks";
  const what = keep === "everything" ? "Keep everything." : `Keep ${kept}; the rest ${REST[rest]}.`;
  if (by) return [`${what} Chosen by `, modName(by)];
  const why = [duel && "in a duel", skulled && "skulled", isProtected && "protecting an item"];
  return [`${what} The config's rule for ${[ZONES[zone], ...why.filter(Boolean)].join(", ")}`];
}

/** @param {Fate} fate */
function describeFate({ what, by, by_name, to, position }) {
  const who = make("bdi", "", by ?? "the game");
  switch (what) {
    case "looted":
      return ["was looted by ", nameOf({ key: by ?? "", name: by_name ?? by ?? "" })];
    case "expired":
      return ["expired, and became a public pile"];
    case "expired-early":
      return ["became a public pile, since its owner had too many graves"];
    case "destroyed":
      return ["expired as a pile, which destroyed"];
    case "returned":
      return ["was returned by ", who];
    case "moved":
      return ["was moved by ", who, ` to ${place(position ?? [0, 0, 0])}`];
    case "taken":
      return ["lost items, which ", who, " moved to ", make("bdi", "", to ?? "")];
    case "added":
      return ["got items from ", who];
    case "no-room":
      return ["got what there was no room for"];
  }
}

/**
 * @param {Fate} fate
 * @param {number} now
 */
function fateRow(fate, now) {
  const words = make("div", "", `${fate.grave} `, ...describeFate(fate));
  if (fate.reason) words.append(" (", make("bdi", "reason", fate.reason), ")");
  if (fate.items) words.append(units(fate.items));
  return make("li", fate.what, ago(fate.at, now), words);
}

/**
 * @param {DeathRecord} death
 * @param {number} now
 */
function describeRespawn({ respawn, decided_by, delay_ms }, now) {
  const by = respawn?.by_mod ?? decided_by;
  const forced = respawn?.cause === "forced" ? ", forced" : "";
  return [
    ...(respawn
      ? [ago(respawn.at, now), ` at ${place(respawn.position, respawn.interior)}${forced}`]
      : ["None"]),
    ...(by ? [". Decided by ", modName(by)] : []),
    typeof delay_ms === "number" ? `, with a delay of ${duration(delay_ms)}` : "",
  ];
}

/**
 * @param {DeathRecord} death
 * @param {number} now
 */
function deathRow(death, now) {
  const { killer, killed_by, weapon, assists, by_mod, grave, fates = [], fates_dropped } = death;
  const cause = killer ? nameOf({ key: killer, name: killed_by }) : make("bdi", "", killed_by);
  const title = make("h3", "", `Death ${death.number}`, ago(death.at, now));
  const waits = death.pending ? ", once the game has saved" : "";
  const details = facts({
    "Killed by": [cause, ...(weapon === "unknown" ? [] : [" with ", make("bdi", "", weapon)])],
    Assists: assists?.flatMap((key, at) => [at > 0 ? ", " : "", nameOf({ key, name: key })]),
    Through: by_mod ? [modName(by_mod)] : null,
    Place: [place(death.position, death.interior)],
    Rule: describeRule(death.rule),
    Kept: [units(death.kept)],
    Lost: [units(death.lost), make("small", "", grave ? ` to ${grave}${waits}` : waits)],
    "Not found": death.short && [units(death.short), make("small", "", " the game had none")],
    Respawn: describeRespawn(death, now),
  });
  const gone = fates_dropped ? [note(`Not kept: ${count(fates_dropped, "earlier change")}.`)] : [];
  const story = make("ol", "fates", ...fates.map((fate) => fateRow(fate, now)));
  return keyed(death.life, make("li", "", title, details, ...gone, story));
}

/**
 * @param {Journey} journey
 * @param {number} now
 */
function journeyRow({ what, at, world, items: carried, reason }, now) {
  const words = make("div", "", WAYS[what], make("bdi", "", world));
  if (reason) words.append(" (", make("bdi", "reason", reason), ")");
  if (carried) words.append(units(carried));
  return make("li", what, ago(at, now), words);
}

/** @param {Address} address */
export async function historyCard({ world, name: player }) {
  const ask = { player, after: numberAfter("deaths"), limit: DEATHS_PER_PAGE };
  const history = await send(world, { op: "history", ...ask });
  const { deaths, next, dropped, since, at, journeys } = history;
  const remarks = [
    deaths.length === 0 && "No death is on record.",
    dropped > 0 && `No longer kept: ${count(dropped, "earlier death")}.`,
    since > 0 && `The history counts from world time ${clock(since)}, ${span(at - since)} ago.`,
  ].filter(Boolean);
  const list = make("ol", "rows", ...deaths.map((death) => deathRow(death, at)));
  const ways = journeys ? [make("ol", "fates", ...journeys.map((it) => journeyRow(it, at)))] : [];
  return card("history", "History", ...ways, list, note(remarks.join(" ")), pager("deaths", next));
}
