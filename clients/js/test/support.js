// Real servers, and a relay between them and the client that can lose what passes.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect as connectTcp, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const REPO = resolve(import.meta.dirname, "../../..");
export const BARDO = resolve(process.env.BARDO ?? join(REPO, "target/debug/bardo"));
process.env.BARDO = BARDO;
process.env.BARDO_CACHE_DIR = join(REPO, "target/bardo-cache");
process.env.BARDO_COMPILE_SECONDS = "3600";
delete process.env.BARDO_TOKEN;

export async function eventually(what, holds) {
  const deadline = performance.now() + 180_000;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(10);
  }
}

const cleanUps = new WeakMap();

/** Unlike `t.after`, the last to be added runs first. */
export function atEnd(t, cleanUp) {
  if (!cleanUps.has(t)) {
    cleanUps.set(t, []);
    t.after(async () => {
      for (const next of cleanUps.get(t)) await next();
    });
  }
  cleanUps.get(t).unshift(cleanUp);
}

export function folder(t, files = {}) {
  const path = mkdtempSync(join(tmpdir(), "bardo-client-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  atEnd(t, () => rmSync(path, { recursive: true, maxRetries: 10 }));
  return path;
}

/** Closes the client at the end of the test, and lists what it hears. */
export async function watched(t, opening) {
  const bardo = await opening;
  const heard = { bardo, event: [], resync: [], down: [], warning: [] };
  for (const name of ["event", "resync", "down", "warning"]) {
    bardo.on(name, (value) => heard[name].push(value));
  }
  atEnd(t, () => bardo.close(0));
  return heard;
}

/** A `bardo` command whose latest run can be killed. */
export function trackedBardo(dir) {
  const command = join(dir, "bardo");
  writeFileSync(command, `#!/bin/sh\necho $$ >"$0.pid"\nexec "${BARDO}" "$@"\n`, { mode: 0o755 });
  const signal = (name) => process.kill(Number(readFileSync(`${command}.pid`)), name);
  const isRunning = () => {
    try {
      return signal(0);
    } catch {
      return false;
    }
  };
  return { command, isRunning, kill: () => signal("SIGKILL") };
}

/** What a stopped world's database says, with no client in between. */
export function askStored(dir, flags, ...commands) {
  const input = commands.map((command) => JSON.stringify(command)).join("\n");
  const options = { cwd: dir, input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" };
  return parseLines(execFileSync(BARDO, ["serve", "--stdio", ...flags.split(" ")], options));
}

const parseLines = (text) => text.trim().split("\n").map(JSON.parse);

/** `bardo serve --listen`, behind a relay that keeps its address through restarts. */
export class Server {
  /** While this is set, nothing that the server sends reaches the client. */
  isMuted = false;
  /** While this is set, each new connection is closed. */
  isCutOff = false;
  #sockets = new Set();

  static async start(t, dir, flags) {
    const server = Object.assign(new Server(), { dir, flags });
    const relay = createServer((client) => server.#relay(client)).listen(0, "127.0.0.1");
    await once(relay, "listening");
    server.url = `http://127.0.0.1:${relay.address().port}`;
    atEnd(t, () => {
      relay.close();
      return server.kill();
    });
    await server.run();
    return server;
  }

  async run() {
    const args = ["serve", "--json", "--listen", "0", ...this.flags.split(" ")];
    this.child = spawn(BARDO, args, { cwd: this.dir, stdio: ["ignore", "pipe", "ignore"] });
    this.exited = once(this.child, "exit");
    const { value } = await createInterface(this.child.stdout)[Symbol.asyncIterator]().next();
    if (!value) throw new Error(`bardo ${args.join(" ")} did not start`);
    this.port = Number(JSON.parse(value).listening.split(":")[1]);
  }

  async kill() {
    this.port = undefined;
    this.child.kill("SIGKILL");
    await this.exited;
    this.cut();
  }

  async restart() {
    await this.kill();
    await this.run();
  }

  cut() {
    for (const socket of this.#sockets) socket.destroy();
    this.isMuted = false;
  }

  /** Over plain HTTP, past the relay and the client. The last line is the reply. */
  async lines(command, query = "") {
    const url = `http://127.0.0.1:${this.port}/v1/worlds/main/commands${query}`;
    const body = typeof command === "string" ? command : JSON.stringify(command);
    return parseLines(await (await fetch(url, { method: "POST", body })).text());
  }

  async ask(command) {
    return (await this.lines(command)).at(-1);
  }

  #relay(client) {
    if (this.isCutOff || !this.port) return client.destroy();
    const upstream = connectTcp(this.port, "127.0.0.1");
    client.pipe(upstream);
    upstream.on("data", (bytes) => this.isMuted || client.write(bytes));
    for (const [socket, peer] of [
      [client, upstream],
      [upstream, client],
    ]) {
      this.#sockets.add(socket.setNoDelay());
      socket.on("error", () => {});
      socket.on("close", () => {
        this.#sockets.delete(socket);
        peer.destroySoon();
      });
    }
  }
}
