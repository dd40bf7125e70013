import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { findOnMap, HTML, makeFolder, openPage, RED, send, startBardo } from "./harness.js";

/** @param {number} seconds */
const rule = (seconds) => `function player_death(victim)
  victim:set_respawn{ delay_ms = ${seconds * 1000} }
  if victim:info().name:find("onerror") then print(victim:info().key) end
end`;

test("bardo dev shows deaths, takes up a save, and keeps text as text", async (t) => {
  const folder = makeFolder(t, {
    "gamemode.toml": 'name = "rule"\nversion = "1.0.0"\nlanguage = "lua"',
    "bardo.toml": `[[zones]]\nkind = "none"\nname = "${HTML}"\nmin = [0, 0]\nmax = [30, 30]`,
    "main.lua": rule(31),
  });
  const url = await startBardo(t, ["dev", folder, "--speed", "16"]);
  const { page, mishaps, see } = await openPage(t, url);
  const save = (/** @type {string} */ script) => writeFileSync(join(folder, "main.lua"), script);

  await t.test("deaths arrive", async () => {
    await page.locator("#feed li").nth(4).waitFor();
    await see("#waiting", "rule set a delay of 31.0 s");
    await see("#mods", "Peak fuel");
    await findOnMap(page, RED);
  });

  await t.test("a save brings its rule", async () => {
    save(rule(47));
    await see("#waiting", "rule set a delay of 47.0 s");
  });

  await t.test("a broken save is shown, and the rule before it runs on", async () => {
    save(`error("${HTML}")`);
    await see("#problem", `main.lua:1: ${HTML}`);
    const deaths = await page.locator("#deaths").textContent();
    await page.waitForFunction(
      (before) => document.getElementById("deaths")?.textContent !== before,
      deaths,
    );
    save(`${rule(47)}\nfunction game_event() error("${HTML}") end`);
    await page.locator("#problem").waitFor({ state: "hidden" });
  });

  await t.test("the speed control pauses the world", async () => {
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Pause", pressed: true }).waitFor();
    const now = async () => (await send(url, [{ op: "hello" }])).at(-1).at;
    const pausedAt = await now();
    await page.waitForTimeout(300);
    assert.equal(await now(), pausedAt);
  });

  await t.test("a player, a weapon, a log line and a fault that hold HTML are text", async () => {
    await send(url, [
      { op: "join", player: HTML, name: HTML },
      { op: "death", player: HTML, weapon: HTML, position: [0, 0, 0] },
      { op: "event", name: "fail" },
    ]);
    // The core takes the brackets out of a name, but a key is the game's and stays whole.
    await see("#feed", "img src=x onerror=alert(1)bbold/b");
    await see("#waiting", HTML);
    await page.locator("#log").getByText(HTML, { exact: true }).waitFor();
    await page.getByRole("button", { name: "Lines" }).click();
    await see("#log", "fault in game-event");
    assert.equal(await page.locator("#log li").count(), 1);
    assert.equal(await page.locator("main img, main b, #problem img").count(), 0);
  });

  await t.test("once it is fixed, the fault is marked as an earlier version's", async () => {
    await see("#mods", /^1 fault$/);
    assert.equal(await page.locator("#log .bad").count(), 1);
    save(rule(47));
    await see("#log", "earlier version");
    await see("#mods", "0 faults, 1 in earlier versions");
    assert.equal(await page.locator("#log .bad, #mods .title .bad").count(), 0);
  });

  assert.deepEqual(mishaps, []);
});

test("a viewer signs in with the token and moves between worlds", async (t) => {
  const [game, viewer] = ["the-games-own-token", "the-viewers-own-token"];
  const folder = makeFolder(t, { "east.toml": "", "west.toml": 'preset = "rpg"' });
  const variables = { BARDO_TOKEN: game, BARDO_VIEWER_TOKEN: viewer };
  const url = await startBardo(t, ["serve", "--worlds", folder, "--clock", "manual"], variables);
  for (const [world, player] of [
    ["east", "lynx"],
    ["west", "wren"],
  ]) {
    const give = { op: "give", player, item: "ore", quantity: 9 };
    await send(url, [{ op: "join", player }, give, { op: "death", player, position: [9, 0, 9] }], {
      world,
      token: game,
    });
  }
  const { page, mishaps } = await openPage(t, url);
  for (const token of ["not-the-right-token", viewer]) {
    await page.getByLabel("Token").fill(token);
    await page.getByRole("button", { name: "Watch" }).click();
    if (token !== viewer) await page.getByText("not this server's").waitFor();
  }
  await page.locator("#feed").getByText("lynx").waitFor();
  await page.getByLabel("World").selectOption("west");
  await page.locator("#feed").getByText("wren").waitFor();
  assert.equal(await page.locator("#feed li").count(), 1);
  assert.equal(await page.locator("#graves").textContent(), "1");
  assert.equal(await page.locator("#speeds").isVisible(), false);
  assert.deepEqual(mishaps, []);
});

test("a page from another origin gets nowhere, even with no token set", async (t) => {
  const url = await startBardo(t, ["serve"]);
  const other = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (other.address());
  const { page } = await openPage(t, `http://127.0.0.1:${port}`);

  const socket = await page.evaluate(async (world) => {
    await fetch(`${world}/commands`, {
      method: "POST",
      mode: "no-cors",
      body: '{"op":"join","player":"eve"}',
    }).catch(() => {});
    const socket = new WebSocket(`${world.replace("http", "ws")}/ws`);
    return new Promise((resolve) => {
      socket.onopen = socket.onerror = (event) => resolve(event.type);
    });
  }, `${url}/v1/worlds/main`);
  assert.equal(socket, "error");
  assert.deepEqual((await send(url, [{ op: "players" }])).at(-1).players, []);
  assert.match(await (await fetch(`${url}/metrics`)).text(), /^bardo_refused_requests_total 2$/m);
});
