// The random half of `crypto`, from the world's seed. Whoever knows the seed can predict it.

const MOST_BYTES = 65536;

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  if (!ArrayBuffer.isView(array) || /Float|DataView/.test(array.constructor.name)) {
    throw new TypeError("getRandomValues takes an array of integers, such as a Uint8Array");
  }
  if (array.byteLength > MOST_BYTES) throw new RangeError(`ask for ${MOST_BYTES} bytes at most`);
  const count = Math.ceil(array.byteLength / 4);
  const words = new Uint32Array(count).map(() => Math.random() * 2 ** 32);
  const bytes = new Uint8Array(words.buffer, 0, array.byteLength);
  new Uint8Array(array.buffer, array.byteOffset).set(bytes);
  return array;
}

function randomUUID(): string {
  const bytes = getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export const crypto = { getRandomValues, randomUUID };
