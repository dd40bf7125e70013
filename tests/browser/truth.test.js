// Whatever is cut short says so and can be paged, and whatever is old says that it is.

import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import {
  findOnMap,
  fitsItsWidth,
  HTML,
  makeFolder,
  openPage,
  PHONE,
  RED,
  send,
  startBardo,
  startProcess,
} from "./harness.js";

const NAMES = ["W".repeat(64), "玩家の名前", "لاعب طويل الاسم", HTML];

/**
 * Sends a command for each number from `from` up to `to`.
 * @param {string} url
 * @param {number} from
 * @param {number} to
 * @param {(number: number) => object} command
 */
async function sendEach(url, from, to, command) {
  for (let start = from; start < to; start += 5000) {
    const part = Array.from({ length: Math.min(5000, to - start) }, (_, n) => command(start + n));
    assert.equal((await send(url, part)).at(-1).ok, true);
  }
}

test("a crowd is counted, paged and searched", async (t) => {
  const url = await startBardo(t, ["serve", "--preset", "rpg", "--clock", "manual"]);
  await sendEach(url, 0, 5200, (n) => ({ op: "join", player: `gone-${n}` }));
  await send(url, [{ op: "leave-all" }]);
  const arrive = (/** @type {number} */ n) => ({
    op: "join",
    player: `${HTML}${n}`,
    name: `${n} ${NAMES[n % NAMES.length]}`,
    team: "red",
    position: [n % 100, 0, n % 73],
  });
  await sendEach(url, 0, 1500, arrive);
  const { page, mishaps, see } = await openPage(t, url);

  await t.test("1,500 players are counted, and the map says how many it draws", async () => {
    await see("#alive", "1,500");
    await see("#cut", "1,000 of 1,500 players");
  });

  await t.test("over 5,000 offline players hide nobody", async () => {
    await see("#offline", "5,200");
    await findOnMap(page, RED);
  });

  await t.test("all who wait, and their deaths, can be reached", async () => {
    await sendEach(url, 0, 230, (n) => ({ op: "death", player: `${HTML}${n}` }));
    await see("#dead", "230");
    const reached = new Set();
    for (const which of ["1–100", "101–200", "201–230"]) {
      if (reached.size > 0) await page.locator("#waiting-more").getByText("Next").click();
      await see("#waiting-more", `${which} of 230`);
      for (const name of await page.locator("#waiting a").allTextContents()) reached.add(name);
    }
    assert.equal(reached.size, 230);
    assert.equal(await page.locator("#feed li").count(), 100);
    await page.getByText("Show older").click();
    await page.getByText("Show older").click();
    assert.equal(await page.locator("#feed li").count(), 230);
  });

  await t.test("among 100,000 players, the last is found and names stay text", async () => {
    await page.goto("about:blank");
    await sendEach(url, 1500, 94_800, arrive);
    await page.goto(url);
    await see("#alive", "94,570");
    const find = async (/** @type {string} */ text) => {
      await page.getByLabel("Find a player").fill(text);
      await page.keyboard.press("Enter");
    };
    await find("玩家");
    await see("#found", "There are more.");
    await page.getByText("Next page").click();
    await see("#found", /^201 玩家の名前$/);
    assert.equal(await page.locator("#found li").count(), 50);
    await find("94799 <img");
    await page.locator("#found").getByRole("link", { name: "94799" }).click();
    await see("#state", `${HTML}94799`);
    assert.equal(await page.locator("main img, main b").count(), 0);
  });

  assert.deepEqual(mishaps, []);
});

test("a killer with a very long name leaves the row readable", async (t) => {
  const url = await startBardo(t, ["serve", "--clock", "manual"]);
  await send(url, [
    ...["ann", "bob"].map((player) => ({ op: "join", player })),
    { op: "join", player: "k".repeat(256), name: NAMES[0] },
    { op: "death", player: "ann", killer: "k".repeat(256), weapon: "axe" },
    { op: "death", player: "bob", killed_by: NAMES[0], weapon: "saw" },
  ]);
  const { page, mishaps, see } = await openPage(t, url, PHONE);
  await see("#feed", "saw");
  for (const word of ["ann", "bob", "axe", "saw"]) {
    const isWhole = (/** @type {Element} */ words) => {
      const [cell, row] = [words.closest("li > *"), words.closest("li")];
      const right = (/** @type {Element} */ part) => part.getBoundingClientRect().right;
      return cell && row && cell.scrollWidth <= cell.clientWidth && right(cell) <= right(row) + 1;
    };
    assert.ok(await page.locator("#feed").getByText(word).evaluate(isWhole), word);
  }
  assert.ok(await fitsItsWidth(page));
  await page.locator("#feed").getByRole("link", { name: "WWW" }).click();
  await see("#state", "k".repeat(256));
  assert.ok(await fitsItsWidth(page));
  assert.deepEqual(mishaps, []);
});

const NOISY = `function game_event(name)
  if name == "fail" then error("the needle") end
  for n = 1, 20 do print(name .. n) end
end`;

test("a stored world, through chatter, a hang and a restart", async (t) => {
  const folder = makeFolder(t, { "noisy.lua": NOISY });
  const args = ["serve", join(folder, "noisy.lua"), "--db", join(folder, "world.db"), "--listen"];
  const { url, child } = await startProcess(t, [...args, "0"]);
  await send(url, [
    { op: "join", player: "k1", name: "Ann" },
    { op: "death", player: "k1", killed_by: "a cliff" },
    { op: "leave", player: "k1" },
    { op: "event", name: "fail" },
  ]);
  const { page, mishaps, see } = await openPage(t, url);

  await t.test("a fault outlasts the lines after it", async () => {
    await see("#log", "the needle");
    for (let round = 0; round < 4; round++) {
      await sendEach(url, 0, 12, (n) => ({ op: "event", name: `round ${round}.${n}: ` }));
      await see("#log", `round ${round}.11: 20`);
    }
    await see("#log-more", "No longer kept: 760 older lines.");
    assert.equal(await page.locator("#log").getByText("the needle").count(), 1);
    await page.locator("#mods").getByText("noisy").click();
    await see("#faults", "the needle");
    await page.goBack();
  });

  await t.test("a server that hangs is reported before the request gives up", async () => {
    child.kill("SIGSTOP");
    await see("#problem", /stuck or overloaded.\s+What you see is from \d+ s ago/);
    assert.equal(await page.locator("#link").textContent(), "no answer");
    child.kill("SIGCONT");
    await see("#link", "live");
  });

  await t.test("after a restart, the latest deaths and faults are there, marked", async () => {
    child.kill("SIGTERM");
    await once(child, "exit");
    await startProcess(t, [...args, new URL(url).port]);
    for (const opensAfresh of [false, true]) {
      if (opensAfresh) await page.reload();
      await see("#feed", /a cliff→Ann.*before the restart/);
      await see("#log", /before the restart.*the needle/);
      assert.equal(await page.locator("#feed li").count(), 1);
    }
  });

  await t.test("an address that names no world says so, and shows no other", async () => {
    await page.goto(`${url}/#mian`);
    await page.reload();
    await see("#problem", "There is no world named “mian”");
    assert.equal(await page.locator("#panels").isVisible(), false);
    await page.getByLabel("World").selectOption("main");
    await see("#feed", "Ann");
  });

  assert.deepEqual(mishaps, []);
});
