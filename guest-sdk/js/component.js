// Makes a component of a bundle, with componentize-qjs.
//
// Its bindings are slow with records and results, so the bundle is built against
// src/generated/flat.wit, which has plain values in their place. The canonical ABI passes both forms
// alike, so the core modules of that build also serve the real contract. They go into the frame: the
// component of an empty script, built against the real contract.

import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { WORLD } from "./src/generated/contract.js";

/** @typedef {{ id: number, body: Buffer }} Section */

const sdk = dirname(fileURLToPath(import.meta.url));
const REAL_WIT = join(sdk, "../../wit");
const FLAT_WIT = join(sdk, "src/generated/flat.wit");

const HEADER_BYTES = 8;
const CORE_MODULE = 1;
const COMPONENT = 4;

/**
 * @param {Buffer} component
 * @returns {Section[]}
 */
function sectionsOf(component) {
  const sections = [];
  for (let at = HEADER_BYTES; at < component.length; ) {
    const id = component[at++];
    let size = 0;
    for (let scale = 1, more = true; more; scale *= 0x80) {
      size += (component[at] & 0x7f) * scale;
      more = component[at++] >= 0x80;
    }
    sections.push({ id, body: component.subarray(at, at + size) });
    at += size;
  }
  return sections;
}

/** @param {Section} section */
function encode({ id, body }) {
  const start = [id];
  let size = body.length;
  for (; size >= 0x80; size >>>= 7) start.push((size & 0x7f) | 0x80);
  return Buffer.concat([Buffer.from([...start, size]), body]);
}

/**
 * Gives `frame` the core modules of `built`, at every depth.
 * @param {Buffer} frame
 * @param {Buffer} built
 * @returns {Buffer}
 */
function withModulesOf(frame, built) {
  const holdsCode = (/** @type {Section} */ { id }) => id === CORE_MODULE || id === COMPONENT;
  const [sections, donors] = [sectionsOf(frame), sectionsOf(built).filter(holdsCode)];
  const slots = sections.filter(holdsCode);
  if (slots.map(({ id }) => id).join() !== donors.map(({ id }) => id).join()) {
    throw new Error("flat.wit does not match the contract; run tools/generate/run");
  }
  for (const [at, slot] of slots.entries()) {
    const { body } = donors[at];
    slot.body = slot.id === COMPONENT ? withModulesOf(slot.body, body) : body;
  }
  return Buffer.concat([frame.subarray(0, HEADER_BYTES), ...sections.map(encode)]);
}

/**
 * @param {string} tools
 * @param {{ witPath: string, jsSource: string, jsPath?: string }} input
 * @returns {Promise<Buffer>}
 */
async function componentize(tools, input) {
  const tool = createRequire(resolve(tools, "package.json"))("componentize-qjs");
  return (await tool.componentize({ ...input, world: WORLD, sync: true })).component;
}

/**
 * The frame takes as long to build as a gamemode, so it is kept with the tools that made it.
 * @param {string} tools
 */
async function loadFrame(tools) {
  const hash = createHash("sha256").update(WORLD);
  for (const name of readdirSync(REAL_WIT).sort()) hash.update(readFileSync(join(REAL_WIT, name)));
  const path = join(tools, `frame-${hash.digest("hex").slice(0, 12)}.wasm`);
  if (existsSync(path)) return readFileSync(path);
  const frame = await componentize(tools, { witPath: REAL_WIT, jsSource: "" });
  try {
    // Renamed into place, so that another build never reads half of it.
    const staging = `${path}.${randomUUID()}`;
    writeFileSync(staging, frame);
    renameSync(staging, path);
  } catch (error) {
    console.error(`warning: builds will be slower until ${tools} can be written: ${error}`);
  }
  return frame;
}

/**
 * @param {string} tools A folder where the SDK's package.json has been installed.
 * @param {string} bundle The script's path.
 */
export async function makeComponent(tools, bundle) {
  const input = { witPath: FLAT_WIT, jsSource: readFileSync(bundle, "utf8"), jsPath: bundle };
  const [frame, built] = await Promise.all([loadFrame(tools), componentize(tools, input)]);
  return withModulesOf(frame, built);
}
