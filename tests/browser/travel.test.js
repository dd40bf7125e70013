// "Where are my items?", of a player who has been sent to another world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fitsItsWidth, HTML, makeFolder, openPage, PHONE, send, startBardo } from "./harness.js";

test("a player's page tells of their journeys, also once they have gone", async (t) => {
  const folder = makeFolder(t, { "main.toml": "", "other.toml": "" });
  const url = await startBardo(t, ["serve", "--worlds", folder]);
  await send(url, [
    { op: "join", player: "ada" },
    { op: "give", player: "ada", item: "diamond", quantity: 10 },
  ]);
  for (const to of [HTML, "other"]) {
    const command = { op: "send-player", player: "ada", to, key: to };
    while ((await send(url, [command])).at(-1).error === "in-transit");
  }
  const { page, mishaps, see } = await openPage(t, `${url}/#main/player/ada`, PHONE);
  await see("#history", "Went to other");
  await see("#history", `Was not taken by ${HTML}`);
  await see("#history", "diamond");
  assert.ok(await fitsItsWidth(page));
  assert.deepEqual(mishaps, []);
});
