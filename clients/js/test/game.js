// game.js URL|local MOMENT: plays at random in the present folder, and kills itself at that moment.
// With `never`, it only catches up, saves and leaves.

import { readFileSync } from "node:fs";
import { connect, ItemOrders, replaceFile, start } from "bardo-client";
import { Bag } from "./bag.js";

const [url, moment] = process.argv.slice(2);
const state = JSON.parse(readFileSync("save.json"));
const bardo = await (url === "local"
  ? start({ config: "world.toml", db: "world.db", log() {} })
  : connect({ url }));
bardo.on("down", () => {});
bardo.on("warning", (warning) => {
  throw warning;
});

let saves = 0;
const crashAt = (now) => now === moment && saves > 5 && process.kill(process.pid, "SIGKILL");
const orders = new ItemOrders(bardo, {
  async save() {
    saves++;
    crashAt("before-save");
    await replaceFile("save.json", JSON.stringify(state));
    crashAt("after-save");
  },
});
const players = Object.keys(state.bags);
for (const player of players) {
  state.bags[player] = new Bag(state.bags[player]);
  await bardo.send({ op: "join", player });
  await orders.attach(player, state.bags[player]);
}
console.log("playing");

async function play(player, bag) {
  // The chest changes the bag while an order is on its way, which makes for shorts.
  const useChest = () => {
    const quantity = 1 + Math.floor(Math.random() * 15);
    if (Math.random() < 0.4) state.chest += bag.remove({ quantity });
    else state.chest -= bag.add({ quantity: Math.min(quantity, state.chest) });
  };
  for (;;) {
    const dying = orders.death({ player });
    useChest();
    await dying;
    await bardo.send({ op: "spawn", player });
    const { graves } = await bardo.send({ op: "graves", owner: player });
    for (const { grave } of graves.filter((grave) => !grave.pending)) {
      const looting = bardo.send({ op: "loot", player, grave });
      useChest();
      await looting.catch(({ code }) => code);
      crashAt("in-play");
    }
  }
}

if (moment !== "never") await Promise.all(players.map((key) => play(key, state.bags[key])));
await orders.save();
await bardo.close();
