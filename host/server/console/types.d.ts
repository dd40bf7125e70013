// What the server's console module sends. Times are world time in milliseconds.

type Position = [x: number, y: number, z: number];

interface Party {
  key: string;
  name: string;
  team: string | null;
  position: Position;
}

interface Player extends Party {
  online: boolean;
  state: "waiting" | "alive" | "dead" | "respawning";
  life: number;
  interior: number;
  died_at: number | null;
  ready_at: number | null;
  decided_by: string | null;
  blocked: "hold" | "duel" | null;
  held_by: string[];
}

interface Death {
  seq: number;
  at: number;
  victim: Party;
  killer: Party | null;
  killed_by: string;
  weapon: string;
  body_part: string;
}

interface Line {
  event: "log" | "emitted" | "audit" | "mod-fault" | "mod-disabled";
  seq: number;
  at: number;
  message?: string;
  data?: unknown;
  mod?: string | null;
  level?: string;
  name?: string;
  reason?: string;
  handler?: string;
  backtrace?: string;
}

interface Usage {
  used: number;
  peak: number;
  limit: number;
}

interface Mod {
  name: string;
  state: "running" | "disabled";
  calls: number;
  faults: number;
  fuel: Usage;
  memory: Usage;
  storage: Usage;
  timers: Usage;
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
  id: string;
  at: number;
  is_failing: boolean;
  is_cut: boolean;
  death_count: number;
  terrain: {
    trigger: "request" | "timer";
    up: "y" | "z";
    inventories: "bardo" | "game";
    zones: Zone[];
    spawns: { position: Position; team: string | null }[];
  };
  players: Player[];
  graves: { kind: "grave" | "pile"; position: Position; pending?: boolean }[];
  mods: Mod[];
  screen: PlayersScreen;
  deaths: Death[];
  lines: Line[];
}

interface Status {
  worlds: string[];
  dev: {
    speed: number;
    is_building: boolean;
    error: string | null;
    failed_check: string | null;
    version: number;
  } | null;
}
