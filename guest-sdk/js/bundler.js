// Makes one script of a gamemode, its packages and the SDK, with esbuild.

import { realpathSync } from "node:fs";
import { createRequire, isBuiltin, SourceMap } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { IMPORTS, VERSION } from "./src/generated/contract.js";

/** @typedef {{ text: string, notes: { text: string }[] }} Message */
/** @typedef {{ path: string, suffix?: string }} File */

const sdk = dirname(fileURLToPath(import.meta.url));

/**
 * Each instance holds a copy of these, so they are built in only where the code names them.
 * @type {Record<string, [module: string, exported: string]>}
 */
const WEB_GLOBALS = {
  TextEncoder: ["./src/runtime/encoding.ts", "TextEncoder"],
  TextDecoder: ["./src/runtime/encoding.ts", "TextDecoder"],
  crypto: ["./src/runtime/crypto.ts", "crypto"],
  URL: ["core-js-pure/actual/url/index.js", "default"],
  URLSearchParams: ["core-js-pure/actual/url-search-params/index.js", "default"],
  structuredClone: ["@ungap/structured-clone", "default"],
};

// Which of a package's forms to take. A gamemode is most like a web worker: no Node.js, and no page.
const PLAIN = { platform: "neutral", mainFields: ["module", "main"] };
const FOR_WORKERS = {
  platform: "browser",
  mainFields: ["browser", "module", "main"],
  conditions: ["worker", "module"],
};

/** See src/runtime/promise.ts. */
const WITHOUT_ASYNC = { "async-await": false, "async-generator": false, "for-await": false };

/**
 * esbuild's own advice is about flags that an author cannot pass.
 * @param {Message} error
 */
function withMend(error) {
  const path = /^Could not resolve "([^./].*)"$/.exec(error.text)?.[1];
  if (!path || path.startsWith("bardo:")) return error;
  const text = isBuiltin(path)
    ? `A gamemode has no Node.js, and so no "${path}". Use a package that also runs in a browser.`
    : "If it is a package, run `npm install` for it in the gamemode's folder.";
  return { ...error, notes: [{ text }] };
}

const HOST = join(sdk, "src/generated/host.ts");

/** @param {File} file */
function resolveContract({ path }) {
  const [, kind, name] = /^bardo:(flat|gamemode)\/([a-z]+)(@1\.\d+\.\d+)?$/.exec(path) ?? [];
  if (kind === "flat") return { path: `bardo:gamemode/${name}@${VERSION}`, external: true };
  return Object.hasOwn(IMPORTS, name) ? { path: HOST, suffix: `#${name}` } : undefined;
}

/** @param {File} file */
function loadInterface({ path, suffix }) {
  const name = suffix?.slice(1);
  if (path !== HOST || !name) return undefined;
  const contents = `import { ${name} as $functions } from "./host.ts";
    export const { ${IMPORTS[name].join(", ")} } = $functions;
    export default $functions;`;
  return { contents };
}

/**
 * The SDK imports the flat bindings: see component.js. A gamemode may import the contract itself,
 * under the version of any release, and gets that interface's functions from host.ts.
 */
const contract = {
  name: "bardo",
  /** @param {Record<"onResolve" | "onLoad", (which: object, hook: (file: File) => unknown) => void>} build */
  setup(build) {
    build.onResolve({ filter: /^bardo:/ }, resolveContract);
    build.onLoad({ filter: /host\.ts$/ }, loadInterface);
  },
};

export class Bundler {
  #esbuild;
  #require;
  #options;
  #addedFolders;
  #ownCode = "";

  /**
   * @param {string} tools A folder where the SDK's package.json has been installed.
   * @param {number} level The number after the dot in the manifest's `api`.
   */
  constructor(tools, level) {
    this.#require = createRequire(resolve(tools, "package.json"));
    this.#addedFolders = [sdk, realpathSync(tools)];
    this.#esbuild = this.#require("esbuild");
    this.#options = {
      ...(level === 0 ? PLAIN : FOR_WORKERS),
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      target: "es2023",
      alias: { bardo: join(sdk, "src/index.ts") },
      plugins: [contract],
      define: { "process.env.NODE_ENV": '"production"' },
      outfile: "bundle.js",
      logLevel: "silent",
    };
  }

  /**
   * @param {Message[]} messages
   * @param {"error" | "warning"} kind
   */
  async #print(messages, kind) {
    const texts = await this.#esbuild.formatMessages(messages, { kind });
    process.stderr.write(texts.join(""));
  }

  /** @param {Error & { errors?: Message[] }} failure */
  #stop = async (failure) => {
    if (!failure.errors) throw failure;
    await this.#print(failure.errors.map(withMend), "error");
    process.exit(1);
  };

  /**
   * Reads the author's code, and returns the names that it exports.
   * @param {string} entry
   * @returns {Promise<string[]>}
   */
  async read(entry) {
    const build = () => this.#esbuild.build({ ...this.#options, entryPoints: [entry] });
    // API 1.0 takes the plain form, as long as that needs nothing of Node.js.
    const { outputFiles, metafile, warnings } = await build().catch(() => {
      Object.assign(this.#options, FOR_WORKERS);
      return build().catch(this.#stop);
    });
    await this.#print(warnings, "warning");
    this.#ownCode = outputFiles[0].text;
    return metafile.outputs["bundle.js"].exports;
  }

  #webGlobals() {
    const named = Object.entries(WEB_GLOBALS).filter(([name]) =>
      new RegExp(`\\b${name}\\b`).test(this.#ownCode),
    );
    return named.map(([name, [module, exported]]) => {
      const path = JSON.stringify(module.startsWith(".") ? module : this.#require.resolve(module));
      return `import { ${exported} as $${name} } from ${path}; globalThis.${name} = $${name};`;
    });
  }

  /**
   * Bundles a module in the SDK's folder, which imports what `read` has read.
   * @param {string[]} lines
   * @returns {Promise<{ code: string, map: string, inputs: string[] }>}
   */
  async link(lines) {
    const contents = [...this.#webGlobals(), ...lines].join("\n");
    const stdin = { contents, resolveDir: sdk, sourcefile: "entry.js" };
    const mapped = { sourcemap: "inline", sourcesContent: false };
    const { outputFiles, metafile } = await this.#esbuild
      .build({ ...this.#options, ...mapped, stdin })
      .catch(this.#stop);
    // A pass of its own, since only bundling puts a module's top-level `await` in a function.
    const lowering = { ...mapped, sourcemap: "external", supported: WITHOUT_ASYNC };
    const { code, map } = await this.#esbuild.transform(outputFiles[0].text, lowering);
    return { code, map, inputs: Object.keys(metafile.inputs) };
  }

  /**
   * Where each line of a bundle came from, in the form that src/runtime/faults.ts describes.
   * @param {string} code
   * @param {string} sourceMap
   */
  lineTable(code, sourceMap) {
    const map = new SourceMap(JSON.parse(sourceMap));
    const files = new Map();
    const places = code.split("\n").map((text, line) => {
      const found = /** @type {import("node:module").SourceMapping} */ (
        map.findEntry(line, Math.max(0, text.search(/\S/)))
      );
      const file = found.originalSource;
      if (!file || this.#addedFolders.some((it) => resolve(file).startsWith(it + sep))) return "";
      if (!files.has(file)) files.set(file, files.size);
      return `${files.get(file)}:${found.originalLine + 1}`;
    });
    const width = places.reduce((most, { length }) => Math.max(most, length), 1);
    return {
      files: [...files.keys()],
      width,
      places: places.map((it) => it.padEnd(width)).join(""),
    };
  }
}
