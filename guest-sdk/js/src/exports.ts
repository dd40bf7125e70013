// Passes the component's exports on to the author's handlers.

import { nowMs } from "./generated/api.ts";
import { declareLacks, dispatch } from "./generated/handlers.ts";
import { env, sdk } from "./generated/host.ts";
import { answerNow, fail, finish, load } from "./runtime/index.ts";
import { parse } from "./runtime/json.ts";
import type { Handlers } from "./types.ts";

function bindGlobalsToWorld(): void {
  Object.assign(globalThis, { performance: { now: nowMs } });
  // The engine's own state is frozen into the build's snapshot. A fault rewinds the world's stream
  // but not this draw, so the next instance does not repeat this one.
  const offset = env.random();
  Math.random = () => (offset + env.random()) % 1;
}

/** `convert` takes the handler's answer to the bindings. */
function guard<A extends unknown[], R, W>(
  handler: (...values: A) => R,
  convert?: (answer: R) => W,
): (...values: A) => W | undefined {
  return (...values) => {
    try {
      const answer = handler(...values);
      if (convert) return convert(answerNow(answer, "a handler that gives an answer"));
      finish(answer);
    } catch (thrown) {
      fail(thrown);
    }
  };
}

export type Guard = typeof guard;

/** `run` runs the author's module. That waits for `start`, so its top level can use the API. */
export function connect(run: () => Promise<Handlers>) {
  let mode: Handlers = {};
  return {
    ...dispatch(guard, () => mode),
    start: guard((settings: string) => {
      bindGlobalsToWorld();
      mode = load(run, sdk.apiLevel());
      declareLacks(mode);
      return mode.start?.(parse(settings));
    }),
  };
}
