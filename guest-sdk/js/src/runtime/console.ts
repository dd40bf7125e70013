// `console`. Each call is a line in the mod's log.

import { env } from "../generated/host.ts";
import { framesOf } from "./faults.ts";
import { inspect } from "./inspect.ts";
import { isApi11 } from "./level.ts";

/** API 1.0 shows plain data as JSON, and a scenario may expect that. */
function asJsonIfWhole(value: unknown): string {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  let isWhole = true;
  try {
    const text = JSON.stringify(value, (_key, each) => {
      isWhole &&= ![Map, Set, Error, RegExp, Promise].some((kind) => each instanceof kind);
      return each;
    });
    return isWhole ? text : inspect(value);
  } catch {
    return inspect(value);
  }
}

/** An error comes with the place that made it, where Node has its whole stack. */
function show(value: unknown): string {
  const [frame] = framesOf(value);
  return frame ? `${inspect(value)} (at ${frame.place})` : inspect(value);
}

function substitute(letter: string, value: unknown): string {
  if (letter === "c") return "";
  if (letter === "j") return JSON.stringify(value);
  if (!"dif".includes(letter) || typeof value === "bigint") return inspect(value);
  return String(letter === "i" ? Math.trunc(Number(value)) : Number(value));
}

function format(values: unknown[]): string {
  if (!isApi11) return values.map(asJsonIfWhole).join(" ");
  const [first, ...rest] = values;
  if (typeof first !== "string" || rest.length === 0 || !first.includes("%")) {
    return values.map(show).join(" ");
  }
  const head = first.replace(/%([sdifjoOc%])/g, (whole, letter) => {
    if (letter === "%") return "%";
    return rest.length > 0 ? substitute(letter, rest.shift()) : whole;
  });
  return [head, ...rest.map(show)].join(" ");
}

function at(level: Wire.Level) {
  return (...values: unknown[]) => env.log(level, format(values).toWellFormed());
}

const [debug, info, warn, error] = (["debug", "info", "warn", "error"] as const).map(at);

const counts = new Map<string, number>();

export const console = {
  log: info,
  debug,
  info,
  warn,
  error,
  trace: debug,
  group: info,
  groupCollapsed: info,
  groupEnd() {},
  dir: (value: unknown) => info(value),
  table: (value: unknown) => info(value),
  count(label = "default") {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    info(`${label}: ${counts.get(label)}`);
  },
  countReset: (label = "default") => void counts.delete(label),
  assert(holds: unknown, ...values: unknown[]) {
    if (!holds) error("Assertion failed:", ...values);
  },
};
