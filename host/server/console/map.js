// The live map, seen from above.

import { addressOf } from "./address.js";
import { Camera } from "./camera.js";
import { byId, isPressed } from "./dom.js";
import { teamColour } from "./format.js";
import { drawHeat } from "./heat.js";

const MAX_DEATHS = 1000;
const MAX_NAMES = 80;
const REACH_PIXELS = 18;
const FLASH_MS = 1800;
const FRAME_MS = 30;
const ZONE_COLOURS = { none: "#62b3ff", safe: "#5ee0b5", wilderness: "#ff6b7a" };
const FONT = "500 11px Inter, system-ui, sans-serif";
const INK = "#0a0c12";

const CROSS = new Path2D("M-4-4L4 4M4-4L-4 4");
const DOT = new Path2D("M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0");
const SPAWN = new Path2D("M0-9L9 0L0 9L-9 0Z");
const GRAVE = new Path2D("M-4 5V-1a4 4 0 0 1 8 0V5Z");
const PILE = new Path2D("M0-4L5 4H-5Z");

const canvas = /** @type {HTMLCanvasElement} */ (byId("map"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const [heatButton, namesButton, followButton] = byId("layers").children;
const camera = new Camera();

/** @type {View | null} */
let view = null;
/** @type {Position[]} */
let deathPlaces = [];
/** @type {{ death: Death, shownAt: number }[]} */
let flashes = [];
/** Where each life is drawn, on its way to where it is. @type {Map<number, Position>} */
let drawnAt = new Map();
let lastFrameAt = 0;
let isNew = true;

export function clearMap() {
  [view, deathPlaces, flashes, isNew] = [null, [], [], true];
}

/** @param {View} latest */
export function updateMap(latest) {
  const shownAt = performance.now();
  // What happened before the page was opened is no news.
  if (view) flashes.push(...latest.deaths.slice(-20).map((death) => ({ death, shownAt })));
  flashes = flashes.slice(-40);
  deathPlaces = [...deathPlaces, ...latest.deaths.map((death) => death.victim.position)].slice(
    -MAX_DEATHS,
  );
  drawnAt = new Map(
    latest.players.map(({ life, position }) => [life, drawnAt.get(life) ?? position]),
  );
  view = latest;
}

/**
 * @param {Path2D} shape
 * @param {Position} position
 * @param {string} stroke
 * @param {string} [fill]
 */
function stamp(shape, position, stroke, fill) {
  pen.save();
  pen.translate(...camera.toScreen(position));
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [
    stroke,
    fill ?? "transparent",
    fill ? 3 : 1.75,
  ];
  pen.stroke(shape);
  pen.fill(shape);
  pen.restore();
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 */
function label(text, x, y, colour) {
  [pen.strokeStyle, pen.fillStyle, pen.lineWidth] = [`${INK}b0`, colour, 3];
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

function drawGrid() {
  const { x, z, scale, width, height } = camera;
  const power = 10 ** Math.floor(Math.log10(70 / scale));
  const step = power * ([1, 2, 5].find((times) => times * power * scale >= 70) ?? 10);
  for (
    let line = -Math.ceil(Math.max(width, height) / 140) - 1;
    line * 140 <= Math.max(width, height) + 140;
    line++
  ) {
    const [lineX, lineZ] = [x, z].map((middle) => (Math.round(middle / step) + line) * step);
    const [left, top] = camera.toScreen([lineX, 0, lineZ]).map(Math.round);
    pen.fillStyle = "#8b94ab14";
    pen.fillRect(left, 0, 1, height);
    pen.fillRect(0, top, width, 1);
    pen.fillStyle = "#8b94ab80";
    if (left > 40 && left < width - 310) pen.fillText(lineX.toLocaleString("en"), left + 5, 15);
    if (top > 40) pen.fillText(lineZ.toLocaleString("en"), 7, top - 5);
  }
}

/** @param {Zone} zone */
function drawZone({ kind, name, min, max }) {
  // Cut to the screen: a dashed line a million pixels long is slow to draw.
  const [[left, top], [right, bottom]] = [
    camera.toScreen([min[0], 0, max[1]]),
    camera.toScreen([max[0], 0, min[1]]),
  ].map(([x, y]) => [
    Math.min(Math.max(x, -2), camera.width + 2),
    Math.min(Math.max(y, -2), camera.height + 2),
  ]);
  if (left === right || top === bottom) return;
  const colour = ZONE_COLOURS[kind];
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`${colour}0d`, `${colour}80`, 1];
  pen.fillRect(left, top, right - left, bottom - top);
  pen.setLineDash([5, 4]);
  pen.strokeRect(left, top, right - left, bottom - top);
  pen.setLineDash([]);
  const rule = kind === "none" ? "no loss" : kind;
  label(name ? `${name} · ${rule}` : rule, Math.max(left + 8, 44), Math.max(top + 17, 36), colour);
}

/** A shot from the killer, and a ring that spreads from the victim. @param {number} now */
function drawFlashes(now) {
  flashes = flashes.filter(({ shownAt }) => now - shownAt < FLASH_MS);
  for (const { death, shownAt } of flashes) {
    const age = Math.max(0, now - shownAt) / FLASH_MS;
    const [x, y] = camera.toScreen(death.victim.position);
    [pen.globalAlpha, pen.lineWidth] = [1 - age, 1.5];
    pen.strokeStyle = death.killer ? teamColour(death.killer.team) : "#e6e9f2";
    pen.beginPath();
    pen.arc(x, y, 7 + 24 * Math.sqrt(age), 0, 2 * Math.PI);
    pen.moveTo(x, y);
    if (death.killer) pen.lineTo(...camera.toScreen(death.killer.position));
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Player[]} players
 * @param {number} share How far to move each towards where they are.
 */
function drawPlayers(players, share) {
  const placed = players.map((player) => {
    const [x, y, z] = drawnAt.get(player.life) ?? player.position;
    /** @type {Position} */
    const position = [
      x + (player.position[0] - x) * share,
      y,
      z + (player.position[2] - z) * share,
    ];
    drawnAt.set(player.life, position);
    if (player.state === "dead") stamp(CROSS, position, teamColour(player.team));
    else stamp(DOT, position, INK, teamColour(player.team));
    return { player, at: camera.toScreen(position) };
  });
  /** @type {[x: number, y: number, width: number][]} */
  const taken = [];
  for (const {
    player,
    at: [x, y],
  } of isPressed(namesButton) ? placed : []) {
    if (taken.length === MAX_NAMES) break;
    const letters = [...player.name];
    const short = letters.length > 20 ? `${letters.slice(0, 19).join("")}…` : player.name;
    const name = short + (player.interior ? ` [${player.interior}]` : "");
    const { width } = pen.measureText(name);
    const overlaps = taken.some(
      ([left, top, other]) =>
        Math.abs(top - y) < 13 && x < left + other + 6 && left < x + width + 6,
    );
    if (overlaps || x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
    taken.push([x, y, width]);
    label(name, x + 10, y + 4, player.state === "dead" ? "#a3abc0" : "#e6e9f2");
  }
}

/**
 * @param {View} view
 * @param {number} now
 */
function draw({ players, graves, terrain }, now) {
  const elapsed = now - lastFrameAt;
  const present = players.filter((player) => player.online && player.state !== "waiting");
  if (isPressed(followButton)) {
    const sights = [...present, ...terrain.spawns.slice(0, 1000)].map(({ position }) => position);
    camera.approach(
      [...sights, ...deathPlaces.slice(-200)],
      isNew ? 1 : 1 - Math.exp(-elapsed / 700),
    );
  }
  isNew = false;
  drawGrid();
  if (isPressed(heatButton))
    drawHeat(
      pen,
      deathPlaces.map((place) => camera.toScreen(place)),
      camera,
    );
  for (const zone of terrain.zones) drawZone(zone);
  for (const { position, team } of terrain.spawns)
    stamp(SPAWN, position, team ? teamColour(team) : "#8b94ab");
  for (const { kind, position, pending } of graves) {
    const [shape, colour] = kind === "grave" ? [GRAVE, "#b69cff"] : [PILE, "#ffb454"];
    if (pending) stamp(shape, position, colour);
    else stamp(shape, position, `${INK}90`, colour);
  }
  drawFlashes(now);
  drawPlayers(present, 1 - Math.exp(-elapsed / 160));
}

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  if (now - lastFrameAt < FRAME_MS || canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
  [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
  // Setting the size also clears the canvas and the pen.
  [canvas.width, canvas.height] = [
    camera.width * devicePixelRatio,
    camera.height * devicePixelRatio,
  ];
  pen.scale(devicePixelRatio, devicePixelRatio);
  [pen.font, pen.lineJoin, pen.lineCap] = [FONT, "round", "round"];
  if (view) draw(view, now);
  lastFrameAt = now;
}

for (const button of byId("layers").children) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(!isPressed(button));
  });
}

/**
 * Opens the page of the nearest player or grave's owner.
 * @param {number} x
 * @param {number} y
 */
function openNearest(x, y) {
  const players = (view?.players ?? []).filter(({ state }) => state !== "waiting");
  const owned = (view?.graves ?? []).filter(({ owner }) => owner !== "");
  const [nearest] = [...players, ...owned.map(({ owner, position }) => ({ key: owner, position }))]
    .map(({ key, position }) => {
      const [left, top] = camera.toScreen(position);
      return { key, away: Math.hypot(left - x, top - y) };
    })
    .sort((a, b) => a.away - b.away);
  if (nearest?.away <= REACH_PIXELS) location.hash = addressOf("player", nearest.key);
}

function stopFollowing() {
  followButton.ariaPressed = "false";
}

camera.attach(canvas, stopFollowing, openNearest);
for (const button of byId("zoom").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    camera.zoom(Number(button.value));
    stopFollowing();
  });
}
requestAnimationFrame(frame);
