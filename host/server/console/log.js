// What the mods log and emit to all, and their faults.

import { byId, isPressed, make, prepend, setChoices } from "./dom.js";
import { clock } from "./format.js";

/** Of each kind, so that faults outlast the chatter around them. */
const MAX_LINES = 200;

const sourceMenu = /** @type {HTMLSelectElement} */ (byId("source"));
const kindButtons = [...byId("kinds").querySelectorAll("button")];

/** @type {Line[]} */
let lines = [];

/** @param {Line} line */
function kindOf({ event }) {
  if (event === "mod-fault" || event === "mod-disabled") return "faults";
  return event === "emitted" ? "emits" : "lines";
}

/** @param {Line} line */
function isWanted(line) {
  const isFromSource = sourceMenu.value === "" || line.mod === sourceMenu.value;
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
      return make("p", line.level === "error" ? "bad" : (line.level ?? ""), line.message ?? "");
  }
}

/** @param {Line[]} latest */
function show(latest) {
  const rows = latest.filter(isWanted).map((line) => {
    const [time, source] = [make("time", "", clock(line.at)), make("bdi", "", line.mod ?? "bardo")];
    return make("li", "", time, source, describe(line));
  });
  prepend("log", rows, kindButtons.length * MAX_LINES);
}

function refilter() {
  byId("log").replaceChildren();
  show(lines);
}

export function clearLog() {
  lines = [];
  refilter();
}

/** @param {View} view */
export function updateLog(view) {
  setChoices(sourceMenu, ["", ...view.mods.map(({ name }) => name)], "All mods");
  const all = [...lines, ...view.lines];
  lines = kindButtons
    .flatMap(({ value }) => all.filter((line) => kindOf(line) === value).slice(-MAX_LINES))
    .sort((a, b) => a.seq - b.seq);
  show(view.lines);
}

sourceMenu.addEventListener("change", refilter);
for (const button of kindButtons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(!isPressed(button));
    refilter();
  });
}
