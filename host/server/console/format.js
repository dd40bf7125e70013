// Numbers, times and teams, as people read them.

const TEAM_COLOURS = new Map([
  ["red", "#ff7a85"],
  ["blue", "#62b3ff"],
  ["green", "#7fe08a"],
  ["yellow", "#ffe066"],
]);
const OTHER_COLOURS = ["#ffb454", "#62d8ff", "#ff8fd0", "#b69cff", "#c4e86b", "#ff9670"];
const NO_TEAM_COLOUR = "#5ee0b5";
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** @param {string | null} team */
export function teamColour(team) {
  if (team === null) return NO_TEAM_COLOUR;
  const colour = TEAM_COLOURS.get(team) ?? OTHER_COLOURS[TEAM_COLOURS.size % OTHER_COLOURS.length];
  // A mod may make up teams without end.
  if (TEAM_COLOURS.size < 1000) TEAM_COLOURS.set(team, colour);
  return colour;
}

/** @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const rest = [minutes, seconds % 60].map((part) => String(part).padStart(2, "0")).join(":");
  return hours > 0 ? `${hours}:${rest}` : rest;
}

/** Rounded up, so that it ends as it reaches 0. @param {number} ms */
export function countdown(ms) {
  return clock(Math.ceil(ms / 1000) * 1000);
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 100_000 ? `${(ms / 1000).toFixed(1)} s` : clock(ms);
}

/** @param {number} ms */
export function span(ms) {
  const seconds = Math.floor(Math.max(ms, 0) / 1000);
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800
    ? `${Math.floor(seconds / 3600)} h`
    : `${Math.floor(seconds / 86_400)} days`;
}

/**
 * @param {Position} position
 * @param {number} [interior]
 */
export function place(position, interior = 0) {
  const numbers = position.map((number) => Math.round(number * 10) / 10).join(", ");
  return interior > 0 ? `${numbers} in interior ${interior}` : numbers;
}

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {number} number */
export function compact(number) {
  return COMPACT.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} number */
export function bytes(number) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(number, 1)) / 10));
  return `${Number((number / 1024 ** power).toFixed(power > 1 ? 1 : 0))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
