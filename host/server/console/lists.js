// The lists of players and of graves.

import { addressOf, numberAfter } from "./address.js";
import { keyed, link, make } from "./dom.js";
import { clock, count, place, span } from "./format.js";
import { look, send, sendAll } from "./link.js";
import { mendButtons } from "./mends.js";
import { card, items, nameOf, note, pager } from "./parts.js";

const GRAVES_PER_PAGE = 20;

/** @param {Player} player */
export function stateTags({ online, state }) {
  const tone = state === "alive" ? "good" : "warn";
  const presence = make("span", online ? "tag good" : "tag", online ? "online" : "offline");
  return [presence, make("span", `tag ${tone}`, state)];
}

/** @param {Player} player */
function playerRow(player) {
  const key = make("small", "", make("bdi", "", player.key));
  return keyed(player.key, make("li", "found", nameOf(player), key, ...stateTags(player)));
}

/** @type {Page} */
export async function playersPage({ world, name: search }, view) {
  const after = numberAfter("players");
  const [{ players, next }, exact] = await Promise.all([
    look(world, "/players", { search, after }),
    look(world, "/player", { name: search }),
  ]);
  // Whoever has just that key comes first, however many keys contain it.
  const others = players.filter(({ key }) => key !== exact?.key);
  const rows = [...(exact && after === null ? [exact] : []), ...others].map(playerRow);
  const remark = note(rows.length > 0 ? `As of world time ${clock(view.at)}.` : "Nobody is found.");
  if (search && !exact) {
    const history = link(addressOf("player", search), make("span", "more", "open it as a key"));
    remark.append(" For a player who has left and been forgotten, ", history, ".");
  }
  const list = make("ul", "rows", ...rows);
  const title = search ? `Players with “${search}”` : "All players";
  return [card("found", title, list, remark, pager("players", next))];
}

/**
 * @param {Grave} grave
 * @param {number} now
 */
function describeEnd({ kind, pending, expires_at }, now) {
  if (pending) return "waits for the game's save";
  if (expires_at === null) return "its clock stands still";
  return `${kind === "pile" ? "is destroyed" : "becomes a public pile"} in ${span(expires_at - now)}`;
}

/**
 * @param {string} world
 * @param {string | null} owner
 * @param {View} view
 * @param {boolean} isAdmin
 */
export async function gravesCard(world, owner, view, isAdmin) {
  const ask = { owner, after: numberAfter("graves"), limit: GRAVES_PER_PAGE };
  const { graves, next } = await send(world, { op: "graves", ...ask });
  const asks = graves.map(({ grave }) => /** @type {const} */ ({ op: "grave", grave }));
  const contents = await sendAll(world, isAdmin ? asks : []);
  const rows = graves.map((grave, at) => {
    const title = make("h3", "", grave.grave, make("span", "tag", grave.kind));
    if (owner === null && grave.owner)
      title.append(nameOf({ key: grave.owner, name: grave.owner }));
    const where = `${count(grave.count, "stack")} at ${place(grave.position, grave.interior)}`;
    const row = make("li", "", title, make("p", "", `${where}; ${describeEnd(grave, view.at)}`));
    const inside = contents.at(at);
    if (inside?.ok && !grave.pending) row.append(items(inside.items));
    if (isAdmin) row.append(mendButtons(world, grave));
    return keyed(grave.grave, row);
  });
  const list = rows.length > 0 ? make("ul", "rows", ...rows) : note("There are none.");
  return card("grave-list", "Graves and piles", list, pager("graves", next));
}

/** @type {Page} */
export async function gravesPage({ world }, view, isAdmin) {
  return [await gravesCard(world, null, view, isAdmin)];
}
