// The engine gives no way to run its queue of promise jobs within a call. So the build rewrites
// `async` and `await` in terms of the global `Promise`, and this one takes its place.

type Settle = (value?: unknown) => void;
type Callback = ((value: unknown) => unknown) | null;
type Outcome = { isRejected: boolean; value: unknown };
/** `at` has the stack, which a reason that is no `Error` lacks. */
export type Rejection = { reason: unknown; at: Error };

let jobs: (() => void)[] = [];
const unhandled = new Map<Promised, Rejection>();

/** Whether `runJobs` may have something to do. */
export let hasWork = false;

function enqueue(job: () => void): void {
  hasWork = true;
  jobs.push(job);
}

export function queueMicrotask(job: () => void): void {
  if (typeof job !== "function") throw new TypeError("queueMicrotask takes a function");
  enqueue(() => {
    try {
      job();
    } catch (thrown) {
      new Promised((_, reject) => reject(thrown));
    }
  });
}

/** Runs every job, and those that they add. Returns the rejections that nothing handled. */
export function runJobs(): Rejection[] {
  while (jobs.length > 0) {
    const batch = jobs;
    jobs = [];
    for (const job of batch) job();
  }
  const rejections = [...unhandled.values()];
  unhandled.clear();
  hasWork = false;
  return rejections;
}

export class Promised {
  #outcome: Outcome | undefined;
  #reactions: ((outcome: Outcome) => void)[] = [];

  constructor(executor: (resolve: Settle, reject: Settle) => void) {
    if (typeof executor !== "function") throw new TypeError("a Promise takes a function");
    this.#follow(executor);
  }

  #follow(executor: (resolve: Settle, reject: Settle) => void): void {
    let isDecided = false;
    const decide = (isRejected: boolean) => (value?: unknown) => {
      if (isDecided) return;
      isDecided = true;
      if (isRejected) this.#settle(true, value);
      else this.#resolve(value);
    };
    const reject = decide(true);
    try {
      executor(decide(false), reject);
    } catch (thrown) {
      reject(thrown);
    }
  }

  #resolve(value: unknown): void {
    try {
      if (value === this) throw new TypeError("a promise cannot wait for itself");
      const then = Object(value) === value && (value as { then?: unknown }).then;
      if (typeof then === "function") enqueue(() => this.#follow(then.bind(value)));
      else this.#settle(false, value);
    } catch (thrown) {
      this.#settle(true, thrown);
    }
  }

  #settle(isRejected: boolean, value: unknown): void {
    const outcome = { isRejected, value };
    this.#outcome = outcome;
    if (isRejected && this.#reactions.length === 0) {
      hasWork = true;
      unhandled.set(this, { reason: value, at: value instanceof Error ? value : new Error() });
    }
    for (const react of this.#reactions.splice(0)) enqueue(() => react(outcome));
  }

  // biome-ignore lint/suspicious/noThenProperty: this is a promise.
  then(onValue?: Callback, onReason?: Callback): Promised {
    return new (this.constructor as typeof Promised)((resolve, reject) => {
      const react = ({ isRejected, value }: Outcome) => {
        const callback = isRejected ? onReason : onValue;
        try {
          if (typeof callback === "function") resolve(callback(value));
          else (isRejected ? reject : resolve)(value);
        } catch (thrown) {
          reject(thrown);
        }
      };
      const outcome = this.#outcome;
      unhandled.delete(this);
      if (outcome) enqueue(() => react(outcome));
      else this.#reactions.push(react);
    });
  }

  static outcomeOf(promise: Promised): Outcome | undefined {
    return promise.#outcome;
  }
}

// The rest is generic in the standard: it works through `then` and the constructor alone.
for (const [from, to] of [
  [Promise, Promised],
  [Promise.prototype, Promised.prototype],
]) {
  for (const key of Reflect.ownKeys(from)) {
    const property = Object.getOwnPropertyDescriptor(from, key) as PropertyDescriptor;
    if (key === "name" || !Object.hasOwn(to, key)) Object.defineProperty(to, key, property);
  }
}

// The engine's own `resolve` would not know one of these for a promise.
const wrap = Promise.resolve;
Object.defineProperty(Promised, "resolve", {
  value(this: typeof Promised, value: unknown) {
    return value instanceof Promised && value.constructor === this ? value : wrap.call(this, value);
  },
});

export async function fromAsync(
  items: Iterable<unknown> | AsyncIterable<unknown> | ArrayLike<unknown>,
  map = (item: unknown, _index: number) => item,
): Promise<unknown[]> {
  const isAsync = Symbol.asyncIterator in Object(items);
  const source = isAsync ? (items as AsyncIterable<unknown>) : Array.from(items as unknown[]);
  const all: unknown[] = [];
  for await (const item of source) all.push(await map(item, all.length));
  return all;
}
