// The lists beside the map: the kill feed, who waits, and the mods.

import { byId, make, prepend } from "./dom.js";
import { bytes, clock, compact, count, duration, teamColour } from "./format.js";

const MAX_ROWS = 100;

/** @param {Party} party */
function nameOf({ key, name, team }) {
  const element = make("bdi", "", name);
  element.style.color = teamColour(team);
  element.title = key;
  return element;
}

/**
 * @param {number} share
 * @param {string} tone
 */
function bar(share, tone) {
  const filled = make("span", tone);
  filled.style.width = `${Math.min(1, share) * 100}%`;
  return make("div", "bar", filled);
}

/** @param {Death[]} deaths */
export function addToFeed(deaths) {
  const rows = deaths
    .slice(-MAX_ROWS)
    .map(({ at, victim, killer, killed_by, weapon, body_part }) => {
      const how = [weapon, body_part].filter((word) => word && word !== "unknown").join(" · ");
      const cause = killer ? nameOf(killer) : make("bdi", "arrow", killed_by);
      const arrow = make("span", "arrow", "→");
      return make(
        "li",
        "",
        make("time", "", clock(at)),
        cause,
        arrow,
        nameOf(victim),
        make("small", "", how),
      );
    });
  prepend("feed", rows, MAX_ROWS);
}

/**
 * @param {Player} player
 * @param {View} view
 * @returns {[state: string, why: string, tone: string]}
 */
function whyWaiting(player, view) {
  const left = (player.ready_at ?? 0) - view.at;
  const soFar = player.died_at === null ? "" : `, for ${duration(view.at - player.died_at)} so far`;
  if (!player.online) return ["offline", "is granted nothing until they are back", ""];
  if (player.state === "respawning")
    return ["granted", "the game has not confirmed it yet", "good"];
  if (player.blocked === "duel") return ["duel", "the game has not ended the duel", "held"];
  if (player.blocked === "hold")
    return ["held", `held by ${player.held_by.join(", ")}${soFar}`, "held"];
  if (left > 0) {
    const delay = duration((player.ready_at ?? 0) - (player.died_at ?? 0));
    const why = player.decided_by
      ? `${player.decided_by} set a delay of ${delay}`
      : "the default delay";
    return [duration(left), why, "warn"];
  }
  const asks = view.terrain.trigger === "request";
  return [
    "ready",
    asks ? "the game has not asked for the respawn" : "is about to be granted",
    "good",
  ];
}

/** @param {View} view */
export function showWaiting(view) {
  const waiting = view.players.filter((player) => player.state !== "alive");
  waiting.sort(
    (a, b) => Number(b.online) - Number(a.online) || (a.ready_at ?? 0) - (b.ready_at ?? 0),
  );
  const rows = waiting.slice(0, MAX_ROWS).map((player) => {
    const [state, why, tone] = whyWaiting(player, view);
    const name = nameOf(player);
    if (player.key !== player.name) name.append(make("small", "", player.key));
    const diedAt = player.died_at ?? view.at;
    const share = tone === "warn" ? (view.at - diedAt) / ((player.ready_at ?? 0) - diedAt) : 1;
    return make(
      "li",
      "",
      name,
      make("span", `tag ${tone}`, state),
      make("p", "why", why),
      bar(share, tone || "arrow"),
    );
  });
  byId("waiting").replaceChildren(...rows);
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

/** @param {Mod[]} mods */
export function showMods(mods) {
  const rows = mods.map(({ name, state, calls, faults, fuel, memory, storage, timers }) => {
    const tag = make("span", `tag ${state === "running" ? "good" : "bad"}`, state);
    const faulted = make("span", faults > 0 ? "bad" : "", count(faults, "fault"));
    const record = make("small", "", `${count(calls, "call")} · `, faulted);
    return make(
      "li",
      "",
      make("div", "title", make("bdi", "", name), tag, record),
      use("Peak fuel", fuel.peak, fuel.limit, compact),
      use("Memory", memory.used, memory.limit, bytes),
      use("Storage", storage.used, storage.limit, bytes),
      use("Timers", timers.used, timers.limit, compact),
    );
  });
  byId("mods").replaceChildren(...rows);
}
