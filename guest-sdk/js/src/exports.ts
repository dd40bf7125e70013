// Passes the component's exports on to the author's handlers.

import { log, nowMs } from "./generated/api.ts";
import { declareLacks, dispatch } from "./generated/handlers.ts";
import { env } from "./generated/host.ts";
import type { Handlers, Level } from "./types.ts";

/** For each line of the bundle, the author's `file:line`, or "" for the SDK. build.js adds it. */
declare const BARDO_LINES: string[];

function show(value: unknown): string {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return String(value);
  }
}

function bindGlobalsToWorld(): void {
  const at =
    (level: Level) =>
    (...values: unknown[]) =>
      log(level, values.map(show).join(" "));
  const [debug, info, warn, error] = [at("debug"), at("info"), at("warn"), at("error")];
  Object.assign(globalThis, { console: { log: info, debug, info, warn, error }, print: info });
  Object.assign(globalThis, { performance: { now: nowMs } });
  // The engine's own state is frozen into the build's snapshot. A fault rewinds the world's stream
  // but not this draw, so the next instance does not repeat this one.
  const offset = env.random();
  Math.random = () => (offset + env.random()) % 1;
}

/** Ends the handler as a fault, with the author's own files and lines. */
function report(thrown: unknown): never {
  const stack = thrown instanceof Error ? (thrown.stack ?? "") : "";
  const frames = [...stack.matchAll(/at (.*) \(.*:(\d+):\d+\)/g)]
    .map(([, name, line]) => ({ name, place: BARDO_LINES[Number(line) - 1] }))
    .filter(({ place }) => place);
  const message = frames[0] ? `${frames[0].place}: ${show(thrown)}` : show(thrown);
  const backtrace = frames.map(({ name, place }) => `${place}: in ${name}`).join("\n");
  // An empty backtrace would be replaced by the engine's own, which tells an author nothing.
  return env.fail(message.toWellFormed(), backtrace.toWellFormed() || "no line is known");
}

/** `convert` takes the handler's answer to the bindings. */
function guard<A extends unknown[], R, W>(
  handler: (...values: A) => R,
  convert?: (answer: R) => W,
): (...values: A) => W | undefined {
  return (...values) => {
    try {
      const answer = handler(...values);
      if (answer instanceof Promise) throw new TypeError("a handler cannot be async; use a timer");
      return convert?.(answer);
    } catch (thrown) {
      return report(thrown);
    }
  };
}

export type Guard = typeof guard;

/** `load` runs the author's module. That waits for `start`, so its top level can use the API. */
export function connect(load: () => Handlers) {
  let mode: Handlers = {};
  return {
    ...dispatch(guard, () => mode),
    start: guard((settings: string) => {
      bindGlobalsToWorld();
      mode = load();
      declareLacks(mode);
      return mode.start?.(JSON.parse(settings));
    }),
  };
}
