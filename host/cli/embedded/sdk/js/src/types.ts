// The values that handlers get and calls take.

import type { Life } from "./life.ts";

/** Why the host turned a call down. */
export type Refusal =
  | "player-not-dead"
  | "player-dead"
  | "already-decided"
  | "stale-life"
  | "unknown-player"
  | "invalid-point"
  | "invalid-delay"
  | "invalid-item"
  | "invalid-data"
  | "in-duel"
  | "inventory-full"
  | "not-enough-items"
  | "denied"
  | "over-limit"
  | (string & {});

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

/** A committed death. */
export interface Death {
  victim: Life;
  /** The killer's current life, which equals `victim` for a suicide. */
  killer?: Life;
  weapon: string;
  bodyPart: string;
  position: Vec3;
  interior: number;
  atMs: number;
}

/** A player, as of the call. */
export interface Player {
  /** The current one. */
  life: Life;
  /** The game's own name for the player. */
  key: string;
  /** The sanitised display name. */
  name: string;
  team?: string;
  state: "waiting" | "alive" | "dead" | "respawning";
  online: boolean;
  /** The last that the game reported. */
  position: Vec3;
  interior: number;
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

/** The rule for one death. */
export interface Loss {
  /** All, this many of the most valuable units, or these indexes into `carried()`. */
  keep: "everything" | number | number[];
  /** A grave if left out. */
  rest?: "grave" | "pile" | "destroy";
  /** Where the grave or pile lies, if not where the victim died. */
  position?: Vec3;
  lifetimeMs?: number;
  looters?: "usual" | "everyone" | (Life | number)[];
}

/** A grave or pile, as it was before the event. */
export interface Grave {
  id: string;
  pile: boolean;
  /** The life whose end left it. */
  owner: Life;
  position: Vec3;
  interior: number;
}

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

export type Zone = "none" | "safe" | "wilderness";
export type Level = "debug" | "info" | "warn" | "error";
export type SpawnCause = "join" | "respawn" | "forced";

/** Who the game should show an event to: everyone, the server alone, or one player. */
export type Audience = "all" | "server" | Life | number;

/** How a new player's first life starts. */
export type JoinChoice = "usual" | "hold" | Spawn | undefined;

/** The functions that a gamemode's entry file may export. */
export interface Handlers<Settings = Record<string, unknown>> {
  /** Runs first on every fresh instance: at load, and after a fault, a reload or a restart. */
  start?(settings: Settings): void;
  /** Runs once for each life that ends, before its items are settled. */
  playerDeath?(death: Death): void;
  /** For a `returning` player, whom the world kept, the answer is ignored. */
  playerJoin?(player: Life, returning: boolean): JoinChoice;
  playerLeave?(player: Life): void;
  playerSpawn?(player: Life, point: Spawn, cause: SpawnCause): void;
  timer?(name: string, data: unknown): void;
  /** The game sent an `event` command. Its `data` can be anything. */
  gameEvent?(name: string, player: Life | undefined, data: unknown): void;
  graveLooted?(grave: Grave, looter: Life, taken: Stack[]): void;
  graveExpired?(grave: Grave): void;
}
