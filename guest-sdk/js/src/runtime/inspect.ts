// Values as text for `console`, much as Node shows them, but on one line.

import { Promised } from "./promise.ts";

const MOST_DEPTH = 4;
const MOST_ITEMS = 100;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

function quote(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

function some<T>(items: Iterable<T>, count: number, show: (item: T) => string): string[] {
  const shown: string[] = [];
  for (const item of items) {
    if (shown.length === MOST_ITEMS) return [...shown, `... ${count - MOST_ITEMS} more items`];
    shown.push(show(item));
  }
  return shown;
}

function fields(value: object, show: (value: unknown) => string): string[] {
  const keys = Object.keys(value);
  if (value instanceof Error && "cause" in value && !keys.includes("cause")) keys.push("cause");
  return some(keys, keys.length, (key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    const shown = property?.get ? "[Getter]" : show(property?.value);
    return `${IDENTIFIER.test(key) ? key : quote(key)}: ${shown}`;
  });
}

function enclose(label: string, [open, close]: string, parts: string[]): string {
  const body = parts.length > 0 ? `${open} ${parts.join(", ")} ${close}` : open + close;
  return label ? `${label} ${body}` : body;
}

function inspectObject(value: object, parents: object[]): string {
  const name: string = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  if (parents.includes(value)) return "[Circular]";
  if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
  if (value instanceof RegExp) return String(value);
  if (parents.length > MOST_DEPTH) return `[${name}]`;
  const show = (each: unknown) => inspect(each, [...parents, value]);
  if (value instanceof Error) {
    const [text, parts] = [parents.length > 0 ? `[${value}]` : String(value), fields(value, show)];
    return parts.length > 0 ? enclose(text, "{}", parts) : text;
  }
  if (value instanceof Map) {
    const parts = some(value, value.size, (entry) => entry.map(show).join(" => "));
    return enclose(`${name}(${value.size})`, "{}", parts);
  }
  if (value instanceof Set) {
    return enclose(`${name}(${value.size})`, "{}", some(value, value.size, show));
  }
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    const list = value as unknown[];
    const label = name === "Array" ? "" : `${name}(${list.length})`;
    return enclose(label, "[]", some(list, list.length, show));
  }
  if (value instanceof ArrayBuffer) return enclose(name, "{}", [`byteLength: ${value.byteLength}`]);
  if ([Number, String, Boolean].some((kind) => value instanceof kind)) {
    return `[${name}: ${show(value.valueOf())}]`;
  }
  if (value instanceof Promised) {
    const outcome = Promised.outcomeOf(value);
    const state = outcome && `${outcome.isRejected ? "<rejected> " : ""}${show(outcome.value)}`;
    return enclose(name, "{}", [state ?? "<pending>"]);
  }
  return enclose(name === "Object" ? "" : name, "{}", fields(value, show));
}

export function inspect(value: unknown, parents: object[] = []): string {
  if (typeof value === "string") return parents.length > 0 ? quote(value) : value;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") {
    return value.name ? `[Function: ${value.name}]` : "[Function (anonymous)]";
  }
  if (typeof value === "object" && value) return inspectObject(value, parents);
  return Object.is(value, -0) ? "-0" : String(value);
}
