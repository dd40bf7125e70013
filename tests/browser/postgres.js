// A real PostgreSQL of a test's own, on a socket in its folder.

import { execFileSync } from "node:child_process";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { makeFolder } from "./harness.js";

const DEBIANS = "/usr/lib/postgresql";
const NOBODY = 65534;

/** @param {string} name */
function findProgram(name) {
  const versions = existsSync(DEBIANS) ? readdirSync(DEBIANS).sort().reverse() : [];
  const found = versions.map((version) => join(DEBIANS, version, "bin"));
  const usable = found.find((folder) => existsSync(join(folder, name)));
  return join(process.env.BARDO_POSTGRES_BIN ?? usable ?? "", name);
}

/**
 * Returns its URL, and a way to stop it.
 * @param {import("./harness.js").Scope} scope
 */
export function startPostgres(scope) {
  // Before the folder goes.
  scope.after(() => stop());
  const cwd = makeFolder(scope, {});
  // It refuses to run as root.
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (owner.uid) chownSync(cwd, NOBODY, NOBODY);
  const run = (/** @type {string} */ name, /** @type {string[]} */ ...args) =>
    execFileSync(findProgram(name), ["-D", "data", ...args], { cwd, ...owner });
  const stop = () =>
    existsSync(join(cwd, "data/postmaster.pid")) && run("pg_ctl", "stop", "-m", "immediate");
  run("initdb", "-U", "bardo", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  run("pg_ctl", "start", "-t", "240", "-l", "log", "-o", `-h '' -p 5432 -k '${cwd}'`);
  return { url: `postgres://bardo@${encodeURIComponent(cwd)}:5432/postgres`, stop };
}
