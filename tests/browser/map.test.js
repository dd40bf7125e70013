import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { makeFolder, openPage, send, startBardo } from "./harness.js";

/**
 * How far down the map the first pixel of this colour is, from 0 to 1. It runs in the page.
 * @param {number[]} colour
 */
function depthOf(colour) {
  const map = /** @type {HTMLCanvasElement} */ (document.getElementById("map"));
  const pixels = map.getContext("2d")?.getImageData(0, 0, map.width, map.height).data ?? [];
  for (let at = 0; at < pixels.length; at += 4) {
    if (colour.every((channel, offset) => pixels[at + offset] === channel))
      return at / pixels.length;
  }
  return false;
}

test("with z up the map shows x and y, and it counts graves that wait for a save", async (t) => {
  const folder = makeFolder(t, { "c.toml": 'preset = "rpg"\nup = "z"\ninventories = "game"' });
  const config = join(folder, "c.toml");
  const url = await startBardo(t, ["serve", "--config", config, "--clock", "manual"]);
  // Red is to the north and low down, and blue to the south and high up.
  await send(url, [
    { op: "join", player: "ann", team: "red", position: [0, 100, 0] },
    { op: "join", player: "bob", team: "blue", position: [0, -100, 200] },
    { op: "join", player: "cat" },
    { op: "death", player: "cat", position: [30, 0, 0], inventory: [{ item: "ore", quantity: 9 }] },
  ]);
  const { page, mishaps } = await openPage(t, url);
  const depth = async (/** @type {number[]} */ colour) =>
    Number(await (await page.waitForFunction(depthOf, colour, { polling: 250 })).jsonValue());
  assert.ok((await depth([0xff, 0x7a, 0x85, 0xff])) < 0.3);
  assert.ok((await depth([0x62, 0xb3, 0xff, 0xff])) > 0.7);

  await page.getByText("waiting for the game's save: 1").waitFor();
  await send(url, [{ op: "saved", player: "cat", order: 1 }]);
  await page.getByText("waiting for the game's save: 0").waitFor();
  assert.deepEqual(mishaps, []);
});
