// The page of all worlds, and of the nodes that run them. It asks no world, so it works while one
// is moving or has failed.

import { keyed, link, make } from "./dom.js";
import { count } from "./format.js";
import { explain, request } from "./link.js";
import { card, note } from "./parts.js";

/** @type {Record<string, string>} */
const TONES = { ok: "good", opening: "warn", closed: "" };

/** @param {Member} node */
function nameOf({ id, name }) {
  return make("bdi", "", name ?? `node ${id}`);
}

/** @param {Member} node */
function nodeRow(node) {
  const name = make("h3", "", nameOf(node));
  if (node.is_self) name.append(make("span", "tag", "serves this page"));
  const state = node.accepting
    ? make("span", "tag good", "takes worlds")
    : make("span", "tag warn", "starting or stopping");
  const url = make("small", "", make("bdi", "", node.url));
  const load = make("span", "", count(node.worlds.length, "world"));
  return keyed(node.id, make("li", "standing", name, url, load, state));
}

/**
 * @param {Standing} world
 * @param {Map<string, Member> | null} nodes With none, owners are not shown.
 */
function worldRow({ name, status, why, owner }, nodes) {
  const label = make("bdi", "", name);
  const title = make("h3", "", status === "closed" ? label : link(`#${name}`, label));
  const node = nodes?.get(owner ?? "");
  const where = make("span", "", node ? nameOf(node) : make("small", "", nodes ? "no node" : ""));
  const tag = make("span", `tag ${TONES[status] ?? "bad"}`, status);
  return keyed(name, make("li", "standing", title, make("small", "", why ?? ""), where, tag));
}

/** @returns {Promise<{ nodes: Member[], why?: string }>} */
async function askForNodes() {
  try {
    return await (await request("v1/nodes")).json();
  } catch (error) {
    return { nodes: [], why: explain(error) };
  }
}

export async function nodesPage() {
  /** @type {[{ worlds: Standing[] }, { nodes: Member[], why?: string }]} */
  const [{ worlds }, { nodes, why }] = await Promise.all([
    request("v1/worlds").then((response) => response.json()),
    askForNodes(),
  ]);
  const byId = nodes.length > 0 ? new Map(nodes.map((node) => [node.id, node])) : null;
  const rows = worlds.map((world) => worldRow(world, byId));
  const none = why ? `They are not shown: ${why}.` : "This server lists no nodes.";
  return [
    card("node-list", "Nodes", byId ? make("ul", "rows", ...nodes.map(nodeRow)) : note(none)),
    card(
      "world-list",
      byId ? "Worlds and their owners" : "Worlds",
      rows.length > 0 ? make("ul", "rows", ...rows) : note("There are none."),
    ),
  ];
}
