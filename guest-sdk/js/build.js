// Builds a gamemode: `node build.js TOOLS ENTRY OUTPUT`, in its folder. TOOLS is a folder where
// this SDK's package.json has been installed. Beside OUTPUT, inputs.json lists the files it read.
// BARDO_API is the number after the dot in the manifest's `api`.

import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { createRequire, SourceMap } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { INTERFACES, LEVELS, VERSION, WORLD } from "./src/generated/contract.js";

const [tools, entry, output] = process.argv.slice(2);
const sdk = dirname(fileURLToPath(import.meta.url));
const esbuild = createRequire(resolve(tools, "package.json"))("esbuild");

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

/** A gamemode may import the contract itself, under the version of any release. */
const contractAtThisVersion = {
  name: "bardo",
  /** @param {{ onResolve: (which: object, resolve: (found: { path: string }) => object) => void }} build */
  setup(build) {
    build.onResolve({ filter: /^bardo:/ }, ({ path }) => ({
      path: path.replace(/@1\.\d+\.\d+$/, `@${VERSION}`),
      external: true,
    }));
  },
};

/** @param {object} options */
function bundle(options) {
  return esbuild
    .build({
      bundle: true,
      write: false,
      format: "esm",
      target: "es2023",
      platform: "neutral",
      mainFields: ["module", "main"],
      alias: { bardo: join(sdk, "src/index.ts") },
      plugins: [contractAtThisVersion],
      outfile: "bundle.js",
      ...options,
    })
    .catch(() => process.exit(1));
}

async function checkHandlerNames() {
  const { metafile } = await bundle({ entryPoints: [entry], metafile: true });
  /** @type {string[]} */
  const exported = metafile.outputs["bundle.js"].exports;
  const known = `The handlers are ${HANDLERS.join(", ")}.`;
  for (const name of exported.filter((name) => !HANDLERS.includes(name))) {
    if (Object.hasOwn(LEVELS, name)) {
      stop(`the handler '${name}' needs \`api = "1.${LEVELS[name]}"\` in gamemode.toml`);
    }
    stop(`${entry} exports '${name}', which is no handler. Rename it or drop \`export\`. ${known}`);
  }
  if (exported.length === 0) stop(`${entry} has no \`export function\` for a handler. ${known}`);
}

/**
 * The author's `file:line` for each line of the bundle.
 * @param {string} code
 * @param {string} sourceMap
 */
function lineTable(code, sourceMap) {
  const map = new SourceMap(JSON.parse(sourceMap));
  return code.split("\n").map((text, line) => {
    const found = /** @type {import("node:module").SourceMapping} */ (
      map.findEntry(line, Math.max(0, text.search(/\S/)))
    );
    const file = found.originalSource;
    if (!file || !relative(sdk, file).startsWith("..")) return "";
    return `${file}:${found.originalLine + 1}`;
  });
}

async function writeBundle() {
  const exports = Object.entries(INTERFACES).map(
    ([name, handlers]) =>
      `export const ${name} = { ${handlers.map((each) => `${each}: mode.${each}`).join(", ")} };`,
  );
  const contents = [
    'import { connect } from "./src/exports.ts";',
    `const mode = connect(() => require(${JSON.stringify(resolve(entry))}));`,
    ...exports,
  ].join("\n");
  const { outputFiles, metafile } = await bundle({
    metafile: true,
    stdin: { contents, resolveDir: sdk, sourcefile: "entry.js" },
    sourcemap: "external",
    logLevel: "error",
  });
  writeFileSync(join(dirname(output), "inputs.json"), JSON.stringify(Object.keys(metafile.inputs)));
  const [map, code] = outputFiles;
  const lines = JSON.stringify(lineTable(code.text, map.text));
  const path = join(dirname(output), "bundle.js");
  // Only the fuzzer's copy has probes.
  const probes = resolve(dirname(output), "probes.mjs");
  const text = existsSync(probes)
    ? (await import(pathToFileURL(probes).href)).addProbes(code.text, map.text)
    : code.text;
  writeFileSync(path, `${text}\nconst BARDO_LINES = ${lines};\n`);
  return path;
}

if (entry.endsWith(".ts")) runTool("typescript/bin/tsc", ["--project", "tsconfig.json"], "inherit");
await checkHandlerNames();
const script = await writeBundle();
runTool(
  "componentize-qjs/bin/componentize-qjs",
  [
    ...["--sync", "--wit", join(sdk, "../../wit"), "--world", WORLD],
    ...["--js", script, "--output", output],
  ],
  "ignore",
);
