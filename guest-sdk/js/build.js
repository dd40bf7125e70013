// Builds a gamemode: `node build.js TOOLS ENTRY OUTPUT`, in its folder. TOOLS is a folder where
// this SDK's package.json has been installed. Beside OUTPUT, inputs.json lists the files it read.
// BARDO_API is the number after the dot in the manifest's `api`.

import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Bundler } from "./bundler.js";
import { makeComponent } from "./component.js";
import { EXPORTS, LEVELS } from "./src/generated/contract.js";

const [tools, entry, output] = process.argv.slice(2);

const level = Number(process.env.BARDO_API ?? 0);
const HANDLERS = Object.keys(LEVELS).filter((name) => LEVELS[name] <= level);

/**
 * @param {string} message
 * @returns {never}
 */
function stop(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function checkTypes() {
  try {
    const tsc = resolve(tools, "node_modules/typescript/bin/tsc");
    execFileSync(process.execPath, [tsc, "--project", "tsconfig.json"], { stdio: "inherit" });
  } catch {
    // It has printed its own errors.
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
  const exports = Object.entries(EXPORTS).map(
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

if (entry.endsWith(".ts")) checkTypes();
const bundler = new Bundler(tools, level);
checkHandlerNames(await bundler.read(entry));
const script = await writeBundle(bundler);
// componentize-qjs starts its errors with what the script printed, and a colon.
const explain = (/** @type {Error} */ error) => stop(error.message.replace(/^: /, ""));
writeFileSync(output, await makeComponent(tools, script).catch(explain));
