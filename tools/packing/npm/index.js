// Where the `bardo` binary is, for a program that starts it with no launcher in between.

const { readFileSync } = require("node:fs");

const { name, version } = JSON.parse(readFileSync(`${__dirname}/package.json`, "utf8"));
const wanted = `${name}-${process.platform}-${process.arch}`;

/** @returns {string} */
function find() {
  try {
    return require.resolve(`${wanted}/bin/bardo${process.platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    const mend = `install ${wanted} ${version} from where you got ${name}, or build from source`;
    throw new Error(`Bardo's binary for this system is missing; ${mend}`, { cause });
  }
}

exports.binary = find();
