// The calls that are more than the contract's. generated/api.ts offers them beside its own.

import * as host from "./generated/host.ts";
import type { Level, Respawn, Result } from "./types.ts";
import * as wire from "./wire.ts";

export class LifeBase {
  /** An id that is never reused. */
  readonly player: number;
  /** Counts up from 1 across the world; 0 before the player's first spawn. */
  readonly number: number;

  constructor(player: number, number: number) {
    this.player = player;
    this.number = number;
  }

  equals(other: LifeBase | undefined): boolean {
    return this.player === other?.player && this.number === other.number;
  }

  /** Decides this ended life's respawn, once, whichever mod asks. Ends this mod's hold. */
  setRespawn(decision: Respawn = {}): Result {
    wire.checkFields(decision, "a respawn", "delayMs", "point");
    const delayMs = decision.delayMs === undefined ? null : toDelay(decision.delayMs);
    const point = decision.point ? wire.toSpawn(decision.point) : null;
    return wire.attempt(() => host.respawn.setRespawn(wire.toLife(this), delayMs, point));
  }
}

/** What no u32 holds goes as the largest, which the host refuses as `invalid-delay`. */
function toDelay(delayMs: number): number {
  const fits = wire.toNumber(delayMs, "delayMs") >= 0 && delayMs <= wire.MAX_U32;
  return fits ? Math.floor(delayMs) : wire.MAX_U32;
}

/** Writes a line for the operator, as `console` does. */
export function log(level: Level, message: string): void {
  const known = wire.toChoice(level, "a log level", "debug", "info", "warn", "error");
  host.env.log(known, String(message).toWellFormed());
}

export function storageGet<T = unknown>(key: string): Result<T | undefined> {
  return wire.attempt(() => wire.fromJson(host.storage.get(wire.toText(key, "key"))) as T);
}

/** `undefined` removes the key. */
export function storageSet(key: string, value: unknown): Result {
  const [name, json] = [wire.toText(key, "key"), wire.toJson(value)];
  return wire.attempt(() =>
    json === null ? host.storage.remove(name) : host.storage.set(name, json),
  );
}
