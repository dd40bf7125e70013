// The values that have a shape of their own in JavaScript. The rest follow from the contract.

import type { Life } from "./generated/api.ts";
import type { NewPile, Refusal } from "./generated/types.ts";

export type * from "./generated/types.ts";

/** What a call that can be refused returns. A refused call changes nothing. */
export type Result<T = void> =
  { ok: true; value: T; error?: undefined } | { ok: false; value?: undefined; error: Refusal };

/** A position. y is up. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** Where and how a life starts. */
export interface Spawn {
  position: Vec3;
  /** Degrees: 0 along +z, 90 along +x. */
  heading?: number;
  /** The game's interior or dimension; 0 is outdoors. */
  interior?: number;
  /** Rides the grant to the game: spawn protection, a vehicle, health. */
  data?: unknown;
}

/** A spawn point from the host's config. */
export interface SpawnPoint extends Spawn {
  /** The team that it is for, if it is not for everyone. */
  team?: string;
}

/** A decision. What it leaves out comes from the host's defaults. */
export interface Respawn {
  /** Counts from the death. */
  delayMs?: number;
  point?: Spawn;
}

/** Some units of one item. Stacks merge only when `item` and `data` are equal. */
export interface Stack {
  item: string;
  quantity: number;
  data?: unknown;
}

export interface CarriedStack extends Stack {
  /** The equipment slot, if it is not in the inventory. */
  slot?: string;
}

/** All, this many of the most valuable units, or these indexes into `carried()`. */
export type Keep = "everything" | number | number[];

export type Looters = "usual" | "everyone" | (Life | number)[];

/** Where items are taken from, or put. A new `pile` is only a target. */
export type Holder =
  Life | { player: Life | number; slot?: string } | { grave: string } | { pile: NewPile };

/** A line of a scoreboard. */
export interface ScoreRow {
  name: string;
  score: number;
}

/** What a player typed, such as `/graves a b`. */
export interface Command {
  /** In lower case, without the slash. */
  name: string;
  /** The words after the name. */
  args: string[];
  /** All that follows the name. */
  text: string;
}

/** Who the game should show an event to: everyone, the server alone, or one player. */
export type Audience = "all" | "server" | Life | number;

/** How a new player's first life starts. */
export type JoinChoice = "usual" | "hold" | Spawn | undefined;
