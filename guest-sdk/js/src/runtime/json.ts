// JSON that keeps the integers which a `number` would round, such as 64-bit account ids.

import { env } from "../generated/host.ts";
import { isApi11 } from "./level.ts";

type Visitor = (key: string, value: unknown) => unknown;

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
/** In the compact JSON that the host writes. It may also match within a string. */
const LONG_INTEGER = /\d{16}(?<=(?:^|[-:,[])\d{16})/;
const INTEGER = /^-?\d+$/;

let hasWarned = false;

function exactly(rounded: number, source: string): number | bigint {
  if (isApi11) return BigInt(source);
  if (!hasWarned && String(rounded) !== source) {
    hasWarned = true;
    const mend = 'put api = "1.1" in gamemode.toml to get such integers as BigInt';
    env.log("warn", `${source} does not fit a number, and became ${rounded}; ${mend}`);
  }
  return rounded;
}

export function parse(text: string, revive?: Visitor) {
  // A reviver costs several times the fuel, so it runs only where it could find something.
  if (text.length < 16 || !LONG_INTEGER.test(text)) return JSON.parse(text, revive);
  return JSON.parse(text, (key, value, context?: { source?: string }) => {
    if (typeof value !== "number") return revive ? revive(key, value) : value;
    const source = context?.source ?? "";
    return Number.isSafeInteger(value) || !INTEGER.test(source) ? value : exactly(value, source);
  });
}

/** The host would round an integer of more than 64 bits. */
function writeBigInt(value: bigint): unknown {
  if (value >= -(2n ** 63n) && value < 2n ** 64n) return rawJSON(String(value));
  throw new RangeError(`data holds integers of 64 bits, and not ${value}; send it as a string`);
}

export function stringify(value: unknown, replace?: Visitor): string | undefined {
  try {
    return JSON.stringify(value, replace);
  } catch (thrown) {
    if (!(thrown instanceof TypeError && thrown.message.includes("BigInt"))) throw thrown;
    return JSON.stringify(value, (key, each) => {
      if (typeof each === "bigint") return writeBigInt(each);
      return replace ? replace(key, each) : each;
    });
  }
}
