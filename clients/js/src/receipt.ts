// What a game saves with each inventory: the last order applied, its world, and what was short.

import { parseExactly, stringify } from "./json.js";
import { MAX_LINE_BYTES } from "./outbox.js";
import type { SavedCommand, Short } from "./protocol.js";

export interface Receipt {
  readonly order: number;
  readonly world: string | null;
  readonly shorts: readonly Short[];
}

const FORMAT = 1;
/** For the rest of a `saved`, beside its shorts. */
const SPARE_BYTES = 3 << 10;

export function readReceipt(player: string, text: unknown): Receipt {
  if (text === null) return { order: 0, world: null, shorts: [] };
  if (typeof text !== "string") {
    const mend = "load it from the save, and make it null only for a new player";
    throw new TypeError(`the inventory of \`${player}\` has no \`receipt\`; ${mend}`);
  }
  try {
    const { format, order, world, shorts } = parseExactly(text) as Receipt & { format: unknown };
    const isWhole = Number.isSafeInteger(order) && world !== undefined && Array.isArray(shorts);
    if (format === FORMAT && isWhole) return { order, world, shorts };
  } catch {
    // The same error as for JSON of another shape.
  }
  const mend = "store it whole and unchanged, as text of any length";
  throw new TypeError(`the receipt of \`${player}\` is damaged or from a newer client; ${mend}`);
}

export function writeReceipt(receipt: Receipt): string {
  return stringify({ format: FORMAT, ...receipt });
}

/** As few as will hold the shorts. Each may be sent only once the one before has been accepted. */
export function savedCommands(player: string, receipt: Receipt): SavedCommand[] {
  const commands: SavedCommand[] = [];
  let short: Short[] = [];
  let bytes = 0;
  const close = (order: number) => {
    commands.push({ op: "saved", player, order, world: receipt.world, short });
    [short, bytes] = [[], 0];
  };
  for (const next of receipt.shorts) {
    const size = Buffer.byteLength(stringify(next)) + 1;
    if (short.length && bytes + size > MAX_LINE_BYTES - SPARE_BYTES) close(next.order - 1);
    short.push(next);
    bytes += size;
  }
  close(receipt.order);
  return commands;
}
