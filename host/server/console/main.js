// Polls the server and keeps the page in step with it.

import { addressOf, here, setUsualWorld } from "./address.js";
import { byId, setChoices, setText } from "./dom.js";
import { addToFeed, clearFeed } from "./feed.js";
import { span } from "./format.js";
import { explain, look, request, Unauthorized } from "./link.js";
import { clearLog, updateLog } from "./log.js";
import { clearMap, updateMap } from "./map.js";
import { leavePage, showNodes, showPage } from "./pages.js";
import { showCounts, showMods, showWaiting, waitingFrom } from "./panels.js";
import { showScreen } from "./screen.js";

const POLL_MS = 250;
/** A poll that takes longer than this is reported, though it goes on. */
const PATIENCE_MS = 3000;

const worldMenu = /** @type {HTMLSelectElement} */ (byId("worlds"));
const tokenField = /** @type {HTMLInputElement} */ (byId("token"));
const searchField = /** @type {HTMLInputElement} */ (byId("search"));
const speedButtons = byId("speeds").querySelectorAll("button");

/** The world on the page, and the latest event of it that has been shown. */
let shown = { name: "", opened: 0, seq: 0 };
/** @type {number | null} */
let answeredAt = null;

/**
 * @param {string} text
 * @param {string} tone
 */
function showLink(text, tone) {
  setText("link", text);
  byId("link").className = `tag ${tone}`;
}

/**
 * @param {string} title
 * @param {string | null | undefined} text
 */
function showProblem(title, text) {
  byId("problem").hidden = !text;
  setText("problem-title", title);
  setText("problem-text", text ?? "");
}

/** @param {"sign-in" | "panels" | "page" | null} part */
function showOnly(part) {
  for (const id of ["sign-in", "panels", "page"]) byId(id).hidden = id !== part;
  byId("counts").hidden = byId("find").hidden = part !== "panels" && part !== "page";
  if (part !== "page") leavePage();
}

/** The page draws x and z as the ground, which zones already are. @param {View} view */
function turnYUp({ terrain, players, graves, deaths }) {
  if (terrain.up !== "z") return;
  const parties = deaths.flatMap(({ victim, killer }) => (killer ? [victim, killer] : [victim]));
  for (const { position } of [...terrain.spawns, ...players, ...graves, ...parties])
    [position[1], position[2]] = [position[2], position[1]];
}

/** @param {View} view */
function showPanels(view) {
  turnYUp(view);
  shown.seq = view.seq;
  showCounts(view);
  updateMap(view);
  showScreen(view);
  addToFeed(view.deaths);
  showWaiting(view);
  showMods(view);
  updateLog(view);
}

/** @param {string} name */
async function fetchView(name) {
  if (name === shown.name) {
    const view = await look(name, "", { since: shown.seq, waiting: waitingFrom });
    if (view.opened === shown.opened) return view;
  }
  // Another world, or one that was opened afresh: what the page holds is not its past.
  const view = await look(name, "", {});
  shown = { name, opened: view.opened, seq: 0 };
  clearFeed();
  clearLog();
  clearMap();
  return view;
}

/** @param {Status} status */
function showControls({ worlds, dev, rights, has_tokens }) {
  setChoices(worldMenu, worlds);
  if (worldMenu.value !== here().world) worldMenu.value = here().world;
  byId("overview").hidden = Boolean(dev);
  byId("overview").setAttribute("href", `#${encodeURIComponent(here().world)}/nodes`);
  byId("rights").hidden = !has_tokens;
  setText("rights", rights);
  byId("speeds").hidden = !dev || rights !== "game";
  for (const button of speedButtons)
    button.ariaPressed = String(Number(button.value) === dev?.speed);
}

/**
 * @param {Status} status
 * @param {View | null} view
 */
function showHealth({ worlds, dev }, view) {
  const { world } = here();
  if (worlds.length > 0 && !worlds.includes(world)) {
    showProblem(`There is no world named “${world}”`, `This server has: ${worlds.join(", ")}`);
    return showLink("no such world", "bad");
  }
  if (view?.trouble) {
    showProblem("The world cannot take changes", view.trouble);
    return showLink("failing", "bad");
  }
  const stays = "The last save did not load, so the version before it still runs";
  if (dev?.failed_check && !dev.error)
    showProblem("The checks stopped holding; the next save starts a new match", dev.failed_check);
  else showProblem(view ? stays : "The gamemode did not load", dev?.error);
  if (dev?.is_building) showLink("building", "warn");
  else if (dev?.error) showLink("failed", "bad");
  else showLink(dev && dev.version > 1 ? `live · version ${dev.version}` : "live", "good");
}

async function refresh() {
  /** @type {Status} */
  const status = await (await request("console/status")).json();
  const { worlds, dev } = status;
  setUsualWorld(worlds[0] ?? "");
  showControls(status);
  if (here().page === "nodes" || (worlds.length === 0 && !dev)) showServer();
  else await showWorld(status);
  answeredAt = Date.now();
  document.body.classList.remove("is-old");
}

function showServer() {
  if (!byId("sign-in").hidden) return;
  showOnly("page");
  byId("counts").hidden = byId("find").hidden = true;
  showNodes();
  showProblem("", null);
  showLink("live", "good");
}

/** @param {Status} status */
async function showWorld(status) {
  const { worlds, dev, rights } = status;
  const { world } = here();
  // In `bardo dev`, a save that fails may leave no world.
  const looking = worlds.includes(world) ? fetchView(world) : Promise.resolve(null);
  const view = await (dev ? looking.catch(() => null) : looking);
  // Meanwhile the user may have asked for the sign-in, or for another world.
  if (!byId("sign-in").hidden || here().world !== world || here().page === "nodes") return;
  showOnly(view && (here().page ? "page" : "panels"));
  if (view) showPanels(view);
  if (view && here().page) showPage(here(), view, rights !== "viewer");
  showHealth(status, view);
}

/** @param {string} why */
function showSilence(why) {
  const age = answeredAt && `What you see is from ${span(Date.now() - answeredAt)} ago.`;
  document.body.classList.add("is-old");
  showLink("no answer", "bad");
  showProblem("The server does not answer", `${why}\n${age ?? ""}`.trim());
}

/** @param {unknown} error */
function showFailure(error) {
  if (!(error instanceof Unauthorized)) return showSilence(explain(error));
  signOut(sessionStorage.getItem("token") ? "That token is not this server's." : "");
}

/** @param {string} why */
function signOut(why) {
  sessionStorage.removeItem("token");
  showOnly("sign-in");
  showLink("locked", "warn");
  showProblem("", null);
  setText("refusal", why);
  byId("rights").hidden = byId("overview").hidden = true;
}

async function poll() {
  const askedAt = performance.now();
  const watch = setInterval(() => {
    if (performance.now() - askedAt > PATIENCE_MS) showSilence("It may be stuck or overloaded.");
  }, 500);
  await refresh().catch(showFailure);
  clearInterval(watch);
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", tokenField.value.trim());
  tokenField.value = "";
  byId("sign-in").hidden = true;
});
byId("rights").addEventListener("click", () => signOut(""));
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  leavePage();
  location.hash = addressOf("players", searchField.value.trim());
});
worldMenu.addEventListener("change", () => {
  location.hash = worldMenu.value;
});
for (const button of speedButtons)
  button.addEventListener("click", () => request("console/speed", button.value).catch(showFailure));

for (;;) {
  if (!document.hidden && byId("sign-in").hidden) await poll();
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
