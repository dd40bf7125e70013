import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  fitsItsWidth,
  HTML,
  makeFolder,
  openPage,
  PHONE,
  PROGRAM,
  send,
  startProcess,
} from "./harness.js";
import { startPostgres } from "./postgres.js";

const token = "the-games-own-token";
const headers = { authorization: `Bearer ${token}` };

test("the console shows the nodes, and who owns each world", async (t) => {
  const database = startPostgres(t);
  const names = ["arena", "lobby", "mines", "vault"];
  const worlds = makeFolder(t, Object.fromEntries(names.map((name) => [`${name}.toml`, ""])));
  const env = { BARDO_TOKEN: token };
  const args = ["serve", "--listen", "0", "--store", database.url, "--worlds", worlds];
  const startNode = (/** @type {string} */ name) =>
    startProcess(t, [...args, "--node-name", name], env);
  const [first, second] = [await startNode("first"), await startNode(HTML)];
  const { page, mishaps, see } = await openPage(t, first.url);
  const signIn = async (/** @type {string} */ text) => {
    await page.locator("#token").fill(text);
    await page.getByRole("button", { name: "Watch" }).click();
  };
  const rows = (/** @type {string} */ list, /** @type {string} */ hasText) =>
    page.locator(`${list} li`, { hasText });
  await signIn(token);

  await t.test("each node has its share, and a name is text", async () => {
    await page.getByRole("link", { name: "Nodes" }).click();
    await rows("#node-list", "2 worlds").nth(1).waitFor();
    await rows("#node-list", "first").getByText("serves this page").waitFor();
    await rows("#node-list", HTML).getByText(second.url).waitFor();
    await rows("#world-list", HTML).nth(1).getByText("ok").waitFor();
    const { nodes } = await (await fetch(`${second.url}/v1/nodes`, { headers })).json();
    for (const node of nodes)
      for (const world of node.worlds)
        await rows("#world-list", world).getByText(node.name).waitFor();
  });

  await t.test("a world of the other node opens here", async () => {
    const link = rows("#world-list", HTML).first().getByRole("link");
    const world = (await link.textContent()) ?? "";
    await send(second.url, [{ op: "join", player: "ada" }], { world, token });
    await link.click();
    await see("#alive", /^1$/);
    await page.getByRole("link", { name: "Nodes" }).click();
  });

  await t.test("it fits a phone", async () => {
    const desk = page.viewportSize() ?? PHONE.viewport;
    await page.setViewportSize(PHONE.viewport);
    await rows("#world-list", HTML).first().waitFor();
    assert.ok(await fitsItsWidth(page));
    await page.setViewportSize(desk);
  });

  await t.test("a node that stops goes, and a closed world has no owner", async () => {
    second.child.kill("SIGTERM");
    await rows("#node-list", "first").getByText("4 worlds").waitFor();
    await rows("#node-list", HTML).waitFor({ state: "detached" });
    await fetch(`${first.url}/v1/worlds/vault/close`, { method: "POST", headers });
    await rows("#world-list", "vault").filter({ hasText: "closed" }).getByText("no node").waitFor();
  });

  await t.test("a world's token shows its world, and no node", async () => {
    await page.locator("#rights").click();
    await signIn(execFileSync(PROGRAM, ["token", "mines"], { env, encoding: "utf8" }));
    await see("#node-list", "a world's token is not enough");
    assert.deepEqual(await page.locator("#world-list h3").allTextContents(), ["mines"]);
    assert.deepEqual(await page.locator("#worlds option").allTextContents(), ["mines"]);
  });

  await t.test("the page outlasts the database", async () => {
    database.stop();
    await see("#world-list", "storage-failed");
  });
  assert.deepEqual(mishaps, []);
});
