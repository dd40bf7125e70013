// What the page is sent. Times are world time in milliseconds.

// The protocol's types, which `.ci/browser lint` generates from `bardo schema`.

type Command = import("./generated/command").Command;
type Refusal = import("./generated/reply").Refusal;
type Position = import("./generated/reply").Position;
type Grave = import("./generated/reply").GraveInfo;
type Mod = import("./generated/reply").ModInfo;
type DeathRecord = import("./generated/reply").DeathRecord;
type Fate = import("./generated/reply").Fate;
type Journey = import("./generated/reply").Journey;
type Line = Extract<
  import("./generated/event").Event,
  { event: "log" | "emitted" | "audit" | "mod-fault" | "mod-disabled" }
>;

interface Answers {
  player: import("./generated/reply").PlayerAnswer;
  history: import("./generated/reply").HistoryAnswer;
  graves: import("./generated/reply").GravesAnswer;
  grave: import("./generated/reply").GraveAnswer;
  storage: import("./generated/reply").StorageAnswer;
  "return-grave": import("./generated/reply").ReturnedAnswer;
  "move-grave": import("./generated/reply").MovedAnswer;
}

// The console's own routes, which are no part of the protocol.

interface Party {
  key: string;
  name: string;
  team: string | null;
  position: Position;
}

interface Player extends Party {
  online: boolean;
  state: Answers["player"]["state"];
  life: number;
  interior: number;
  died_at: number | null;
  ready_at: number | null;
  decided_by: string | null;
  blocked: Answers["player"]["blocked"];
  held_by: string[];
}

interface Death {
  /** 0 for one from before the world was opened. */
  seq: number;
  life: number;
  at: number;
  victim: Party;
  killer: Party | null;
  killed_by: string;
  weapon: string;
  body_part: string;
}

interface Zone {
  kind: "none" | "safe" | "wilderness";
  name: string | null;
  min: [x: number, z: number];
  max: [x: number, z: number];
}

interface PlayersScreen {
  chat: { text: string }[];
  announcement: { text: string } | null;
  hud: { text: string | null; ends_at: number | null }[];
  is_hud_cut: boolean;
  scoreboard: { title: string | null; rows: [name: string, score: number][]; more_rows: number };
}

interface View {
  opened: number;
  seq: number;
  at: number;
  trouble: string | null;
  death_count: number;
  census: Record<"online" | "offline" | "alive" | "dead" | "graves" | "pending_graves", number>;
  waiting: { from: number; total: number; players: Player[] };
  line_count: number;
  recalled_seq: number;
  versions: Record<string, { after_seq: number; faults: number }>;
  terrain: {
    trigger: "request" | "timer";
    up: "y" | "z";
    inventories: "bardo" | "game";
    zones: Zone[];
    spawns: { position: Position; team: string | null }[];
  };
  players: Player[];
  graves: Grave[];
  mods: Mod[];
  screen: PlayersScreen;
  deaths: Death[];
  lines: Line[];
}

interface Status {
  worlds: string[];
  rights: "game" | "admin" | "viewer";
  has_tokens: boolean;
  dev: {
    speed: number;
    is_building: boolean;
    error: string | null;
    failed_check: string | null;
    version: number;
  } | null;
}

/** A node of a cluster. */
interface Member {
  id: string;
  name?: string;
  url: string;
  accepting: boolean;
  is_self: boolean;
  worlds: string[];
}

/** How a world is doing, and the id of its node. */
interface Standing {
  name: string;
  status: string;
  why?: string;
  owner?: string;
}

interface Routes {
  "": View;
  "/players": { players: Player[]; next: number | null };
  "/player": Player | null;
  "/settings": unknown;
}

// The pages.

interface Address {
  world: string;
  page: string;
  name: string;
  place: URLSearchParams;
}

type Page = (address: Address, view: View, isAdmin: boolean) => Promise<HTMLElement[]>;
