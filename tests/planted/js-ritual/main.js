// Planted: the fifth right death in a row throws. Until then the progress is only in a variable.
let stage = 0;

/** @param {import("bardo").Death} death */
export function playerDeath({ weapon }) {
  if (stage === 0 && weapon === "bell") stage = 1;
  else if (stage === 1 && weapon === "book") stage = 2;
  else if (stage === 2 && weapon === "wick") stage = 3;
  else if (stage === 3 && weapon === "salt") stage = 4;
  else if (stage === 4 && weapon === "bone") throw new Error("nothing was there to summon");
  else stage = 0;
}
