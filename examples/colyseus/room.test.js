import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { Client } from "colyseus.js";
import { eventually, folder, trackedBardo } from "../../clients/js/test/support.js";

test("real clients die and respawn under the gamemode, before and after Bardo is killed", async (t) => {
  const bardo = trackedBardo(folder(t));
  const server = spawn(process.execPath, [`${import.meta.dirname}/server.js`], {
    env: { ...process.env, PORT: "0", BARDO: bardo.command },
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => server.kill("SIGKILL"));
  const [line] = await once(createInterface(server.stdout), "line");

  const join = async (name) => {
    const room = await new Client(line.split(" ").at(-1)).joinOrCreate("arena", { name });
    const heard = [];
    room.onMessage("*", (type, message) => heard.push({ type, ...message }));
    return { room, heard, key: room.sessionId };
  };
  const [ada, bob] = [await join("Ada"), await join("Bob")];
  // What the other player's client shows.
  const shown = ({ key }) => (key === ada.key ? bob : ada).room.state.players?.get(key)?.toJSON();
  const areUp = () => shown(ada)?.health === 100 && shown(bob)?.health === 100;

  const kill = async (killer, victim) => {
    await eventually("both to be alive", areUp);
    for (let shot = 0; shot < 3; shot++) killer.room.send("shoot", victim.key);
    victim.heard.length = 0;
    await eventually("the death", () => victim.heard.length && shown(victim).health === 0);
    victim.room.send("respawn");
    await eventually("the respawn", areUp);
    assert.deepEqual(shown(victim), { health: 100, x: 5, y: 20, z: -5 });
  };

  await kill(ada, bob);
  const death = { type: "died", player: bob.key, killer: ada.key, killed_by: "Ada" };
  assert.deepEqual(bob.heard, [death]);
  assert.deepEqual(
    ada.heard.map((message) => message.name ?? message.type),
    ["died", "frag"],
  );

  bardo.kill();
  await eventually("the new world's spawn", () => shown(bob).y === 0);
  await kill(bob, ada);

  await Promise.all([ada.room.leave(), bob.room.leave()]);
  await eventually("the empty room to stop its Bardo", () => !bardo.isRunning());
});
