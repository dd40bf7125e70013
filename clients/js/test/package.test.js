// The packed package, outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BARDO, folder, REPO } from "./support.js";

const PACKAGE = join(REPO, "clients/js");

const TYPED = `import { start } from "bardo-client";
const bardo = await start();
const committed: boolean = (await bardo.send({ op: "death", player: "ada" })).committed;
bardo.on("spawned", ({ position: [x] }) => x.toFixed());
// @ts-expect-error
bardo.send({ op: "death", player: "ada", lfie: 1 });
// @ts-expect-error
bardo.send({ op: "give", player: "ada" });
// @ts-expect-error
(await bardo.send({ op: "join", player: "ada" })).committed;
// @ts-expect-error
bardo.on("died", (event) => event.heading);
`;

test("it installs, finds the packaged command, has types, and runs the manual's programs", (t) => {
  const manual = readFileSync(join(REPO, "docs/clients.md"), "utf8");
  const blocks = (language) =>
    [...manual.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map((it) => it[1]);
  const dir = folder(t, {
    "package.json": '{"type": "module"}',
    "typed.ts": TYPED,
    "world.toml": blocks("toml")[0],
  });
  const run = (program, args, options) =>
    execFileSync(program, args, { cwd: dir, encoding: "utf8", ...options });
  const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const packed = run("npm", ["pack", PACKAGE, ...quietly]).trim();
  run("npm", ["install", "--prefer-offline", `./${packed}`, ...quietly]);

  // All that the client uses of the package with the command.
  mkdirSync(join(dir, "node_modules/bardo-cli"));
  const launcher = `exports.binary = ${JSON.stringify(BARDO)};`;
  writeFileSync(join(dir, "node_modules/bardo-cli/index.js"), launcher);
  const printed = blocks("js").map((program) => {
    writeFileSync(join(dir, "game.js"), program);
    return run(process.execPath, ["game.js"], { env: { PATH: dir, HOME: dir } });
  });
  assert.deepEqual(printed, blocks("text"));

  const types = ["--types", "node", "--typeRoots", join(PACKAGE, "node_modules/@types")];
  const strict = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];
  run(join(PACKAGE, "node_modules/.bin/tsc"), [...strict, ...types, "typed.ts"], {
    stdio: "inherit",
  });

  const [, version] = run(BARDO, ["--version"]).trim().split(" ");
  assert.equal(packed, `bardo-client-${version}.tgz`);
});
