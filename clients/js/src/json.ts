// JavaScript rounds an integer past 2^53, but a short must name an order's `data` exactly. So where
// that matters, such an integer travels as marked text.

import { randomUUID } from "node:crypto";

const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const sources = new WeakMap<object, string>();

/** A line from Bardo, with plain numbers. */
export function parseLine(line: string): object {
  const message: unknown = JSON.parse(line);
  if (typeof message !== "object" || !message) throw new SyntaxError("it is not an object");
  if (/\d{16}/.test(line)) sources.set(message, line);
  return message;
}

/** The same line, with nothing rounded. */
export function exactly<T extends object>(message: T): T {
  const source = sources.get(message);
  return source ? (parseExactly(source) as T) : message;
}

export function parseExactly(text: string): unknown {
  const isLong = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return JSON.parse(text.replace(STRING_OR_NUMBER, (it) => (isLong(it) ? `"${MARK}${it}"` : it)));
}

export function stringify(value: unknown): string {
  return JSON.stringify(value).replace(MARKED, "$1");
}

/** A copy with plain numbers. */
export function plainCopy<T>(value: T): T {
  return JSON.parse(stringify(value));
}
