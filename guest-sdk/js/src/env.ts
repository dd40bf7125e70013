// The world around the mod: time, chance, the log and the way out to the game.

import * as env from "bardo:gamemode/env@1.0.0";
import type { Audience, Level, Result, SpawnPoint } from "./types.ts";
import * as wire from "./wire.ts";

/** World time. `Date.now()` is the same. */
export function nowMs(): number {
  return Number(env.nowMs());
}

/** A number in [0, 1) from this mod's own stream of the world's seed. */
export function random(): number {
  return env.random();
}

/** The host's spawn points, in the order of its config. */
export function spawnPoints(): SpawnPoint[] {
  return env
    .spawnPoints()
    .map(({ point, team }) => ({ ...wire.fromSpawn(point), team: team ?? undefined }));
}

/** Writes a line for the operator, as `console` does. */
export function log(level: Level, message: string): void {
  const known = wire.toChoice(level, "a log level", "debug", "info", "warn", "error");
  env.log(known, String(message).toWellFormed());
}

/** Sends the game an `emitted` event. */
export function emit(name: string, data?: unknown, to: Audience = "all"): Result {
  const audience =
    typeof to === "string"
      ? { tag: wire.toChoice(to, "an audience", "all", "server") }
      : { tag: "player", val: wire.toPlayerId(to) };
  return wire.attempt(() => env.emit(wire.toText(name, "a name"), wire.toJson(data), audience));
}
