// Builds a gamemode: `node build.js TOOLS ENTRY OUTPUT`, in its folder. TOOLS is a folder where
// this SDK's package.json has been installed. Beside OUTPUT, inputs.json lists the files it read.
// BARDO_API is the number after the dot in the manifest's `api`.

import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Bundler } from "./bundler.js";
import { INTERFACES, LEVELS, WORLD } from "./src/generated/contract.js";

const [tools, entry, output] = process.argv.slice(2);
const sdk = dirname(fileURLToPath(import.meta.url));

const level = Number(process.env.BARDO_API ?? 0);
const HANDLERS = Object.keys(LEVELS).filter((name) => LEVELS[name] <= level);

/** @param {string} message */
function stop(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/**
 * Runs a tool, which prints its own errors.
 * @param {string} script
 * @param {string[]} options
 * @param {"inherit" | "ignore"} stdout
 */
function runTool(script, options, stdout) {
  try {
    const path = resolve(tools, "node_modules", script);
    execFileSync(process.execPath, [path, ...options], { stdio: ["ignore", stdout, "inherit"] });
  } catch {
    process.exit(1);
  }
}

/** @param {string[]} exported */
function checkHandlerNames(exported) {
  const known = `The handlers are ${HANDLERS.join(", ")}.`;
  for (const name of exported.filter((name) => !HANDLERS.includes(name))) {
    if (Object.hasOwn(LEVELS, name)) {
      stop(`the handler '${name}' needs \`api = "1.${LEVELS[name]}"\` in gamemode.toml`);
    }
    stop(`${entry} exports '${name}', which is no handler. Rename it or drop \`export\`. ${known}`);
  }
  if (exported.length === 0) stop(`${entry} has no \`export function\` for a handler. ${known}`);
}

/** @param {Bundler} bundler */
async function writeBundle(bundler) {
  const exports = Object.entries(INTERFACES).map(
    ([name, handlers]) =>
      `export const ${name} = { ${handlers.map((each) => `${each}: mode.${each}`).join(", ")} };`,
  );
  const { code, map, inputs } = await bundler.link([
    'import { connect } from "./src/exports.ts";',
    `const mode = connect(() => import(${JSON.stringify(resolve(entry))}));`,
    ...exports,
  ]);
  const scratch = dirname(output);
  writeFileSync(join(scratch, "inputs.json"), JSON.stringify(inputs));
  // Only the fuzzer's copy has probes.
  const probes = resolve(scratch, "probes.mjs");
  const text = existsSync(probes)
    ? (await import(pathToFileURL(probes).href)).addProbes(code, map)
    : code;
  const path = join(scratch, "bundle.js");
  const lines = JSON.stringify(bundler.lineTable(code, map));
  writeFileSync(path, `${text}\nconst BARDO_LINES = ${lines};\n`);
  return path;
}

if (entry.endsWith(".ts")) runTool("typescript/bin/tsc", ["--project", "tsconfig.json"], "inherit");
const bundler = new Bundler(tools, level);
checkHandlerNames(await bundler.read(entry));
const script = await writeBundle(bundler);
runTool(
  "componentize-qjs/bin/componentize-qjs",
  [
    ...["--sync", "--wit", join(sdk, "../../wit"), "--world", WORLD],
    ...["--js", script, "--output", output],
  ],
  "ignore",
);
