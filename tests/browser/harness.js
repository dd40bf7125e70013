// The real `bardo` binary and a real Chromium, both on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = resolve(REPO, process.env.CARGO_TARGET_DIR ?? "target");
export const PROGRAM = process.env.BARDO ?? join(TARGET, "debug", "bardo");
/** Long enough for a loaded machine: it only turns a hang into a failure. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

export const HTML = "<img src=x onerror=alert(1)><b>bold</b>";
export const PHONE = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

/** @typedef {{ after(cleanUp: () => unknown): void }} Scope */

/**
 * A folder with these files.
 * @param {Scope} scope
 * @param {Record<string, string>} files
 */
export function makeFolder(scope, files) {
  const folder = mkdtempSync(join(tmpdir(), "bardo-"));
  scope.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/**
 * Starts `bardo` on a free port, and returns its URL.
 * @param {Scope} scope
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
export async function startBardo(scope, args, variables) {
  return (await startProcess(scope, [...args, "--listen", "0"], variables)).url;
}

/**
 * The same, for a test that picks the port or stops the process.
 * @param {Scope} scope
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
export async function startProcess(scope, args, variables) {
  const caches = {
    BARDO_CACHE_DIR: join(TARGET, "bardo-cache"),
    BARDO_TOOLS: join(REPO, "target/guests/tools"),
  };
  const env = { ...process.env, ...caches, ...variables };
  const child = spawn(PROGRAM, [...args, "--json"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  scope.after(() => child.kill("SIGKILL"));
  await once(child, "spawn");
  for await (const line of createInterface(child.stdout))
    return { url: `http://${JSON.parse(line).listening}`, child };
  throw new Error(`\`bardo ${args.join(" ")}\` ended before it listened`);
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found =
    process.env.CHROMIUM ??
    names.flatMap((name) => folders.map((f) => join(f, name))).find(existsSync);
  if (!found) throw new Error("no Chromium on PATH; install it, or set CHROMIUM to one");
  return found;
}

/**
 * Opens a page. Its errors, its dialogs and its requests to anywhere else collect in `mishaps`.
 * @param {Scope} scope
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openPage(scope, url, options) {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  scope.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const mishaps = [];
  const { origin } = new URL(url);
  page.on("pageerror", (error) => mishaps.push(String(error)));
  page.on("dialog", (dialog) => mishaps.push(`a dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(origin) || mishaps.push(request.url()));
  page.on(
    "console",
    (line) => /Content.Security|Trusted/i.test(line.text()) && mishaps.push(line.text()),
  );
  await page.goto(url);
  const see = (/** @type {string} */ where, /** @type {string | RegExp} */ text) =>
    page.locator(where).getByText(text).first().waitFor();
  return { page, mishaps, see };
}

/**
 * Sends commands as a game would, and returns the response's lines.
 * @param {string} url
 * @param {object[]} commands
 * @param {{ world?: string, token?: string }} [options]
 */
export async function send(url, commands, { world = "main", token = "" } = {}) {
  const body = commands.map((command) => JSON.stringify(command)).join("\n");
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${url}/v1/worlds/${world}/commands`, {
    method: "POST",
    body,
    headers,
  });
  return (await response.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * The middle of the map's pixels of exactly this colour, in the page's pixels.
 * @param {import("playwright-core").Page} page
 * @param {number[]} colour
 */
export async function findOnMap(page, colour) {
  const search = (/** @type {number[]} */ wanted) => {
    const map = /** @type {HTMLCanvasElement} */ (document.getElementById("map"));
    const pixels = map.getContext("2d")?.getImageData(0, 0, map.width, map.height).data ?? [];
    let [x, y, found] = [0, 0, 0];
    for (let at = 0; at < pixels.length; at += 4) {
      if (pixels[at + 3] < 255 || wanted.some((part, n) => pixels[at + n] !== part)) continue;
      [x, y, found] = [x + ((at / 4) % map.width), y + Math.floor(at / 4 / map.width), found + 1];
    }
    const scale = found * devicePixelRatio;
    return found > 0 && { x: x / scale, y: y / scale, depth: y / found / map.height };
  };
  const place = await (await page.waitForFunction(search, colour, { polling: 250 })).jsonValue();
  return /** @type {{ x: number, y: number, depth: number }} */ (place);
}

export const [RED, BLUE] = [
  [0xff, 0x7a, 0x85],
  [0x62, 0xb3, 0xff],
];

/**
 * Whether nothing makes the page scroll sideways.
 * @param {import("playwright-core").Page} page
 */
export async function fitsItsWidth(page) {
  const widths = await page.evaluate(() =>
    ["html", "#page"].map((part) => document.querySelector(part)?.scrollWidth ?? 0),
  );
  return widths.every((width) => width <= (page.viewportSize()?.width ?? 0));
}
