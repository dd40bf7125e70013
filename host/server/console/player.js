// One player: how they are, what they carry, their graves and their history.

import { make } from "./dom.js";
import { place } from "./format.js";
import { historyCard } from "./history.js";
import { look, sendAll } from "./link.js";
import { gravesCard, stateTags } from "./lists.js";
import { card, facts, items, nameOf, note, whyWaiting } from "./parts.js";

/**
 * @param {Player} player
 * @param {Answers["player"] | null} own What only an admin may see.
 * @param {View} view
 */
function describe(player, own, view) {
  const [state, why, tone] = whyWaiting(player, view);
  const team = own ? own.team : player.team;
  const isSecret = typeof own?.public_team === "string";
  const carries = view.terrain.inventories === "game" ? "Last seen with" : "Carries";
  return facts({
    Key: [make("bdi", "", player.key)],
    Team: team ? [make("bdi", "", team), isSecret ? " (secret)" : ""] : null,
    Position: [place(player.position, player.interior)],
    Waits: player.state !== "alive" && [make("span", `tag ${tone}`, state), ` ${why}`],
    [carries]: own && [items([...own.inventory, ...Object.values(own.equipment)])],
    "At the respawn": own && own.kept.length > 0 && [items(own.kept)],
  });
}

/** @type {Page} */
export async function playerPage(address, view, isAdmin) {
  const { world, name: key } = address;
  const locked = () =>
    card("history", "History", note("A player's history, and the mends, need the admin's token."));
  const [player, [own], graves, history] = await Promise.all([
    look(world, "/player", { name: key }),
    sendAll(world, isAdmin ? [{ op: "player", player: key }] : []),
    gravesCard(world, key, view, isAdmin),
    isAdmin ? historyCard(address) : locked(),
  ]);
  const state = player
    ? describe(player, own?.ok ? own : null, view)
    : note("No player has this key now. One who has left and been forgotten keeps their history.");
  const tags = player ? stateTags(player) : [];
  return [
    make("h2", "heading", nameOf(player ?? { key, name: key }), ...tags),
    make("div", "columns", make("div", "", card("state", "Now", state), graves), history),
  ];
}
