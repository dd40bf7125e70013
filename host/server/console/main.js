// Polls the server and keeps the page in step with it.

import { byId, setChoices, setText } from "./dom.js";
import { clock } from "./format.js";
import { clearLog, updateLog } from "./log.js";
import { clearMap, updateMap } from "./map.js";
import { addToFeed, showMods, showWaiting } from "./panels.js";
import { showScreen } from "./screen.js";

const POLL_MS = 250;

const worldMenu = /** @type {HTMLSelectElement} */ (byId("worlds"));
const tokenField = /** @type {HTMLInputElement} */ (byId("token"));
const speedButtons = byId("speeds").querySelectorAll("button");

/** The world on the page, and the latest event of it that has been shown. */
let shown = { name: "", id: "", seq: 0, at: 0 };

class Unauthorized extends Error {}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function ask(path, options) {
  const token = sessionStorage.getItem("token");
  /** @type {Record<string, string>} */
  const headers = token ? { authorization: `Bearer ${token.replace(/[^!-~]/g, "?")}` } : {};
  const response = await fetch(`console/${path}`, {
    ...options,
    headers,
    signal: AbortSignal.timeout(30_000),
  });
  if (response.ok) return response;
  const { message } = await response.json();
  throw response.status === 401 ? new Unauthorized(message) : new Error(message);
}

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

/** @param {boolean} isNeeded */
function showSignIn(isNeeded) {
  byId("sign-in").hidden = !isNeeded;
  byId("panels").hidden = isNeeded;
}

/** The page draws x and z as the ground, which zones already are. @param {View} view */
function turnYUp({ terrain, players, graves, deaths }) {
  if (terrain.up !== "z") return;
  const parties = deaths.flatMap(({ victim, killer }) => (killer ? [victim, killer] : [victim]));
  for (const { position } of [...terrain.spawns, ...players, ...graves, ...parties])
    [position[1], position[2]] = [position[2], position[1]];
}

/** @param {View} view */
function showView(view) {
  turnYUp(view);
  shown.seq = Math.max(shown.seq, view.deaths.at(-1)?.seq ?? 0, view.lines.at(-1)?.seq ?? 0);
  shown.at = view.at;
  const online = view.players.filter((player) => player.online);
  const alive = online.filter(({ state }) => state === "alive" || state === "respawning").length;
  const dead = online.filter(({ state }) => state === "dead").length;
  const counts = { alive, dead, graves: view.graves.length, deaths: view.death_count };
  for (const [id, number] of Object.entries(counts)) setText(id, number.toLocaleString("en"));
  setText("time", clock(view.at));
  const unsaved = view.graves.filter((grave) => grave.pending).length;
  byId("pending").hidden = view.terrain.inventories !== "game";
  setText("pending-count", unsaved.toLocaleString("en"));
  byId("cut").hidden = !view.is_cut;
  updateMap(view);
  showScreen(view);
  addToFeed(view.deaths);
  showWaiting(view);
  showMods(view.mods);
  updateLog(view);
}

/**
 * @param {string} name
 * @returns {Promise<View>}
 */
async function fetchView(name) {
  /** @type {View} */
  const view = await (await ask(`worlds/${name}?since=${shown.seq}`)).json();
  if (name === shown.name && view.id === shown.id && view.at >= shown.at) return view;
  // Another world, or one that was opened afresh: what the page holds is not its past.
  shown = { name, id: view.id, seq: 0, at: 0 };
  byId("feed").replaceChildren();
  clearLog();
  clearMap();
  return (await ask(`worlds/${name}`)).json();
}

async function refresh() {
  /** @type {Status} */
  const { worlds, dev } = await (await ask("status")).json();
  showSignIn(false);
  setChoices(worldMenu, worlds);
  const linked = location.hash.slice(1);
  if (worlds.includes(linked) && linked !== shown.name) worldMenu.value = linked;
  byId("speeds").hidden = !dev;
  for (const button of speedButtons)
    button.ariaPressed = String(Number(button.value) === dev?.speed);

  // In `bardo dev`, a save that fails may leave no world.
  const looking = worlds.length > 0 ? fetchView(worldMenu.value) : Promise.resolve(null);
  const view = await (dev ? looking.catch(() => null) : looking);
  if (view) showView(view);
  if (view?.is_failing) {
    showProblem(
      "The database cannot be written",
      "Changes are refused until it can. The log has the error.",
    );
  } else if (dev?.failed_check && !dev.error) {
    showProblem("The checks stopped holding; the next save starts a new match", dev.failed_check);
  } else {
    showProblem(
      view
        ? "The last save did not load, so the version before it still runs"
        : "The gamemode did not load",
      dev?.error,
    );
  }
  if (dev?.is_building) showLink("building", "warn");
  else if (dev?.error) showLink("failed", "bad");
  else showLink(dev && dev.version > 1 ? `live · version ${dev.version}` : "live", "good");
}

/** @param {unknown} error */
function showFailure(error) {
  if (error instanceof Unauthorized) {
    showSignIn(true);
    showLink("locked", "warn");
    if (sessionStorage.getItem("token")) setText("refusal", "That token is not this server's.");
    sessionStorage.removeItem("token");
  } else {
    showLink("reconnecting", "bad");
    showProblem(
      "The server does not answer",
      error instanceof Error ? error.message : String(error),
    );
  }
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("token", tokenField.value.trim());
  tokenField.value = "";
  byId("sign-in").hidden = true;
});
worldMenu.addEventListener("change", () => {
  location.hash = worldMenu.value;
});
for (const button of speedButtons) {
  button.addEventListener("click", () =>
    ask("speed", { method: "POST", body: button.value }).catch(showFailure),
  );
}

for (;;) {
  if (!document.hidden && byId("sign-in").hidden) await refresh().catch(showFailure);
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
}
