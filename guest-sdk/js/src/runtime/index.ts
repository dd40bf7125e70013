// What ordinary JavaScript expects around it: a console, and promises that go on.

import { env } from "../generated/host.ts";
import { defineRefusals } from "./absent.ts";
import { console } from "./console.ts";
import { describe } from "./faults.ts";
import { isApi11, setApiLevel } from "./level.ts";
import { fromAsync, hasWork, Promised, queueMicrotask, runJobs } from "./promise.ts";

Object.assign(globalThis, { console, print: console.log, Promise: Promised, queueMicrotask });
Object.defineProperty(Array, "fromAsync", { value: fromAsync });
// Each `async` call takes several frames that are not the author's.
Object.assign(Error, { stackTraceLimit: 32 });

/** Ends the handler as a fault, with the author's own files and lines. */
export function fail(thrown: unknown, at = thrown): never {
  const { message, backtrace } = describe(thrown, at);
  // An empty backtrace would be replaced by the engine's own, which tells an author nothing.
  return env.fail(message, backtrace || "no line is known");
}

/** Runs the jobs that a handler has left. Its own promise may wait for a later call. */
export function finish(answer: unknown): void {
  if (!hasWork && answer === undefined) return;
  const rejections = runJobs();
  const outcome = answer instanceof Promised ? Promised.outcomeOf(answer) : undefined;
  for (const { reason, at } of rejections) {
    if (isApi11 || (outcome?.isRejected && outcome.value === reason)) fail(reason, at);
    const { message } = describe(reason, at);
    env.log("warn", `unhandled rejection: ${message}; under api = "1.1" this is a fault`);
  }
  if (outcome?.isRejected) fail(outcome.value);
}

/** The same, for an answer that cannot wait. `giver` names what it comes from. */
export function answerNow<T>(answer: T | PromiseLike<T>, giver: string): T {
  finish(answer);
  if (!(answer instanceof Promised)) return answer as T;
  const outcome = Promised.outcomeOf(answer);
  if (!outcome) throw new TypeError(`${giver} must finish now, but is still awaiting`);
  return outcome.value as T;
}

/** Runs the author's module to its end. */
export function load<T>(run: () => PromiseLike<T>, apiLevel: number): T {
  setApiLevel(apiLevel);
  if (isApi11) defineRefusals();
  return answerNow(run(), "a module's top level");
}
