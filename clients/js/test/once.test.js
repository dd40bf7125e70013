// Each command runs once and each event comes once, by the count of the server itself.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { connect, start } from "bardo-client";
import { askStored, eventually, folder, Server, trackedBardo, watched } from "./support.js";

const PLAYERS = Array.from({ length: 100 }, (_, at) => `player-${at}`);
const COIN = { op: "give", player: "ada", item: "coin", quantity: 1 };
const events = (lines) => lines.filter((line) => line.event);
const joinAll = (bardo) => Promise.all(PLAYERS.map((player) => bardo.send({ op: "join", player })));

/** Each gives an item of its own, so a loss cannot hide a double. */
const giveAll = (bardo, round) =>
  PLAYERS.map((player) => bardo.send({ ...COIN, player, item: `${player}/${round}` }));

function assertEachOnce(stored, heard) {
  const given = Object.values(stored.at(-1).items).map((account) => account.given);
  assert.deepEqual(given, Array(1000).fill(1));
  assert.deepEqual(heard.event, events(stored));
  assert.deepEqual(heard.resync, [{ reason: "start", players: [], graves: [] }]);
  assert.deepEqual(heard.warning, []);
}

test("1,000 commands run once through 10 kills of a server", async (t) => {
  const server = await Server.start(t, folder(t), "--db world.db");
  const heard = await watched(t, connect({ url: server.url }));
  await joinAll(heard.bardo);
  for (let round = 0; round < 10; round++) {
    // Every other kill is sure to come between a commit and its reply.
    server.isMuted = round % 2 === 0;
    const replies = giveAll(heard.bardo, round);
    const isStored = async () => (await server.ask({ op: "ledger" })).items[`player-9/${round}`];
    await (server.isMuted ? eventually("a commit", isStored) : replies[0]);
    await server.restart();
    await Promise.all(replies);
    await heard.bardo.send({ op: "tick" });
  }
  assertEachOnce(await server.lines({ op: "ledger" }, "?since=0"), heard);
  assert.ok(heard.down.length >= 10);
});

test("1,000 commands run once through 10 kills of a local bardo", async (t) => {
  const dir = folder(t);
  const { command, kill, isRunning } = trackedBardo(dir);
  const heard = await watched(t, start({ command, db: join(dir, "world.db") }));
  await joinAll(heard.bardo);
  for (let round = 0; round < 10; round++) {
    const replies = giveAll(heard.bardo, round);
    await replies[round];
    kill();
    await eventually("the restart", () => heard.down.length > round && heard.bardo.isUp);
    await Promise.all(replies);
  }
  await heard.bardo.close();
  assert.ok(!isRunning());
  const asked = [{ op: "hello", since: 0 }, { op: "ledger" }];
  assertEachOnce(askStored(dir, "--db world.db", ...asked), heard);
});

test("a new client resumes where one left off, though the mods' start comes first", async (t) => {
  const dir = folder(t, { "mode.lua": 'function start() print("up") end' });
  const options = { mods: [join(dir, "mode.lua")], db: join(dir, "world.db") };
  const first = await watched(t, start(options));
  await first.bardo.send({ op: "join", player: "ada" });
  const resume = first.bardo.cursor;
  await first.bardo.send(COIN);
  await first.bardo.close();

  const second = await watched(t, start({ ...options, resume }));
  await second.bardo.send({ op: "tick" });
  const names = (heard) => heard.event.map((event) => event.event);
  assert.deepEqual(names(first), ["log", "spawned", "items-changed"]);
  assert.deepEqual([names(second), second.resync], [["items-changed", "log"], []]);
});

test("events that are gone give a resync with every page, and so does a new world", async (t) => {
  const dir = folder(t, { "world.toml": 'preset = "rpg"\n[limits]\nevents = 5000' });
  const server = await Server.start(t, dir, "--config world.toml --db world.db");
  const heard = await watched(t, connect({ url: server.url }));
  const whileAway = async (act) => {
    const resyncs = heard.resync.length;
    server.isCutOff = true;
    server.cut();
    await act();
    server.isCutOff = false;
    await eventually("the resync", () => heard.resync.length > resyncs);
    return heard.resync.at(-1);
  };
  const lines = (count, make) =>
    Array.from({ length: count }, (_, at) => make(`p${at}`).map((it) => JSON.stringify(it)))
      .flat()
      .join("\n");
  const die = (player) => [
    { op: "join", player },
    { ...COIN, player, quantity: 9 },
    { op: "death", player },
  ];

  await heard.bardo.send({ op: "tick" });
  const missed = await whileAway(() => server.ask(lines(1200, die)));
  assert.deepEqual(
    [missed.reason, missed.players.length, missed.graves.length],
    ["missed-events", 1200, 1200],
  );

  // In the new world the old `seq` is a valid one, and what follows it must not reach the game.
  const replaced = await whileAway(async () => {
    await server.kill();
    server.flags = "--db other.db";
    await server.run();
    await server.ask(lines(heard.bardo.cursor.seq + 5, (player) => [{ op: "join", player }]));
    heard.event.length = 0;
  });
  assert.deepEqual([replaced.reason, replaced.graves, heard.event], ["new-world", [], []]);
});

test("commands wait out a full disk, and keep their order", async (t) => {
  const server = await Server.start(t, folder(t), "--db world.db");
  const { bardo, event } = await watched(t, connect({ url: server.url }));
  const limitFiles = (size) =>
    execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${size}:`]);
  await bardo.send({ op: "join", player: "ada" });
  limitFiles(1);
  const replies = [bardo.send(COIN), bardo.send({ ...COIN, op: "take" })];
  await eventually("the failure", () => event.some((it) => it.event === "audit"));
  assert.equal(bardo.queued, 2);
  limitFiles("unlimited");
  await Promise.all(replies);
  const { given, taken } = (await server.ask({ op: "ledger" })).items.coin;
  assert.deepEqual([given, taken], [1, 1]);
});

test("a command is not sent again once Bardo may have forgotten its key", async (t) => {
  const dir = folder(t, { "world.toml": "[limits]\nretry_key_ms = 1" });
  const server = await Server.start(t, dir, "--config world.toml");
  const { bardo } = await watched(t, connect({ url: server.url }));
  await bardo.send({ op: "join", player: "ada" });
  server.isMuted = true;
  const reply = bardo.send(COIN);
  const given = async () => (await server.ask({ op: "ledger" })).items.coin?.given;
  await eventually("the commit", given);
  server.cut();
  await assert.rejects(reply, { code: "timeout", mayHaveRun: true });
  await bardo.send({ op: "tick" });
  assert.equal(await given(), 1);
});

test("a player is sent once, through a kill and a wait in transit", async (t) => {
  const server = await Server.start(t, folder(t), "--data data");
  const arenaUrl = () => `http://127.0.0.1:${server.port}/v1/worlds/arena`;
  const door = (verb) => fetch(`${arenaUrl()}/${verb}`, { method: "POST" });
  assert.ok((await fetch(arenaUrl(), { method: "PUT", body: "seed = 1" })).ok);
  const { bardo } = await watched(t, connect({ url: server.url }));
  const { bardo: arena } = await watched(t, connect({ url: server.url, world: "arena" }));
  await Promise.all([bardo.send({ op: "join", player: "ada" }), bardo.send(COIN)]);
  assert.ok((await door("close")).ok);
  const journey = { op: "send-player", player: "ada", to: "arena", key: "trip" };
  const sent = bardo.send(journey);
  await assert.rejects(bardo.send({ op: "join", player: "ada" }), { code: "in-transit" });
  // By then the client has had that answer too.
  assert.equal((await server.ask(journey)).error, "in-transit");
  await server.restart();
  await door("open");
  assert.equal((await sent).to, "arena");
  const { inventory } = await arena.send({ op: "player", player: "ada" });
  assert.deepEqual(inventory, [{ item: "coin", quantity: 1 }]);
});
