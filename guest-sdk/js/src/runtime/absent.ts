// The globals that cannot exist in a gamemode, and what to use instead.

const INSTEAD: [names: string, advice: string][] = [
  [
    "setTimeout setInterval setImmediate clearTimeout clearInterval requestAnimationFrame",
    "use `timers` and a `timer` handler",
  ],
  ["fetch XMLHttpRequest WebSocket", "a gamemode has no network; `emit` an event to the game"],
  ["localStorage sessionStorage indexedDB", "use `storage`"],
  ["process", "a gamemode has no process; take its options from the settings of `start`"],
  ["__dirname __filename", "a gamemode has no files; `import` a JSON file to build it in"],
  ["Buffer", "use Uint8Array, TextEncoder and TextDecoder"],
  ["global self window", "use `globalThis`"],
  ["document navigator alert", "a gamemode has no page; `show` puts text on players' screens"],
  ["Intl", "there is no locale data; format the text yourself"],
];

/** Packages take these for granted as they load. They test for the others to choose their way. */
const TAKEN_FOR_GRANTED = ["setTimeout", "setInterval", "clearTimeout", "clearInterval", "fetch"];

function adviceOn(name: string): string {
  const found = INSTEAD.find(([names]) => names.split(" ").includes(name));
  return found ? `; ${found[1]}` : "";
}

/** What to add to the message of an error that came of naming one. */
export function advice(thrown: unknown): string {
  if (!(thrown instanceof ReferenceError)) return "";
  return adviceOn(thrown.message.replace(/ is not defined$/, ""));
}

export function defineRefusals(): void {
  for (const name of TAKEN_FOR_GRANTED) {
    const refuse = () => {
      throw new Error(`${name} cannot work here${adviceOn(name)}`);
    };
    Object.assign(globalThis, { [name]: refuse });
  }
}
