// `TextEncoder` and `TextDecoder`, for UTF-8. The engine's URI functions do the work natively.

declare function btoa(binary: string): string;

const SEQUENCE = new RegExp(
  [
    "[\\xc2-\\xdf][\\x80-\\xbf]?",
    "(?:\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef][\\x80-\\xbf])[\\x80-\\xbf]?",
    "(?:\\xf0[\\x90-\\xbf]|\\xf4[\\x80-\\x8f]|[\\xf1-\\xf3][\\x80-\\xbf])[\\x80-\\xbf]{0,2}",
    "[\\x80-\\xff]",
  ].join("|"),
  "g",
);
const UNFINISHED = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/;
const CHUNK = 4096;

/** One character for each byte. */
function toBinary(input: ArrayBuffer | ArrayBufferView): string {
  const bytes = ArrayBuffer.isView(input)
    ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
    : new Uint8Array(input);
  let binary = "";
  for (let at = 0; at < bytes.length; at += CHUNK) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CHUNK));
  }
  return binary;
}

function fromBinary(binary: string): string | undefined {
  try {
    return decodeURIComponent(escape(binary));
  } catch {
    return undefined;
  }
}

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    const binary = unescape(encodeURIComponent(String(text).toWellFormed()));
    return (Uint8Array as unknown as { fromBase64(text: string): Uint8Array }).fromBase64(
      btoa(binary),
    );
  }

  encodeInto(text: string, into: Uint8Array): { read: number; written: number } {
    const bytes = this.encode(text);
    let written = Math.min(bytes.length, into.length);
    while (written < bytes.length && (bytes[written] & 0xc0) === 0x80) written--;
    into.set(bytes.subarray(0, written));
    return { read: fromBinary(toBinary(bytes.subarray(0, written)))?.length ?? 0, written };
  }
}

export class TextDecoder {
  readonly encoding = "utf-8";
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held = "";
  #hasBegun = false;

  constructor(label = "utf-8", options: { fatal?: boolean; ignoreBOM?: boolean } = {}) {
    if (!/^\s*utf-?8\s*$/i.test(label)) throw new RangeError(`only utf-8 decodes, not ${label}`);
    this.fatal = Boolean(options.fatal);
    this.ignoreBOM = Boolean(options.ignoreBOM);
  }

  decode(input: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0), { stream = false } = {}) {
    const all = this.#held + toBinary(input);
    this.#held = (stream && UNFINISHED.exec(all.slice(-3))?.[0]) || "";
    const binary = all.slice(0, all.length - this.#held.length);
    let text = fromBinary(binary);
    if (text === undefined && this.fatal) throw new TypeError("the bytes are not UTF-8");
    text ??= binary.replace(SEQUENCE, (sequence) => fromBinary(sequence) ?? "\ufffd");
    const dropsMark = !this.#hasBegun && !this.ignoreBOM && text.startsWith("\ufeff");
    this.#hasBegun = stream && (this.#hasBegun || text !== "");
    return dropsMark ? text.slice(1) : text;
  }
}
