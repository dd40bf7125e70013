// The panels beside the map: the counts, who waits, and the mods.

import { addressOf } from "./address.js";
import { button, byId, keyed, link, make, setText, show } from "./dom.js";
import { bytes, clock, compact, count, grouped } from "./format.js";
import { bar, modName, nameOf, whyWaiting } from "./parts.js";

/** The place in the queue of a player on the page that is wanted. */
export let waitingFrom = 0;

/** @param {View} view */
export function showCounts({ at, census, death_count, terrain, players, graves }) {
  const { alive, dead, offline } = census;
  const counts = { alive, dead, offline, graves: census.graves, deaths: death_count };
  for (const [id, number] of Object.entries(counts)) setText(id, grouped(number));
  setText("time", clock(at));
  byId("pending").hidden = terrain.inventories !== "game";
  setText("pending-count", grouped(census.pending_graves));

  /** @type {["players" | "graves", number, number][]} */
  const drawn = [
    ["players", players.length, census.online],
    ["graves", graves.length, census.graves],
  ];
  const cuts = drawn.filter(([, some, all]) => some < all);
  const words = cuts.flatMap(([page, some, all]) => [
    ` ${grouped(some)} of `,
    link(addressOf(page), `${grouped(all)} ${page}`),
  ]);
  byId("cut").hidden = cuts.length === 0;
  show(byId("cut"), ["drawn:", ...words]);
}

/** @param {View} view */
export function showWaiting(view) {
  const { from, total, players } = view.waiting;
  const rows = players.map((player) => {
    const [state, why, tone] = whyWaiting(player, view);
    const name = nameOf(player);
    if (player.key !== player.name) name.append(make("small", "", player.key));
    const diedAt = player.died_at ?? view.at;
    const share = tone === "warn" ? (view.at - diedAt) / ((player.ready_at ?? 0) - diedAt) : 1;
    const tag = make("span", `tag ${tone}`, state);
    const row = make("li", "", name, tag, make("p", "why", why), bar(share, tone || "arrow"));
    return keyed(player.key, row);
  });
  show(byId("waiting"), rows);

  const end = from + players.length;
  const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
    keyed(
      label,
      button(label, () => {
        waitingFrom = to;
        byId("waiting").scrollTop = 0;
      }),
    );
  const turns = [];
  if (from > 0) turns.push(turn("Previous", from - 1));
  if (end < total) turns.push(turn("Next", end));
  const which = `${grouped(from + 1)}–${grouped(end)} of ${grouped(total)}`;
  show(byId("waiting-more"), turns.length > 0 ? [which, ...turns] : []);
}

/**
 * @param {string} label
 * @param {number} used
 * @param {number} limit
 * @param {(amount: number) => string} shown
 */
function use(label, used, limit, shown) {
  const share = limit > 0 ? used / limit : 0;
  const tone = share >= 0.9 ? "bad" : share >= 0.6 ? "warn" : "good";
  const amounts = make("span", "", shown(used), make("small", "", ` / ${shown(limit)}`));
  return make("div", "use", make("small", "", label), amounts, bar(share, tone));
}

/**
 * A mod's state, and its use against its limits.
 * @param {Mod} mod
 * @param {View} view
 */
export function modRow({ name, state, calls, faults, fuel, memory, storage, timers }, view) {
  const tag = make("span", `tag ${state === "running" ? "good" : "bad"}`, state);
  const own = view.versions[name]?.faults ?? 0;
  const faulted = make("span", own > 0 ? "bad" : "", count(own, "fault"));
  const earlier = faults > own ? `, ${grouped(faults - own)} in earlier versions` : "";
  const record = make("small", "", `${count(calls, "call")} · `, faulted, earlier);
  return make(
    "li",
    "uses",
    make("div", "title", modName(name), tag, record),
    use("Peak fuel", fuel.peak, fuel.limit, compact),
    use("Memory", memory.used, memory.limit, bytes),
    use("Storage", storage.used, storage.limit, bytes),
    use("Timers", timers.used, timers.limit, compact),
  );
}

/** @param {View} view */
export function showMods(view) {
  const rows = view.mods.map((mod) => keyed(mod.name, modRow(mod, view)));
  show(byId("mods"), rows);
}
