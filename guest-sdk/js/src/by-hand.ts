// The calls that are more than the contract's. generated/api.ts offers them beside its own.

import { setRespawn as flatSetRespawn } from "bardo:flat/respawn";
import * as host from "./generated/host.ts";
import type { Level, Respawn, Result, Spawn } from "./types.ts";
import * as wire from "./wire.ts";

const checkFieldsOfRespawn = wire.fieldCheck("a respawn", "delayMs", "point");
const NOWHERE: Spawn = { position: { x: 0, y: 0, z: 0 } };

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
    // Nearly every death makes this call, so it goes to the flat bindings with no object between,
    // and calls a converter only for a value that needs one.
    checkFieldsOfRespawn(decision);
    const { delayMs, point } = decision;
    const delay =
      wire.isFiniteNumber(delayMs) && delayMs >>> 0 === delayMs ? delayMs : toDelay(delayMs);
    if (point) wire.checkFieldsOfPoint(point);
    const { position, heading, interior, data } = point || NOWHERE;
    wire.toVec3(position);
    if (!wire.isFiniteNumber(this?.number)) wire.toLife(this);
    const refusal = flatSetRespawn(
      BigInt(this.player),
      BigInt(this.number),
      delay,
      !!point,
      position.x,
      position.y,
      position.z,
      wire.isFiniteNumber(heading) ? heading : wire.toNumber(heading ?? 0, "heading"),
      interior === undefined ? 0 : wire.toU32(interior ?? 0, "interior"),
      data === undefined ? null : wire.toJson(data),
    );
    return refusal ? wire.fromRefusal(refusal) : { ok: true, value: undefined };
  }
}

/** What no u32 holds goes as the largest, which the host refuses as `invalid-delay`. */
function toDelay(delayMs: number | undefined): number | null {
  if (delayMs === undefined) return null;
  const fits = wire.toNumber(delayMs, "delayMs") >= 0 && delayMs <= wire.MAX_U32;
  return fits ? delayMs >>> 0 : wire.MAX_U32;
}

/** Writes a line for the operator, as `console` does. */
export function log(level: Level, message: string): void {
  const known = wire.toChoice(level, "a log level", "debug", "info", "warn", "error");
  host.env.log(known, String(message).toWellFormed());
}

export function storageGet<T = unknown>(key: string): Result<T | undefined> {
  try {
    return { ok: true, value: wire.fromJson(host.storage.get(wire.toText(key, "key"))) as T };
  } catch (thrown) {
    return wire.fromRefusal(thrown);
  }
}

/** `undefined` removes the key. */
export function storageSet(key: string, value: unknown): Result {
  const name = wire.toText(key, "key");
  const json = wire.toJson(value);
  try {
    const done = json === null ? host.storage.remove(name) : host.storage.set(name, json);
    return { ok: true, value: done };
  } catch (thrown) {
    return wire.fromRefusal(thrown);
  }
}
