#!/usr/bin/env node
// Runs the binary as if it had been started itself: with the same streams, signals and exit status.

const { spawn } = require("node:child_process");

/** @param {unknown} error */
function fail(error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}

/**
 * @param {string} binary
 * @param {string[]} args
 */
function runAsChild(binary, args) {
  const isWindows = process.platform === "win32";
  /** @type {NodeJS.Signals[]} */
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];
  for (const signal of signals) {
    // On Windows the console has told the child too, and `kill` would end it undrained.
    process.on(signal, () => isWindows || child.kill(signal));
  }
  const child = spawn(binary, args, { stdio: "inherit" });
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? 1;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

try {
  const { binary } = require("./index.js");
  const args = process.argv.slice(2);
  // Node 22.15 and later can become the binary, so that even SIGKILL reaches it.
  if ("execve" in process && typeof process.execve === "function" && process.platform !== "win32") {
    process.execve(binary, [binary, ...args], process.env);
  }
  runAsChild(binary, args);
} catch (error) {
  fail(error);
}
