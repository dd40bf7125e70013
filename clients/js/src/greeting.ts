// The start of each link: `hello`, the events that were missed, and the state afresh if they are gone.

import { BardoError } from "./error.js";
import type { Link } from "./link.js";
import type { ReplyLine } from "./outbox.js";
import type { Command, Event, GraveInfo, HelloAnswer, PlayerInfo, Replies } from "./protocol.js";

const PROTOCOL = 1;

/** The last event that was handed to the game. */
export interface Cursor {
  world: string;
  seq: number;
}

/** The world as it is, in place of events that the game did not get. */
export interface Resync {
  reason: "start" | "new-world" | "missed-events";
  /** Those who are online. */
  players: PlayerInfo[];
  graves: GraveInfo[];
}

export class Greeting {
  // Until `hello` is answered, nobody knows which world these are of. And on standard output, those
  // of the mods' start come before the repeat, and again in it.
  #held = new Map<number, Event>();
  #deliverAfter = 0;
  #onReply?: (reply: ReplyLine) => void;

  hear(message: Event | ReplyLine): void {
    if ("event" in message) this.#held.set(message.seq, message);
    else this.#onReply?.(message);
  }

  async run(link: Link, cursor?: Cursor, can?: string[]): Promise<[HelloAnswer, Resync?]> {
    const hello = await this.#ask(link, { op: "hello", since: cursor?.seq, can });
    if (hello.protocol !== PROTOCOL) {
      const why = `Bardo speaks protocol ${hello.protocol}, not ${PROTOCOL}; update this client`;
      throw new BardoError("invalid-request", why);
    }
    if (cursor?.world === hello.world && !hello.resync) {
      this.#deliverAfter = cursor.seq;
      return [hello];
    }
    this.#deliverAfter = cursor ? hello.seq : 0;
    const gap = cursor?.world === hello.world ? "missed-events" : "new-world";
    const resync: Resync = { reason: cursor ? gap : "start", players: [], graves: [] };
    for (let after: number | null | undefined; after !== null; ) {
      const page: Replies["players"] = await this.#ask(link, {
        op: "players",
        online: true,
        after,
      });
      resync.players.push(...page.players);
      after = page.next;
    }
    for (let after: number | null | undefined; after !== null; ) {
      const page: Replies["graves"] = await this.#ask(link, { op: "graves", after });
      resync.graves.push(...page.graves);
      after = page.next;
    }
    return [hello, resync];
  }

  /** Those that the game has yet to get, in order. */
  events(): Event[] {
    const fresh = [...this.#held.values()].filter((event) => event.seq > this.#deliverAfter);
    return fresh.sort((a, b) => a.seq - b.seq);
  }

  #ask<C extends Command>(link: Link, command: C): Promise<Replies[C["op"]]> {
    return new Promise((resolve, reject) => {
      void link.ended.then(reject);
      this.#onReply = (reply) => {
        if (reply.ok) resolve(reply as Replies[C["op"]]);
        else reject(new BardoError(reply.error, reply.message));
      };
      link.write(JSON.stringify(command));
    });
  }
}
