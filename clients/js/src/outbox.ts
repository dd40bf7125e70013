// The commands that have no final reply yet. Each is sent again under its key until it has one.

import { randomUUID } from "node:crypto";
import { BardoError } from "./error.js";
import { stringify } from "./json.js";
import type { Command } from "./protocol.js";

export type ReplyLine = { reply: unknown } & (
  | { ok: true }
  | { ok: false; error: string; message: string }
);

export const MAX_LINE_BYTES = 1 << 20;
const MAX_QUEUED_BYTES = 64 << 20;
/** Bardo reads no more of a link that has this many commands unanswered. */
const WINDOW = 256;
const RETRY_MS = 250;

/** Running these twice does no harm, and a key would cost a write to the disk. */
const NEEDS_NO_KEY = new Set<string>(["move", "tick", "carrying", "orders", "saved"]);

interface Entry {
  op: string;
  line: string;
  bytes: number;
  isKeyed: boolean;
  state: "waiting" | "sent" | "resting";
  firstSentAt?: number;
  timer: NodeJS.Timeout;
  resolve(reply: object): void;
  reject(error: BardoError): void;
}

export class Outbox {
  /** Why commands wait, for the message of one that is given up. */
  trouble = "";
  #entries = new Map<unknown, Entry>();
  #bytes = 0;
  #nextId = 1;
  #keyPrefix = randomUUID();
  #link?: { write: (line: string) => void; keyLifeMs: number };
  #pause?: NodeJS.Timeout;
  #onEmpty = () => {};

  constructor(
    readonly maxQueued: number,
    readonly timeoutMs: number,
  ) {}

  get size(): number {
    return this.#entries.size;
  }

  add(command: Command): Promise<object> {
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      const ownKey = NEEDS_NO_KEY.has(command.op) ? undefined : `${this.#keyPrefix}:${id}`;
      const key = command.key ?? ownKey;
      const line = stringify({ ...command, id, key });
      const bytes = Buffer.byteLength(line);
      if (bytes > MAX_LINE_BYTES) {
        const why = `the \`${command.op}\` has ${bytes} bytes, over ${MAX_LINE_BYTES}; send less`;
        throw new BardoError("over-limit", why);
      }
      if (this.size >= this.maxQueued || this.#bytes + bytes > MAX_QUEUED_BYTES) {
        const why = `${this.size} commands of ${this.#bytes} bytes wait; await some first`;
        throw new BardoError("queue-full", why + this.#because());
      }
      const giveUp = () => this.#giveUp(id, "timeout", `no reply in ${this.timeoutMs} ms`);
      this.#bytes += bytes;
      this.#entries.set(id, {
        op: command.op,
        line,
        bytes,
        isKeyed: key !== undefined,
        state: "waiting",
        timer: setTimeout(giveUp, this.timeoutMs),
        resolve: (reply) => resolve(Object.assign(reply, { reply: command.id ?? null })),
        reject,
      });
      this.#flush();
    });
  }

  link(write: (line: string) => void, keyLifeMs: number): void {
    this.#link = { write, keyLifeMs };
    this.#flush();
    this.trouble = "";
  }

  unlink(why: string): void {
    this.#link = undefined;
    this.trouble = why;
    for (const entry of this.#entries.values()) entry.state = "waiting";
  }

  answer(reply: ReplyLine): void {
    const entry = this.#entries.get(reply.reply);
    // Its sender has been told that it may have run.
    if (!entry) return;
    if (reply.ok) {
      this.trouble = "";
      this.#remove(reply.reply)?.resolve(reply);
    } else if (reply.error === "busy" || reply.error === "storage-failed") {
      // The whole world is in trouble, so those behind it wait too, and keep their order.
      this.trouble = reply.message;
      entry.state = "waiting";
      this.#pause ??= setTimeout(() => {
        this.#pause = undefined;
        this.#flush();
      }, RETRY_MS).unref();
    } else if (reply.error === "in-transit" && entry.op === "send-player") {
      // Not for a `join`, which would make a new player here once the real one had arrived there.
      this.trouble = reply.message;
      entry.state = "resting";
      setTimeout(() => {
        if (entry.state === "resting") entry.state = "waiting";
        this.#flush();
      }, RETRY_MS).unref();
    } else {
      this.#remove(reply.reply)?.reject(new BardoError(reply.error, reply.message));
    }
    this.#flush();
  }

  /** Waits up to `ms` for the last reply. */
  drain(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#onEmpty = () => {
        clearTimeout(timer);
        resolve();
      };
      if (!this.size) this.#onEmpty();
    });
  }

  abandon(): void {
    this.#link = undefined;
    for (const id of this.#entries.keys()) this.#giveUp(id, "closed", "the client was closed");
  }

  #flush(): void {
    if (!this.#link || this.#pause) return;
    const now = performance.now();
    let room = WINDOW;
    for (const [id, entry] of this.#entries) {
      if (entry.state === "waiting") {
        const age = now - (entry.firstSentAt ?? now);
        // Half, since it may wait again on its way.
        if (entry.isKeyed && age > this.#link.keyLifeMs / 2) {
          this.#giveUp(id, "timeout", "Bardo may forget its key, so it is not sent again");
          continue;
        }
        entry.state = "sent";
        entry.firstSentAt ??= now;
        this.#link.write(entry.line);
      }
      if (entry.state === "sent" && --room === 0) break;
    }
  }

  #giveUp(id: unknown, code: string, why: string): void {
    const entry = this.#remove(id);
    const mayHaveRun = entry?.firstSentAt !== undefined;
    const fate = mayHaveRun ? "may have run" : "was never sent";
    entry?.reject(
      new BardoError(code, `${why}; the command ${fate}${this.#because()}`, mayHaveRun),
    );
    if (code === "timeout") queueMicrotask(() => this.#flush());
  }

  #because(): string {
    return this.trouble && ` (${this.trouble})`;
  }

  #remove(id: unknown): Entry | undefined {
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    this.#bytes -= entry?.bytes ?? 0;
    clearTimeout(entry?.timer);
    if (!this.size) this.#onEmpty();
    return entry;
  }
}
