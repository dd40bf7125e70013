// What a gamemode can say to any game, and hear from it.

import { emit, nowMs } from "./generated/api.ts";
import type { Audience, Command, Result, ScoreRow } from "./types.ts";
import * as wire from "./wire.ts";

function optional(text: unknown, what: string): string | undefined {
  return text === undefined || text === null ? undefined : wire.toText(text, what);
}

function line(id: string, text: string | undefined) {
  return { id: wire.toText(id, "a line's id"), text: optional(text, "the text") };
}

function toRow({ name, score }: ScoreRow): ScoreRow {
  return { name: wire.toText(name, "a row's name"), score: wire.toNumber(score, "a row's score") };
}

/** Text for players, which any game can show. Each function is an `emit`. */
export const show = {
  /** A line in the chat. */
  chat(text: string, to?: Audience): Result {
    return emit("bardo:chat", { text: wire.toText(text, "the text") }, to);
  },
  /** Large text, for a few seconds. */
  announce(text: string, to?: Audience): Result {
    return emit("bardo:announce", { text: wire.toText(text, "the text") }, to);
  },
  /** A line that stays on the screen until the same `id` replaces it. `undefined` clears it. */
  hud(id: string, text: string | undefined, to?: Audience): Result {
    return emit("bardo:hud", line(id, text), to);
  },
  /** A `hud` line with the time left after its text. It clears itself after the delay. */
  countdown(id: string, text: string, delayMs: number, to?: Audience): Result {
    const endsAt = nowMs() + wire.toU32(delayMs, "a countdown's delay");
    return emit("bardo:hud", { ...line(id, text), ends_at: endsAt }, to);
  },
  /** Replaces the scoreboard with these rows, in this order. No rows hides it. */
  scoreboard(title: string | undefined, rows: readonly ScoreRow[], to?: Audience): Result {
    const data = { title: optional(title, "the title"), rows: rows.map(toRow) };
    return emit("bardo:scoreboard", data, to);
  },
};

/** What players type, which a game sends as the event `command`. */
export const commands = {
  /** Takes the arguments of `gameEvent`. `undefined` for another event, or one of another shape. */
  read(event: string, data: unknown): Command | undefined {
    const { name, args, text } = (data ?? {}) as Record<string, unknown>;
    if (event !== "command" || typeof name !== "string") return undefined;
    const given = Array.isArray(args) ? args : [];
    const end = given.findIndex((word) => typeof word !== "string");
    const words = end < 0 ? given : given.slice(0, end);
    return { name, args: words, text: typeof text === "string" ? text : "" };
  },
};
