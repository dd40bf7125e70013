// Getting a link, and what the game is told when it cannot have one.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect, start } from "bardo-client";
import { eventually, folder, Server, watched } from "./support.js";

const TOKEN = "the-games-own-token";
const JOIN = { op: "join", player: "ada" };

test("a token and a certificate are checked, and no error shows the token", async (t) => {
  const dir = folder(t, { token: TOKEN });
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bardo " +
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem";
  execFileSync("openssl", request.split(" "), { cwd: dir, stdio: "pipe" });
  const flags = "--token-file token --tls-cert cert.pem --tls-key key.pem";
  const url = (await Server.start(t, dir, flags)).url.replace("http", "https");
  const good = { url, token: `${TOKEN}\r\n`, tls: { ca: readFileSync(join(dir, "cert.pem")) } };

  const { bardo } = await watched(t, connect(good));
  assert.equal((await bardo.send(JOIN)).life, 1);
  for (const [change, expected] of [
    [{ tls: undefined }, /^untrusted/],
    [{ token: `${TOKEN}-not` }, /^unauthorized/],
    [{ token: `${TOKEN}\nx` }, /one line of ASCII/],
    [{ world: "mian" }, /^unknown-world/],
    [{ url: url.replace("//", `//game:${TOKEN}@`) }, /a token goes in `token`/],
    [{ url: "127.0.0.1:7450" }, /`url` is a server's/],
  ]) {
    const error = await connect({ ...good, ...change }).then(assert.fail, (error) => error);
    assert.match(error.message, expected);
    assert.doesNotMatch(error.stack, new RegExp(TOKEN));
  }
});

test("addresses are tried in turn, and a silent link is given up", async (t) => {
  const dir = folder(t);
  const [first, second] = [
    await Server.start(t, dir, "--seed 1"),
    await Server.start(t, dir, "--seed 2"),
  ];
  first.isCutOff = true;
  await assert.rejects(connect({ url: first.url, connectTimeoutMs: 200 }), { code: "unreachable" });

  const heard = await watched(t, connect({ url: [first.url, second.url], silenceMs: 1500 }));
  assert.equal(heard.bardo.hello.world, (await second.ask({ op: "hello" })).world);
  [first.isCutOff, second.isMuted] = [false, true];
  await heard.bardo.send(JOIN);
  assert.equal(heard.bardo.hello.world, (await first.ask({ op: "hello" })).world);
  assert.match(heard.down[0].message, /was silent/);
});

test("a local bardo that cannot start says why", async (t) => {
  const dir = folder(t, { "world.toml": "[respawn]\ndelay = 1" });
  const missing = start({ command: join(dir, "none") });
  await assert.rejects(missing, { code: "start-failed", message: /install Bardo/ });
  const mistyped = start({ config: join(dir, "world.toml"), log() {} });
  await assert.rejects(mistyped, { code: "exited", message: /delay_ms/ });
});

test("a local bardo waits for the last one to let go of the database", async (t) => {
  const db = join(folder(t), "world.db");
  const { bardo: last } = await watched(t, start({ db }));
  await last.send(JOIN);
  const next = await watched(t, start({ db, log: () => last.close() }));
  assert.equal((await next.bardo.send({ op: "player", player: "ada" })).life, 1);
});

test("each command that does not run is told so, and why", async (t) => {
  const server = await Server.start(t, folder(t), "--seed 1");
  const { bardo, down } = await watched(t, connect({ url: server.url, maxQueued: 2 }));
  const { bardo: hasty } = await watched(t, connect({ url: server.url, timeoutMs: 1 }));
  const refused = (reply, code) => assert.rejects(reply, { code, mayHaveRun: false });

  await refused(bardo.send({ op: "leave", player: "nobody" }), "unknown-player");
  await refused(bardo.send({ op: "jion" }), "invalid-command");
  await refused(bardo.send({ ...JOIN, name: "é".repeat(3 << 20) }), "over-limit");
  assert.equal((await bardo.send({ ...JOIN, id: "mine", key: "k" })).reply, "mine");
  await refused(bardo.send({ op: "leave", player: "ada", key: "k" }), "key-reused");
  assert.ok((await bardo.send({ op: "death", player: "ada", position: [NaN, 0, 0] })).committed);

  server.isMuted = true;
  const sent = assert.rejects(bardo.send(JOIN), { code: "closed", mayHaveRun: true });
  await server.kill();
  await eventually("both links to end", () => down.length && !hasty.isUp);
  const unsent = refused(bardo.send(JOIN), "closed");
  await refused(bardo.send(JOIN), "queue-full");
  await refused(hasty.send(JOIN), "timeout");
  await Promise.all([bardo.close(0), sent, unsent]);
  await refused(bardo.send(JOIN), "closed");
});
