// "I died and my things are gone", from the search to the mend.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  fitsItsWidth,
  HTML,
  makeFolder,
  openPage,
  PHONE,
  REPO,
  send,
  startBardo,
} from "./harness.js";

const [GAME, ADMIN, VIEWER] = ["game", "admin", "viewer"].map((who) => `the-${who}s-own-token`);
const TOKENS = { BARDO_TOKEN: GAME, BARDO_ADMIN_TOKEN: ADMIN, BARDO_VIEWER_TOKEN: VIEWER };
const KEY = "steam:7/65?a#b%";

const SCRIPT = `function player_death(victim)
  victim:set_respawn{ delay_ms = 7000 }
  for n = 10, 69 do bardo.storage.set("key " .. n, "${HTML}") end
end`;

for (const [size, screen] of Object.entries({ laptop: {}, phone: PHONE })) {
  test(`on a ${size}, an admin returns a grave that is out of reach, and a viewer cannot`, async (t) => {
    const config = 'preset = "rpg"\n[[mods]]\nname = "slow"\nsettings = { webhook = "hush" }';
    const folder = makeFolder(t, { "slow.lua": SCRIPT, "c.toml": config });
    const args = ["serve", join(folder, "slow.lua"), "--config", join(folder, "c.toml")];
    const url = await startBardo(t, [...args, "--clock", "manual"], TOKENS);
    const tell = async (/** @type {object[]} */ ...commands) =>
      (await send(url, commands, { token: GAME })).at(-1);
    const carried = async () => (await tell({ op: "player", player: KEY })).inventory;
    await tell(
      { op: "join", player: KEY, name: "Åsa Lövelace" },
      { op: "give", player: KEY, item: "diamond", quantity: 10 },
      { op: "death", player: KEY, killed_by: "lava", position: [900, -40, 0] },
    );
    const { page, mishaps, see } = await openPage(t, url, screen);
    const press = (/** @type {string} */ name) =>
      page.getByRole("button", { name, exact: true }).click();
    const signIn = async (/** @type {string} */ token) => {
      await page.getByLabel("Token").fill(token);
      await press("Watch");
    };

    await signIn(VIEWER);
    await page.locator("#waiting").getByText("Åsa").click();
    await see("#state", "slow set a delay of 7.0 s");
    await see("#grave-list", "1 stack at 900, -40, 0");
    await see("#history", "need the admin's token");
    assert.equal(await page.locator("#page button").count(), 0);
    assert.doesNotMatch(await page.locator("#page").innerText(), /diamond/);
    const mend = { op: "return-grave", grave: "gravestone_1" };
    assert.equal((await send(url, [mend], { token: VIEWER }))[0].error, "denied");
    const loot = { op: "loot", player: KEY, grave: "gravestone_1", at: 300_000 };
    assert.equal((await tell(loot)).error, "out-of-reach");

    await page.getByText("The map").click();
    await page.locator("#feed").getByText("Åsa").click();
    await see("#state", KEY);
    await press("viewer");
    await signIn(ADMIN);
    await page.getByLabel("Find a player").fill("LÖVE");
    await page.keyboard.press("Enter");
    await page.locator("#found").getByText("Åsa Lövelace").click();
    for (const fact of [
      "5 min ago",
      "lava",
      "Keep the top 3 units",
      "7 diamond",
      "Decided by slow",
    ])
      await see("#history", fact);
    await see("#grave-list", "7 diamond");

    await press("Return…");
    await press("Cancel");
    await press("Move…");
    await page.getByLabel("Your name").fill("sam");
    await page.getByLabel("Position").fill("1, 2");
    await press("Move it");
    await see("#mend", "A position is three numbers");
    await page.getByLabel("Position").fill("800, 5, -3");
    await press("Move it");
    await see("#grave-list", "at 800, 5, -3");
    assert.deepEqual(await carried(), [{ item: "diamond", quantity: 3 }]);

    // The first answer is lost on its way back, so the admin presses again.
    let isLost = false;
    await page.route("**/commands", async (route) => {
      if (isLost || !route.request().postData()?.includes("return-grave")) return route.continue();
      isLost = true;
      await route.fetch();
      await route.abort();
    });
    await press("Return…");
    await page.getByLabel("Reason").fill(HTML);
    await press("Return it");
    await see("#mend", "Pressing again is safe");
    await press("Return it");
    await see("#notice", "Returned 1 stack.");
    assert.deepEqual(await carried(), [{ item: "diamond", quantity: 10 }]);

    await page.reload();
    await see("#history", `gravestone_1 was returned by sam (admin) (${HTML})`);
    await see("#grave-list", "There are none.");
    assert.equal(await page.locator("#history .returned").count(), 1);
    assert.ok(await fitsItsWidth(page));

    await page.locator("#history").getByRole("link", { name: "slow" }).click();
    await see("#settings", '"webhook": "hush"');
    await see("#storage", "60 keys in all");
    await page.getByText("Next page").click();
    await see("#storage", "key 69");
    assert.equal(await page.locator("#storage li").count(), 10);
    assert.equal(await page.locator("main img, main b").count(), 0);
    assert.ok(await fitsItsWidth(page));
    assert.deepEqual(mishaps, []);
  });
}

test("a database of the first release says from when its history counts", async (t) => {
  const [release, db] = [join(REPO, "tests/released/0.1.0"), join(makeFolder(t, {}), "season.db")];
  copyFileSync(join(release, "season.db"), db);
  const config = join(release, "season.toml");
  const url = await startBardo(t, ["serve", "--config", config, "--db", db, "--clock", "manual"]);
  const { page, mishaps, see } = await openPage(t, url);
  await see("#feed", "before the restart");
  await page.locator("#feed a").first().click();
  await see("#history", /No death is on record. The history counts from world time [\d:]+/);
  assert.deepEqual(mishaps, []);
});
