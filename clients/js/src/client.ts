import { EventEmitter } from "node:events";
import { setTimeout as sleep, setImmediate as tick } from "node:timers/promises";
import { BardoError } from "./error.js";
import { type Cursor, Greeting, type Resync } from "./greeting.js";
import { parseLine } from "./json.js";
import type { Dial, Link } from "./link.js";
import { Outbox, type ReplyLine } from "./outbox.js";
import type { Command, Event, HelloAnswer, Replies } from "./protocol.js";

export interface ClientOptions {
  /** What the game does, as `hello` takes it, such as `kill` and `hits`. */
  can?: string[];
  /** An earlier client's `cursor`, to go on from there. */
  resume?: Cursor;
  /** How long a command may wait for its reply. By default 300,000. */
  timeoutMs?: number;
  /** How many commands may wait. By default 10,000. */
  maxQueued?: number;
}

/** Each event of the protocol under its name, and what the client itself tells. */
export type Listeners = { [E in Event as E["event"]]: [event: E] } & {
  /** Every event, even one that this client has no type for. */
  event: [event: Event];
  resync: [state: Resync];
  /** The link is lost, or is down for a new reason. With no listener, it is a warning. */
  down: [why: BardoError];
  up: [hello: HelloAnswer];
  /** With no listener, it goes to `process.emitWarning`. */
  warning: [error: Error];
};

/** Before the first link, any other failure is taken for a mistake in the options. */
const MAY_PASS = ["unreachable", "busy", "storage-failed"];
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [50, 2000];
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** @internal */
export function timerMs(name: string, ms: number): number {
  if (ms >= 0 && ms <= MAX_TIMER_MS) return ms;
  throw new RangeError(`\`${name}\` is ${ms}; give a number from 0 to ${MAX_TIMER_MS}`);
}

/** A game's link to one world. Get one from `start` or `connect`. */
export class Bardo extends EventEmitter<Listeners> {
  #outbox: Outbox;
  #hello!: HelloAnswer;
  #cursor?: Cursor;
  #link?: Link;
  #isUp = false;
  #stop = new AbortController();
  #running?: Promise<void>;
  #closing?: Promise<void>;

  private constructor({ resume, maxQueued = 10_000, timeoutMs = 300_000 }: ClientOptions) {
    super();
    this.#cursor = resume && { ...resume };
    this.#outbox = new Outbox(maxQueued, timerMs("timeoutMs", timeoutMs));
  }

  /** @internal */
  static async open(dial: Dial, options: ClientOptions, patienceMs?: number): Promise<Bardo> {
    const bardo = new Bardo(options);
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        const why = () => `no link in ${patienceMs} ms (${bardo.#outbox.trouble || "no answer"})`;
        if (patienceMs !== undefined) {
          timer = setTimeout(() => reject(new BardoError("unreachable", why())), patienceMs);
        }
        bardo.#running = bardo.#keepLinked(dial, options.can, resolve).catch(reject);
      });
      return bardo;
    } catch (error) {
      await bardo.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The latest reply to `hello`: the world's id, its rules and its limits. */
  get hello(): HelloAnswer {
    return this.#hello;
  }

  get cursor(): Cursor | undefined {
    return this.#cursor && { ...this.#cursor };
  }

  get isUp(): boolean {
    return this.#isUp;
  }

  /** How many commands have no reply yet. */
  get queued(): number {
    return this.#outbox.size;
  }

  /** Queues a command at once, and runs it once. A refusal rejects with a `BardoError`. */
  send<Op extends Command["op"]>(command: Extract<Command, { op: Op }> & { op: Op }) {
    type Reply = Promise<Replies[Op]>;
    const { aborted, reason } = this.#stop.signal;
    return (aborted ? Promise.reject(reason) : this.#outbox.add(command)) as Reply;
  }

  /** Waits up to `waitMs` for the replies that are due, then ends the link, or stops the program. */
  close(waitMs = 10_000): Promise<void> {
    this.#closing ??= this.#outbox.drain(timerMs("waitMs", waitMs)).then(async () => {
      this.#stop.abort(
        new BardoError("closed", "the client was closed; the command was never sent"),
      );
      this.#isUp = false;
      this.#outbox.abandon();
      this.#link?.close();
      await this.#running;
    });
    return this.#closing;
  }

  /** @internal */
  warn(error: Error): void {
    if (!this.#tell("warning", error)) process.emitWarning(error);
  }

  async #keepLinked(dial: Dial, can: string[] | undefined, onReady: () => void): Promise<void> {
    const { signal } = this.#stop;
    let [retryMs, told] = [FIRST_RETRY_MS, ""];
    while (!signal.aborted) {
      let greeting: Greeting | undefined = new Greeting();
      let why: BardoError;
      try {
        const link = dial((line) => this.#read(line, greeting));
        this.#link = link;
        const [hello, resync] = await greeting.run(link, this.#cursor, can);
        this.#hello = hello;
        onReady();
        // Whoever awaits the client adds their listeners now.
        await tick();
        const missed = greeting.events();
        [greeting, retryMs, told] = [undefined, FIRST_RETRY_MS, ""];
        if (!signal.aborted) this.#goOn(link, resync, missed);
        why = await link.ended;
      } catch (error) {
        this.#link?.close();
        await this.#link?.ended;
        why = error instanceof BardoError ? error : new BardoError("start-failed", `${error}`);
      }
      [this.#link, this.#isUp] = [undefined, false];
      this.#outbox.unlink(why.message);
      if (signal.aborted) return;
      if (!this.#hello && !MAY_PASS.includes(why.code)) throw why;
      if (this.#hello && why.code !== told && !this.#tell("down", why)) this.warn(why);
      told = why.code;
      // Spread out, so that the games of a node that died do not all come back at once.
      await sleep(retryMs * (0.5 + Math.random() / 2), null, { signal }).catch(() => {});
      retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
    }
  }

  #goOn(link: Link, resync: Resync | undefined, missed: Event[]): void {
    const { world, seq, limits } = this.#hello;
    this.#isUp = true;
    this.#tell("up", this.#hello);
    if (resync) {
      this.#cursor = { world, seq };
      this.#tell("resync", resync);
    }
    for (const event of missed) this.#deliver(event);
    this.#outbox.link(link.write, limits.retry_key_ms ?? 0);
  }

  #read(line: string, greeting?: Greeting): void {
    if (this.#stop.signal.aborted) return;
    let message: Event | ReplyLine;
    try {
      message = parseLine(line) as Event | ReplyLine;
    } catch (cause) {
      this.warn(new Error("a line is not of Bardo's protocol; is it Bardo that runs?", { cause }));
      return;
    }
    if (greeting) greeting.hear(message);
    else if ("event" in message) this.#deliver(message);
    else if (message.reply !== null) this.#outbox.answer(message);
    else if (!message.ok) this.warn(new BardoError(message.error, message.message));
  }

  #deliver(event: Event): void {
    if (this.#cursor) this.#cursor.seq = Math.max(this.#cursor.seq, event.seq);
    this.#tell("event", event);
    this.#tell(event.event, event);
  }

  /** As `emit`, but a listener that throws costs no other listener its turn. */
  #tell(name: keyof Listeners, value: unknown): boolean {
    const listeners = (this as EventEmitter).rawListeners(name);
    for (const listener of listeners) {
      try {
        listener.call(this, value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
    return listeners.length > 0;
  }
}
