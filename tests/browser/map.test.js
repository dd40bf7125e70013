import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BLUE, findOnMap, makeFolder, openPage, PHONE, RED, send, startBardo } from "./harness.js";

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
  assert.ok((await findOnMap(page, RED)).depth < 0.3);
  assert.ok((await findOnMap(page, BLUE)).depth > 0.7);

  await page.getByText("waiting for the game's save: 1").waitFor();
  await send(url, [{ op: "saved", player: "cat", order: 1 }]);
  await page.getByText("waiting for the game's save: 0").waitFor();
  assert.deepEqual(mishaps, []);
});

test("on a phone, buttons and a pinch zoom the map, and a tap opens a player", async (t) => {
  const url = await startBardo(t, ["serve", "--clock", "manual"]);
  await send(url, [
    { op: "join", player: "ann", team: "red", position: [-5, 0, 0] },
    { op: "join", player: "bob", team: "blue", position: [5, 0, 0] },
  ]);
  const { page, mishaps, see } = await openPage(t, url, PHONE);
  const gap = async () => (await findOnMap(page, BLUE)).x - (await findOnMap(page, RED)).x;
  const first = await gap();
  const zoomsTo = async (/** @type {number} */ times) => {
    for (let tries = 0; Math.abs((await gap()) / first / times - 1) > 0.1; tries++) {
      assert.ok(tries < 300, `the gap is ${await gap()}, from ${first}`);
      await page.waitForTimeout(100);
    }
  };
  await page.getByLabel("Zoom in").tap();
  await zoomsTo(1.6);
  await page.getByLabel("Zoom out").tap();
  await zoomsTo(1);

  const box = await page.locator("#map").boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const screen = await page.context().newCDPSession(page);
  const fingers = (/** @type {number} */ apart) =>
    [-1, 1].map((side, id) => ({ x: x + side * apart, y, id }));
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  for (const touchPoints of [45, 60, 75, 90].map(fingers))
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await zoomsTo(3);

  await page.locator("#map").tap({ position: await findOnMap(page, BLUE) });
  await see("#state", "bob");
  assert.deepEqual(mishaps, []);
});
