// Values on their way to the host and back. The bindings trap on a wrong type without saying where,
// so everything is checked here first, where the error has the script's line.
//
// Every call passes through here. In this engine a spread, a rest argument or a closure costs as
// much as several calls. What the bindings hand over is new each time, and so is changed in place.

import { Life } from "./generated/api.ts";
import { toNewPile } from "./generated/convert.ts";
import * as json from "./runtime/json.ts";
import type {
  Audience,
  CarriedStack,
  Holder,
  JoinChoice,
  Keep,
  Looters,
  Result,
  Spawn,
  SpawnPoint,
  Stack,
  Vec3,
} from "./types.ts";

export const MAX_U32 = 0xffff_ffff;

const { assign, create, getPrototypeOf, prototype: PLAIN } = Object;

/** Cheaper than a `typeof`. */
export const isFiniteNumber = Number.isFinite as (value: unknown) => value is number;

/** Turns the refusal that a binding throws or returns into a value, and throws anything else again. */
export function fromRefusal(thrown: unknown): Result<never> {
  const refusal = ((thrown as { payload?: unknown })?.payload ?? thrown) as Wire.Variant;
  if (typeof refusal?.tag !== "string") throw thrown;
  return { ok: false, error: refusal.tag === "other" ? String(refusal.val) : refusal.tag };
}

function mustBe(what: string, expected: string, value: unknown): never {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new TypeError(`${what} must be ${expected}, not ${shown}`);
}

export function isGiven<T>(value: T): value is NonNullable<T> {
  return value !== undefined && value !== null;
}

export function toList<T>(value: readonly T[], what: string): readonly T[] {
  return Array.isArray(value) ? value : mustBe(what, "an array", value);
}

export function toText(value: unknown, what: string): string {
  return typeof value === "string" ? value.toWellFormed() : mustBe(what, "a string", value);
}

export function toNumber(value: unknown, what: string): number {
  return typeof value === "number" ? value : mustBe(what, "a number", value);
}

export function toU32(value: unknown, what: string): number {
  if (typeof value !== "number") mustBe(what, "a number", value);
  return value >= 0 && value <= MAX_U32 ? value >>> 0 : mustBe(what, `from 0 to ${MAX_U32}`, value);
}

export function toU64(value: unknown, what: string): bigint {
  const number = Math.floor(toNumber(value, what));
  return Number.isSafeInteger(number) && number >= 0
    ? BigInt(number)
    : mustBe(what, "0 or more", value);
}

export function toChoice<T extends string>(value: unknown, what: string, ...choices: T[]): T {
  return choices.includes(value as T) ? (value as T) : mustBe(what, choices.join(" or "), value);
}

/** Makes the check that an object has only these fields. A mistyped one would do nothing in silence. */
export function fieldCheck(what: string, ...fields: string[]): (value: unknown) => void {
  const known = Object.create(null);
  for (const field of fields) known[field] = undefined;
  Object.seal(known);
  return (value) => {
    // Copying into a sealed object throws at any other field, for a third of the cost of `for`.
    try {
      if (getPrototypeOf(value) === PLAIN && assign(known, value)) return;
    } catch {
      // What follows finds the cause.
    }
    if (typeof value !== "object" || value === null) mustBe(what, "an object", value);
    for (const field in value) {
      if (!(field in known)) {
        throw new TypeError(`${what} has no field '${field}'; its fields are ${fields.join(", ")}`);
      }
    }
  };
}

export const checkFieldsOfPoint = fieldCheck(
  "a point",
  "position",
  "heading",
  "interior",
  "data",
  "team",
);
const checkFieldsOfStack = fieldCheck("a stack", "item", "quantity", "data", "slot");
const checkFieldsOfHolder = fieldCheck("a holder", "player", "slot", "grave", "pile");

export function toPlayerId(player: Life | number): bigint {
  const id = player instanceof Life ? player.player : player;
  if (!Number.isSafeInteger(id) || id < 0) mustBe("a player", "a life or a player id", player);
  return BigInt(id);
}

export function toLife(life: Pick<Life, "player" | "number">): Wire.Life {
  if (typeof life?.number !== "number") mustBe("the value", "a life", life);
  return { player: BigInt(life.player), number: BigInt(life.number) };
}

/** Makes what `new Life` would, without its two constructors. */
export function lifeOf(player: bigint, number: bigint): Life {
  const made = create(Life.prototype);
  made.player = Number(player);
  made.number = Number(number);
  return made;
}

export function fromLife(life: Wire.Life): Life {
  return lifeOf(life.player, life.number);
}

/** JSON would turn these into `null` and `{}`. */
function refuseLossy(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) {
    throw new TypeError("JSON cannot hold a Map or a Set; spread it into an array");
  }
  if (typeof value === "number" && !Number.isFinite(value)) mustBe("data", "finite", value);
  return value;
}

export function toJson(value: unknown): Wire.Text {
  if (value === undefined) return null;
  const text =
    json.stringify(value) ?? mustBe("data", "something that JSON can hold", typeof value);
  // A replacer costs several times the fuel, so it runs only where it could find something.
  if (text.includes("null") || text.includes("{}")) json.stringify(value, refuseLossy);
  return text;
}

/** An object of just `player` and `number` is a life. */
function restoreLife(_key: string, value: unknown): unknown {
  const { player, number } = (value ?? {}) as Partial<Life>;
  const isLife = isId(player) && isId(number) && Object.keys(value as object).length === 2;
  return isLife ? new Life(player, number) : value;
}

function isId(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function fromJson(text: Wire.Text): unknown {
  if (text === null) return undefined;
  return json.parse(text, text.includes('"number"') ? restoreLife : undefined);
}

export function toVec3(position: Vec3): Wire.Vec3 {
  if (
    position &&
    isFiniteNumber(position.x) &&
    isFiniteNumber(position.y) &&
    isFiniteNumber(position.z)
  )
    return position;
  if (typeof position !== "object" || !position) mustBe("a position", "{ x, y, z }", position);
  const { x, y, z } = position;
  return { x: toNumber(x, "x"), y: toNumber(y, "y"), z: toNumber(z, "z") };
}

export function toSpawn(point: Spawn): Wire.Spawn {
  checkFieldsOfPoint(point);
  return {
    position: toVec3(point.position),
    heading: toNumber(point.heading ?? 0, "heading"),
    interior: toU32(point.interior ?? 0, "interior"),
    data: toJson(point.data),
  };
}

export function fromSpawn(point: Wire.Spawn): Spawn {
  const made: Spawn = point;
  made.data = fromJson(point.data);
  return made;
}

export function fromSpawnPoint({ point, team }: Wire.SpawnPoint): SpawnPoint {
  const made = fromSpawn(point) as SpawnPoint;
  made.team = team ?? undefined;
  return made;
}

export function toStack(stack: Stack): Wire.Stack {
  checkFieldsOfStack(stack);
  const quantity = toNumber(stack.quantity, "quantity");
  return {
    item: toText(stack.item, "item"),
    // What is no whole u32 goes as 0, which the host refuses as `invalid-item`.
    quantity: quantity === quantity >>> 0 ? quantity : 0,
    data: toJson(stack.data),
  };
}

export function fromStack(stack: Wire.Stack): Stack {
  const made: Stack = stack;
  made.data = fromJson(stack.data);
  return made;
}

export function fromCarriedStack({ stack, slot }: Wire.CarriedStack): CarriedStack {
  const made = fromStack(stack) as CarriedStack;
  made.slot = slot ?? undefined;
  return made;
}

export function toKeep(keep: Keep): Wire.Variant {
  if (keep === "everything") return { tag: keep };
  if (Array.isArray(keep)) return { tag: "stacks", val: keep.map((at) => toU32(at, "an index")) };
  return { tag: "top", val: toU32(keep, "keep") };
}

export function toLooters(looters: Looters): Wire.Variant {
  if (Array.isArray(looters)) return { tag: "only", val: looters.map(toPlayerId) };
  return { tag: toChoice(looters, "looters", "usual", "everyone") };
}

export function toAudience(to: Audience): Wire.Variant {
  if (typeof to === "string") return { tag: toChoice(to, "an audience", "all", "server") };
  return { tag: "player", val: toPlayerId(to) };
}

export function toHolder(holder: Holder): Wire.Variant {
  if (holder instanceof Life) return { tag: "player", val: toPlayerId(holder) };
  checkFieldsOfHolder(holder);
  const fields = Object.keys(holder).filter((field) => field !== "slot" || !("player" in holder));
  if (fields.length !== 1 || fields[0] === "slot") {
    throw new TypeError("a holder has one of player (perhaps with slot), grave and pile");
  }
  if ("pile" in holder) return { tag: "pile", val: toNewPile(holder.pile) };
  if ("grave" in holder) return { tag: "grave", val: toText(holder.grave, "a grave's id") };
  const player = toPlayerId(holder.player);
  if (!isGiven(holder.slot)) return { tag: "player", val: player };
  return { tag: "slot", val: { player, name: toText(holder.slot, "a slot") } };
}

export function toJoinChoice(choice: JoinChoice): Wire.Variant {
  if (typeof choice === "object" && choice) return { tag: "at", val: toSpawn(choice) };
  return { tag: toChoice(choice ?? "usual", "playerJoin's answer", "usual", "hold") };
}
