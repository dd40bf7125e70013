import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, ItemOrders, start } from "bardo-client";
import { Bag } from "./bag.js";
import { askStored, atEnd, eventually, folder, Server, watched } from "./support.js";

const CONFIG = 'preset = "rpg"\ninventories = "game"\n[respawn]\ncooldown_ms = 0';
const FLAGS = "--config world.toml --db world.db";
const ROUNDS = Number(process.env.BARDO_KILL_ROUNDS ?? 1);
const GIVE = { op: "give", player: "ada", item: "diamond", quantity: 5 };

for (const isLocal of [false, true]) {
  test(`100 diamonds outlive kills of the game ${isLocal ? "with its own bardo" : "and of the server"}`, async (t) => {
    const bags = { ada: { diamonds: 20 }, bob: { diamonds: 20 }, cy: { diamonds: 20 } };
    const save = JSON.stringify({ chest: 40, bags });
    const dir = folder(t, { "world.toml": CONFIG, "save.json": save });
    const server = isLocal ? undefined : await Server.start(t, dir, FLAGS);
    const ask = (...commands) =>
      server?.lines(commands.map((it) => JSON.stringify(it)).join("\n")) ??
      askStored(dir, FLAGS, ...commands);
    const play = async (moment) => {
      const args = [`${import.meta.dirname}/game.js`, server?.url ?? "local", moment];
      const game = spawn(process.execPath, args, {
        cwd: dir,
        stdio: ["ignore", "pipe", "inherit"],
      });
      atEnd(t, () => game.kill("SIGKILL"));
      const exited = once(game, "exit");
      await Promise.race([once(game.stdout, "data"), exited]);
      if (moment === "in-play") await server?.restart();
      assert.deepEqual(await exited, moment === "never" ? [0, null] : [null, "SIGKILL"]);
    };

    for (let round = 0; round < ROUNDS; round++) {
      for (const moment of ["before-save", "in-play", "after-save", "never"]) await play(moment);
      const { graves } = (await ask({ op: "graves" })).at(-1);
      assert.ok(graves.every((grave) => !grave.pending));
      const opened = await ask(
        { op: "tick" },
        ...graves.map(({ grave }) => ({ op: "grave", grave })),
      );
      const { chest, bags } = JSON.parse(readFileSync(join(dir, "save.json")));
      const amounts = [
        ...opened.flatMap((line) => line.items ?? []).map((stack) => stack.quantity),
        ...Object.values(bags).map((bag) => bag.diamonds),
      ];
      const total = amounts.reduce((sum, amount) => sum + amount, chest);
      assert.equal(total, 100);
    }
    const causes = (await ask({ op: "hello", since: 0 })).map((line) => line.cause);
    assert.ok(causes.includes("death") && causes.includes("loot"));
  });
}

async function attached(t, bag, options = { save() {} }) {
  const server = await Server.start(t, folder(t, { "world.toml": CONFIG }), FLAGS);
  const heard = await watched(t, connect({ url: server.url }));
  const orders = new ItemOrders(heard.bardo, options);
  await heard.bardo.send({ op: "join", player: "ada" });
  await orders.attach("ada", bag);
  // Bardo holds what an order adds until that is settled, and then what was short.
  const held = async () => (await server.ask({ op: "ledger" })).items.diamond?.held;
  return { ...heard, server, orders, held };
}

test("nothing is confirmed or applied during a save, nor confirmed after one that failed", async (t) => {
  const [bag, saves] = [new Bag(), []];
  const save = () => new Promise((resolve, reject) => saves.push({ resolve, reject }));
  const { bardo, held, warning } = await attached(t, bag, { save });
  await bardo.send(GIVE);
  await eventually("a save", () => saves.length === 1);
  await bardo.send(GIVE);
  assert.deepEqual([bag.diamonds, await held()], [5, 10]);

  saves[0].reject(new Error("the disk is full"));
  await eventually("another save", () => saves.length === 2);
  assert.deepEqual([bag.diamonds, await held()], [10, 10]);
  assert.match(warning[0].message, /the disk is full/);
  saves[1].resolve();
  await eventually("the confirmation", async () => (await held()) === 0);
});

test("a player gets at their return what came while they were away", async (t) => {
  let stored;
  const save = (bags) => {
    stored = JSON.stringify(bags.get("ada"));
  };
  const { bardo, orders, held } = await attached(t, new Bag(), { save, saveDelayMs: 600_000 });
  await bardo.send(GIVE);
  await assert.rejects(orders.attach("ada", new Bag()), /await `detach`/);
  await orders.detach("ada");
  await bardo.send(GIVE);
  assert.equal(await held(), 5);
  const bag = new Bag(JSON.parse(stored));
  await orders.attach("ada", bag);
  assert.equal(bag.diamonds, 10);
});

test("shorts name their data exactly, even past one line and past 2^53", async (t) => {
  const bag = new Bag({ room: 0 });
  const { bardo, server, orders, warning } = await attached(t, bag, {
    save() {},
    saveDelayMs: 600_000,
  });
  const data = `{"id": 9223372036854775807, "__proto__": "${"é".repeat(15_000)}"}`;
  const give = `{"op": "give", "player": "ada", "item": "diamond", "quantity": 1, "data": ${data}}`;
  await server.ask(Array(40).fill(give).join("\n"));
  await bardo.send({ op: "tick" });
  await orders.detach("ada");
  await orders.attach("ada", bag);
  await orders.save();
  await eventually("the shorts to be forgotten", () => bag.receipt.length < 100 || warning.length);
  assert.deepEqual(warning, []);
  assert.equal((await server.ask({ op: "ledger" })).items.diamond.held, 40);
});

test("orders go on in a world that has replaced the old one", async (t) => {
  const bag = new Bag();
  const { bardo, server, held, warning } = await attached(t, bag);
  await Promise.all([bardo.send(GIVE), bardo.send(GIVE)]);
  server.flags = "--config world.toml --db other.db";
  server.isCutOff = true;
  await server.restart();
  await server.ask({ op: "join", player: "ada" });
  assert.equal((await server.ask(GIVE)).order, 1);
  server.isCutOff = false;
  await eventually("the confirmation", async () => (await held()) === 0);
  assert.equal(bag.diamonds, 15);
  assert.match(warning[0].message, /restored/);
});

test("a game's mistakes are named, and double nothing", async (t) => {
  const bag = new Bag();
  const { bardo, orders, held, warning } = await attached(t, bag);
  await assert.rejects(orders.attach("bob", new Bag({ receipt: undefined })), /has no `receipt`/);
  await assert.rejects(orders.attach("bob", new Bag({ receipt: '{"form' })), /is damaged/);
  await assert.rejects(orders.death({ player: "bob" }), /is not attached/);
  const { bardo: arena } = await watched(t, start());
  assert.throws(() => new ItemOrders(arena, { save() {} }), /inventories = "game"/);

  for (const add of [() => {}, () => assert.fail("no such item")]) {
    bag.add = add;
    await bardo.send(GIVE);
    await orders.save();
  }
  await bardo.send({ op: "tick" });
  assert.equal(await held(), 5);
  assert.match(warning.join("\n"), /`add` returned undefined.*\n.*`add` threw.*no such item/);
});
