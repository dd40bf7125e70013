// A `bardo serve --stdio` of the game's own. It needs no port, and ends when the game does.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { BardoError } from "./error.js";
import type { Dial } from "./link.js";

export interface LocalOptions {
  /** Gamemodes, in load order. */
  mods?: string[];
  /** A TOML config. */
  config?: string;
  /** The SQLite file. Without one, each restart of `bardo` makes a new world. */
  db?: string;
  /** More arguments for `bardo serve`, such as `["--preset", "rpg"]`. */
  args?: string[];
  /** The program. By default `$BARDO`, else the package `bardo-cli`, else `bardo` on the PATH. */
  command?: string;
  /** Takes each line of Bardo's log, in place of standard error. */
  log?: (line: string) => void;
}

const LOG_LINES_IN_ERROR = 10;
/** After a crash of the game, its last `bardo` may hold the database for a moment more. */
const LOCK_PATIENCE_MS = 10_000;
const STOP_PATIENCE_MS = 30_000;

function findCommand(): string {
  if (process.env.BARDO) return process.env.BARDO;
  for (const from of [import.meta.url, join(process.cwd(), "game.js")]) {
    try {
      return createRequire(from)("bardo-cli").binary;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  return "bardo";
}

/** Unlike `readline`, this leaves out a last line that a kill has cut short. */
function readLines(stream: Readable, onLine: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    lines.forEach(onLine);
  });
}

export function dialLocal(options: LocalOptions): Dial {
  const { mods = [], config, db, log = (line) => console.error(line) } = options;
  const command = options.command ?? findCommand();
  const flags = Object.entries({ config, db }).filter(([, value]) => value !== undefined);
  const args = [...flags.map(([name, value]) => `--${name}=${value}`), ...(options.args ?? [])];
  const [cwd, firstStart] = [process.cwd(), performance.now()];

  return (onLine) => {
    const child = spawn(command, ["serve", "--stdio", ...args, "--", ...mods], {
      cwd,
      // Out of reach of Ctrl-C, so that it still answers while the game shuts down.
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    let said: string[] = [];
    const ended = new Promise<BardoError>((resolve) => {
      child.on("error", ({ message }) => {
        const mend = "install Bardo, or name the program in `command` or $BARDO";
        resolve(new BardoError("start-failed", `cannot run ${command} (${message}); ${mend}`));
      });
      child.on("close", (status, signal) => {
        const why = [`bardo ended with ${signal ?? `status ${status}`}`, ...said].join("\n");
        const isEarly = performance.now() - firstStart < LOCK_PATIENCE_MS;
        const mayPass = isEarly && why.includes("is in use by another Bardo");
        resolve(new BardoError(mayPass ? "busy" : "exited", why));
      });
    });
    readLines(child.stdout, onLine);
    readLines(child.stderr, (line) => {
      said = [...said, line].slice(-LOG_LINES_IN_ERROR);
      log(line);
    });
    // The process has ended, which `ended` tells.
    child.stdin.on("error", () => {});
    return {
      ended,
      write: (line) => void child.stdin.write(`${line}\n`),
      close() {
        child.stdin.end();
        const timer = setTimeout(() => child.kill("SIGKILL"), STOP_PATIENCE_MS);
        void ended.then(() => clearTimeout(timer));
      },
    };
  };
}
