// Makes docs/player.png: `node tests/browser/screenshot-player.js [FILE [phone]]`.

import { join } from "node:path";
import { makeFolder, openPage, PHONE, REPO, send, startBardo } from "./harness.js";

const [GAME, ADMIN] = ["the-games-own-token", "the-admins-own-token"];
const SCRIPT = "function player_death(victim) victim:set_respawn{ delay_ms = 8000 } end";
const CONFIG = 'preset = "rpg"\nitems = { sword = { value = 90 }, diamond = { value = 40 } }';

const player = "steam:76561";
const give = (/** @type {Record<string, number>} */ units) =>
  Object.entries(units).map(([item, quantity]) => ({ op: "give", player, item, quantity }));
const STORY = [
  { op: "join", player, name: "Ada" },
  { op: "join", player: "steam:80214", name: "Wren" },
  ...give({ sword: 1, diamond: 6, torch: 12 }),
  { op: "death", player, killer: "steam:80214", weapon: "axe", position: [4, 0, 3], at: 60_000 },
  { op: "loot", player, grave: "gravestone_1", item: "diamond", at: 130_000 },
  { op: "move", player: "steam:80214", position: [1, 0, 1], at: 1_300_000 },
  { op: "loot", player: "steam:80214", grave: "gravestone_1" },
  ...give({ diamond: 8, bread: 5 }),
  { op: "death", player, killed_by: "the void", position: [912, -48, 77], at: 2_500_000 },
  { op: "tick", at: 2_800_000 },
];

/** @type {(() => unknown)[]} */
const cleanUps = [];
/** @type {import("./harness.js").Scope} */
const scope = { after: (cleanUp) => cleanUps.unshift(cleanUp) };

try {
  const folder = makeFolder(scope, { "survival.lua": SCRIPT, "c.toml": CONFIG });
  const args = ["serve", join(folder, "survival.lua"), "--config", join(folder, "c.toml")];
  const tokens = { BARDO_TOKEN: GAME, BARDO_ADMIN_TOKEN: ADMIN };
  const url = await startBardo(scope, [...args, "--clock", "manual"], tokens);
  await send(url, STORY, { token: GAME });
  const laptop = { viewport: { width: 1200, height: 700 }, deviceScaleFactor: 1.5 };
  const screen = process.argv[3] === "phone" ? PHONE : laptop;
  const { page, see } = await openPage(scope, `${url}/#main/player/${player}`, screen);
  await page.getByLabel("Token").fill(ADMIN);
  await page.keyboard.press("Enter");
  await see("#history", "the void");
  const path = process.argv[2] ?? join(REPO, "docs/player.png");
  await page.screenshot({ path, fullPage: true });
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
