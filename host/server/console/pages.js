// Shows the page that the address names, in place of the panels, and keeps it fresh.

import { addressOf } from "./address.js";
import { byId, link, make, show } from "./dom.js";
import { explain } from "./link.js";
import { gravesPage, playersPage } from "./lists.js";
import { modPage } from "./mod.js";
import { nodesPage } from "./nodes.js";
import { card, note } from "./parts.js";
import { playerPage } from "./player.js";

const REFRESH_MS = 1000;

/** @type {Map<string, Page>} */
const PAGES = new Map([
  ["player", playerPage],
  ["players", playersPage],
  ["graves", gravesPage],
  ["mod", modPage],
]);

/** @type {Page} */
async function noSuchPage({ page }) {
  return [card("lost", "There is no such page", note(`The address names “${page}”.`))];
}

/** What was last asked for, and when to ask again. */
let shown = { what: "", dueAt: 0 };

/** @param {HTMLElement[]} parts */
function draw(parts) {
  show(byId("page"), [make("nav", "more", link(addressOf(""), "← The map")), ...parts]);
}

/**
 * @param {Address} address
 * @param {View} view
 * @param {boolean} isAdmin
 */
export function showPage(address, view, isAdmin) {
  const page = PAGES.get(address.page) ?? noSuchPage;
  // A search may read every player, so unless it fails it is made once, and says when.
  const repeats = page !== playersPage;
  keepFresh(`${location.hash} ${view.opened} ${isAdmin}`, repeats, () =>
    page(address, view, isAdmin),
  );
}

export function showNodes() {
  keepFresh("nodes", true, nodesPage);
}

/**
 * @param {string} what
 * @param {boolean} repeats
 * @param {() => Promise<HTMLElement[]>} makeParts
 */
async function keepFresh(what, repeats, makeParts) {
  if (what === shown.what && performance.now() < shown.dueAt) return;
  if (what !== shown.what) draw([note("Loading…")]);
  const asked = { what, dueAt: Number.POSITIVE_INFINITY };
  shown = asked;
  let hasFailed = false;
  const parts = await makeParts().catch((error) => {
    hasFailed = true;
    return [card("lost", "This page cannot be shown", note(explain(error)))];
  });
  if (shown !== asked) return;
  if (repeats || hasFailed) asked.dueAt = performance.now() + REFRESH_MS;
  draw(parts);
}

export function leavePage() {
  shown = { what: "", dueAt: 0 };
  byId("page").replaceChildren();
}
