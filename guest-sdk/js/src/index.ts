// What a gamemode imports as "bardo".

/// <reference path="./host.d.ts" />
/// <reference path="./console.d.ts" />

import * as hostItems from "bardo:gamemode/items@1.0.0";
import * as hostPlayers from "bardo:gamemode/players@1.0.0";
import * as hostStorage from "bardo:gamemode/storage@1.0.0";
import * as hostTimers from "bardo:gamemode/timers@1.0.0";
import { getPlayer, type Life } from "./life.ts";
import type { Result, Vec3, Zone } from "./types.ts";
import * as wire from "./wire.ts";

export { emit, log, nowMs, random, spawnPoints } from "./env.ts";
export { Life } from "./life.ts";
export type * from "./types.ts";
export { commands, show } from "./vocabulary.ts";

export const players = {
  /** The current life of every online player, by ascending player id. */
  all(): Result<Life[]> {
    return wire.attempt(() => hostPlayers.all().map(wire.fromLife));
  },
  /** A player, online or kept. */
  get: getPlayer,
  /** The current life of the player with the game's `key`. */
  find(key: string): Result<Life> {
    return wire.attempt(() => wire.fromLife(hostPlayers.find(wire.toText(key, "a key"))));
  },
};

export const items = {
  /** An item's unit value in the host's config; 0 if it is not listed. */
  value(item: string): number {
    return Number(hostItems.value(wire.toText(item, "an item")));
  },
  /** The zone that a death at `position` would be in. */
  zoneAt(position: Vec3): Zone {
    return hostItems.zoneAt(wire.toVec3(position));
  },
};

/** The mod's own keys, as JSON. They outlive a fault, a reload and, with a database, a restart. */
export const storage = {
  get<T = unknown>(key: string): Result<T | undefined> {
    return wire.attempt(() => wire.fromJson(hostStorage.get(wire.toText(key, "a key"))) as T);
  },
  /** `undefined` removes the key. */
  set(key: string, value: unknown): Result {
    const json = wire.toJson(value);
    if (json === null) return storage.remove(key);
    return wire.attempt(() => hostStorage.set(wire.toText(key, "a key"), json));
  },
  remove(key: string): Result {
    return wire.attempt(() => hostStorage.remove(wire.toText(key, "a key")));
  },
  /** Up to 1,000 keys in byte order. For the next page pass the last key as `after`. */
  keys(prefix = "", after?: string): Result<string[]> {
    const last = after === undefined ? null : wire.toText(after, "a key");
    return wire.attempt(() => hostStorage.keys(wire.toText(prefix, "a prefix"), last));
  },
};

/** Named, one-shot timers on world time. They are stored, as `storage` is. */
export const timers = {
  /** Calls `timer(name, data)` after the delay, replacing any timer of that name. */
  set(name: string, delayMs: number, data?: unknown): Result {
    const delay = wire.toU32(delayMs, "a timer's delay");
    return wire.attempt(() =>
      hostTimers.set(wire.toText(name, "a name"), delay, wire.toJson(data)),
    );
  },
  cancel(name: string): Result {
    return wire.attempt(() => hostTimers.cancel(wire.toText(name, "a name")));
  },
  remainingMs(name: string): Result<number | undefined> {
    return wire.attempt(() => hostTimers.remainingMs(wire.toText(name, "a name")) ?? undefined);
  },
};
