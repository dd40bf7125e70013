// What the mods log and emit to all, their faults, and audit events.

import { byId, isPressed, keyed, make, setChoices, show } from "./dom.js";
import { clock, count } from "./format.js";

/** Of each kind and mod, so that faults outlast the chatter around them. */
const MAX_LINES = 200;

const sourceMenu = /** @type {HTMLSelectElement} */ (byId("source"));
const kindButtons = [...byId("kinds").querySelectorAll("button")];

/** The latest first. @type {Line[]} */
let lines = [];
/** @type {Pick<View, "line_count" | "recalled_seq" | "versions">} */
let margins = { line_count: 0, recalled_seq: 0, versions: {} };

/** @param {Line} line */
function kindOf({ event }) {
  if (event === "mod-fault" || event === "mod-disabled") return "faults";
  return event === "emitted" ? "emits" : "lines";
}

/** @param {Line} line */
function sourceOf(line) {
  return line.event === "audit" ? null : line.mod;
}

/** @param {Line} line */
function isWanted(line) {
  const isFromSource = sourceMenu.value === "" || sourceOf(line) === sourceMenu.value;
  return isFromSource && kindButtons.some((b) => b.value === kindOf(line) && isPressed(b));
}

/** @param {Line} line */
function describe(line) {
  switch (line.event) {
    case "mod-fault": {
      const fault = `fault in ${line.handler} (${line.reason}): ${line.message}`;
      return make("p", "bad", `${fault}\n${line.backtrace}`.trimEnd());
    }
    case "mod-disabled":
      return make("p", "bad", `disabled: ${line.message}`);
    case "audit":
      return make("p", "warn", `audit ${line.name}: ${line.message}`);
    case "emitted":
      return make("p", "", `${line.name} `, make("span", "data", JSON.stringify(line.data)));
    default:
      return make("p", line.level === "error" ? "bad" : line.level, line.message);
  }
}

/**
 * Why a line no longer says how things stand, if it does not.
 * @param {Line} line
 */
function ageOf(line) {
  if (line.seq <= margins.recalled_seq) return "before the restart";
  const version = margins.versions[sourceOf(line) ?? ""];
  return kindOf(line) === "faults" && line.seq <= version?.after_seq ? "earlier version" : null;
}

/** @param {Line} line */
function row(line) {
  const [text, age] = [describe(line), ageOf(line)];
  if (age) {
    text.className = "data";
    text.prepend(make("span", "tag", age));
  }
  const source = make("bdi", "", sourceOf(line) ?? "bardo");
  return keyed(line.seq, make("li", "", make("time", "", clock(line.at)), source, text));
}

function draw() {
  show(byId("log"), lines.filter(isWanted).map(row));
  const gone = margins.line_count - lines.length;
  show(byId("log-more"), gone > 0 ? [`No longer kept: ${count(gone, "older line")}.`] : []);
}

/**
 * The rows of a mod's latest faults.
 * @param {string} name
 */
export function faultsOf(name) {
  return lines.filter((line) => kindOf(line) === "faults" && sourceOf(line) === name).map(row);
}

export function clearLog() {
  [lines, margins] = [[], { line_count: 0, recalled_seq: 0, versions: {} }];
  draw();
}

/** @param {View} view */
export function updateLog({ mods, lines: latest, line_count, recalled_seq, versions }) {
  setChoices(sourceMenu, ["", ...mods.map(({ name }) => name)], "All mods");
  const now = { line_count, recalled_seq, versions };
  if (latest.length === 0 && JSON.stringify(now) === JSON.stringify(margins)) return;
  margins = now;
  /** @type {Map<string, number>} */
  const kept = new Map();
  lines = [...latest.toReversed(), ...lines].filter((line) => {
    const shelf = `${line.event} ${sourceOf(line)}`;
    const number = (kept.get(shelf) ?? 0) + 1;
    kept.set(shelf, number);
    return number <= MAX_LINES;
  });
  draw();
}

sourceMenu.addEventListener("change", draw);
for (const button of kindButtons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(!isPressed(button));
    draw();
  });
}
