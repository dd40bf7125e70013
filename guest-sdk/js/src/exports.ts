// Passes the component's exports on to the author's handlers.

import { Life, nowMs } from "./generated/api.ts";
import { RECORDS } from "./generated/convert.ts";
import { adopt, dispatch } from "./generated/handlers.ts";
import { env, sdk } from "./generated/host.ts";
import { fail, finish, load } from "./runtime/index.ts";
import { parse } from "./runtime/json.ts";
import { keepLayouts } from "./runtime/layouts.ts";
import type { Handlers } from "./types.ts";

function bindGlobalsToWorld(): void {
  Object.assign(globalThis, { performance: { now: nowMs } });
  // The engine's own state is frozen into the build's snapshot. A fault rewinds the world's stream
  // but not this draw, so the next instance does not repeat this one.
  const offset = env.random();
  Math.random = () => (offset + env.random()) % 1;
}

/** `run` runs the author's module. That waits for `start`, so its top level can use the API. */
export function connect(run: () => Promise<Handlers>) {
  keepLayouts(Object.prototype, [...RECORDS, "tag val", "ok value", "delayMs point"]);
  keepLayouts(Life.prototype, ["player number"]);
  return {
    ...dispatch,
    start(settings: string): void {
      try {
        bindGlobalsToWorld();
        const mode = load(run, sdk.apiLevel());
        adopt(mode);
        finish(mode.start?.(parse(settings)));
      } catch (thrown) {
        fail(thrown);
      }
    },
  };
}
