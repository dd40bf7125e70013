// What was thrown, in words that an author can act on.

import { advice } from "./absent.ts";
import { inspect } from "./inspect.ts";

/**
 * The build adds this to a bundle. `places` has `width` characters for each of the bundle's lines:
 * an index of `files`, a colon and the author's line, or blanks for the SDK. One string takes a
 * fraction of a list's memory.
 */
declare const BARDO_LINES: { files: string[]; width: number; places: string };

function placeOf(lineOfBundle: number): string {
  const { files, width, places } = BARDO_LINES;
  const [file, line] = places.slice((lineOfBundle - 1) * width, lineOfBundle * width).split(":");
  return line ? `${files[Number(file)]}:${line.trim()}` : "";
}

/** The author's part of an error's stack, innermost first. */
export function framesOf(thrown: unknown): { name: string; place: string }[] {
  const stack = thrown instanceof Error ? String(thrown.stack) : "";
  return [...stack.matchAll(/at (.*) \(.*:(\d+):\d+\)/g)]
    .map(([, name, line]) => ({ name, place: placeOf(Number(line)) }))
    .filter(({ place }) => place);
}

/** `at` has the stack, if what was thrown has none. */
export function describe(thrown: unknown, at = thrown): { message: string; backtrace: string } {
  const frames = framesOf(at);
  const place = frames[0] ? `${frames[0].place}: ` : "";
  const text = thrown instanceof Error ? String(thrown) : inspect(thrown);
  const message = place + text + advice(thrown);
  const backtrace = frames.map(({ name, place }) => `${place}: in ${name}`).join("\n");
  return { message: message.toWellFormed(), backtrace: backtrace.toWellFormed() };
}
