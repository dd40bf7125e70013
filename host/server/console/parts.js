// What several panels and pages show alike.

import { addressOf, here, pagedTo } from "./address.js";
import { link, make } from "./dom.js";
import { duration, grouped, teamColour } from "./format.js";

/**
 * A link to the player's page.
 * @param {{ key: string, name: string, team?: string | null }} player
 */
export function nameOf({ key, name, team }) {
  const element = link(addressOf("player", key), make("bdi", "", name));
  element.style.color = teamColour(team ?? null);
  element.title = key === name ? key : `${name} (${key})`;
  return element;
}

/** @param {string} name */
export function modName(name) {
  const element = link(addressOf("mod", name), make("bdi", "", name));
  element.className = "held";
  return element;
}

/**
 * @param {number} share
 * @param {string} tone
 */
export function bar(share, tone) {
  const filled = make("span", tone);
  filled.style.width = `${Math.min(1, share) * 100}%`;
  return make("div", "bar", filled);
}

/**
 * @param {Player} player
 * @param {View} view
 * @returns {[state: string, why: string, tone: string]}
 */
export function whyWaiting(player, view) {
  const left = (player.ready_at ?? 0) - view.at;
  const waited = Math.max(0, view.at - (player.died_at ?? 0));
  const soFar = player.died_at === null ? "" : `, for ${duration(waited)} so far`;
  const holders = player.held_by.join(", ");
  if (player.state === "alive") return ["alive", "has a life", "good"];
  if (!player.online) return ["offline", "is granted nothing until they are back", ""];
  if (player.state === "respawning")
    return ["granted", "the game has not confirmed it yet", "good"];
  if (player.blocked === "duel") return ["duel", "the game has not ended the duel", "held"];
  if (player.blocked === "hold") return ["held", `held by ${holders}${soFar}`, "held"];
  if (player.blocked === "eliminated")
    return ["out", `put out of the round by ${holders}${soFar}`, "held"];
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

/**
 * @param {string} id
 * @param {string} title
 * @param {...(Node | string)} children
 */
export function card(id, title, ...children) {
  const element = make("section", "card", make("h2", "", title), ...children);
  element.id = id;
  return element;
}

/** @param {...(Node | string)} words */
export function note(...words) {
  return make("p", "note", ...words);
}

/**
 * A label beside each value. A row with no value is left out.
 * @param {Record<string, (Node | string)[] | false | null | undefined>} rows
 */
export function facts(rows) {
  const cells = Object.entries(rows).flatMap(([label, value]) =>
    value ? [make("dt", "", label), make("dd", "", ...value)] : [],
  );
  return make("dl", "facts", ...cells);
}

/** @param {{ item: string, quantity: number, data?: unknown }[]} stacks */
export function items(stacks) {
  const chips = stacks.map(({ item, quantity, data }) => {
    const chip = make("li", "", `${grouped(quantity)} `, make("bdi", "", item));
    if (data !== undefined && data !== null) chip.append(make("small", "", JSON.stringify(data)));
    return chip;
  });
  return chips.length > 0 ? make("ul", "items", ...chips) : make("small", "", "nothing");
}

/**
 * The links under a list that comes in pages.
 * @param {string} list
 * @param {string | number | null | undefined} next
 */
export function pager(list, next) {
  const links = [];
  if (here().place.has(list)) links.push(link(pagedTo(list, null), "Back to the first"));
  if (next !== null && next !== undefined)
    links.push(make("span", "", "There are more."), link(pagedTo(list, next), "Next page"));
  return make("footer", "", ...links);
}
