// Reads each kind of input through the SDK, and prints how many entries it has.
import * as bardo from "bardo";

/** @param {unknown} list */
const count = (list) => /** @type {unknown[]} */ (list).length;

/** @param {bardo.Stack[]} stacks */
const entries = (stacks) => stacks.reduce((total, stack) => total + count(stack.data), 0);

/** @type {(name: string, player: bardo.Life | undefined, data: unknown) => void} */
export const gameEvent = (name, player, data) => {
  if (name === "data") {
    console.log(count(data));
  } else if (name === "recall") {
    console.log(count(bardo.storage.get("kept").value));
  } else if (name === "carried") {
    console.log(entries(player?.carried().value ?? []));
  } else {
    console.log(count(bardo.players.all().value));
  }
};

/** @type {(name: string, data: unknown) => void} */
export const timer = (_name, data) => console.log(count(data));

/** @type {(grave: bardo.Grave, looter: bardo.Life, taken: bardo.Stack[]) => void} */
export const graveLooted = (_grave, _looter, taken) => console.log(entries(taken));
