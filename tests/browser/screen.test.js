import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { HTML, makeFolder, openPage, send, startBardo } from "./harness.js";

const SCRIPT = `function game_event(name, _, text)
  if name == "show" then
    bardo.show.chat(text)
    bardo.show.announce(text)
    bardo.show.hud("line", text)
    bardo.show.countdown("round", "Round ends in", 90000)
    bardo.show.scoreboard(text, { { name = text, score = 3 }, { name = "Bob", score = 1.5 } })
    bardo.emit("bardo:chat", { txet = "misspelt" })
  else
    bardo.show.hud("line", nil)
    bardo.show.scoreboard(nil, {})
  end
end`;

test("the standard vocabulary is laid over the map, as text", async (t) => {
  const folder = makeFolder(t, { "show.lua": SCRIPT });
  const url = await startBardo(t, ["serve", join(folder, "show.lua"), "--clock", "manual"]);
  await send(url, [{ op: "event", name: "show", data: HTML }]);
  const { page, mishaps, see } = await openPage(t, url);
  const seeNo = (/** @type {string} */ where) => page.locator(where).waitFor({ state: "hidden" });

  await t.test("a page that opens later has it all", async () => {
    for (const where of ["#chat", "#announcement", "#hud"]) await see(where, HTML);
    await see("#hud", "01:30");
    const cells = await page.locator("#scoreboard li > *").allTextContents();
    assert.deepEqual(cells, [HTML, HTML, "3", "Bob", "1.5"]);
    assert.equal(await page.locator("main img, main b").count(), 0);
  });

  await t.test("malformed data is a plain emit", async () => {
    await see("#log", '{"txet":"misspelt"}');
    assert.equal(await page.locator("#chat li").count(), 1);
  });

  await t.test("the countdown follows world time, and the announcement ends", async () => {
    await send(url, [{ op: "tick", at: 85_500 }]);
    await see("#hud", "00:05");
    await seeNo("#announcement");
  });

  await t.test("it can be switched off", async () => {
    await page.getByRole("button", { name: "Screen" }).click();
    await seeNo("#hud");
    await page.getByRole("button", { name: "Screen" }).click();
    await see("#hud", "00:05");
  });

  await t.test("lines and the scoreboard clear", async () => {
    await send(url, [{ op: "event", name: "clear", at: 90_000 }]);
    await seeNo("#hud");
    await seeNo("#scoreboard");
  });

  assert.deepEqual(mishaps, []);
});
