// A Colyseus room that keeps the health, and leaves deaths and respawns to a Bardo of its own.

import { fileURLToPath } from "node:url";
import { Room } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { start } from "bardo-client";

const GAMEMODE = fileURLToPath(new URL("mode.lua", import.meta.url));
const [FULL_HEALTH, DAMAGE] = [100, 50];

const Player = schema({ health: "uint8", x: "number", y: "number", z: "number" });
const State = schema({ players: { map: Player } });

/** @extends {Room<InstanceType<typeof State>>} */
export class Arena extends Room {
  state = new State();
  /** @type {import("bardo-client").Bardo | undefined} */
  bardo;
  /** The life that each player is in. @type {Map<string, number>} */
  lives = new Map();

  async onCreate() {
    // A match stores nothing, so if its Bardo dies, the next one has a new world.
    const bardo = await start({ mods: [GAMEMODE], can: ["kill", "hits"] });
    this.bardo = bardo;
    bardo.on("resync", ({ reason }) => {
      if (reason === "start") return;
      for (const player of this.state.players.keys()) this.tell({ op: "join", player });
    });
    bardo.on("spawned", ({ player, life, position: [x, y, z] }) => {
      if (!this.state.players.get(player)?.assign({ health: FULL_HEALTH, x, y, z })) return;
      this.lives.set(player, life);
      this.tell({ op: "confirm", player, life });
    });
    bardo.on("died", ({ player, killer, killed_by }) => {
      this.state.players.get(player)?.assign({ health: 0 });
      this.broadcast("died", { player, killer, killed_by });
    });
    bardo.on("respawn-ready", ({ player }) => this.tell({ op: "respawn", player }));
    bardo.on("emitted", ({ audience, to, name, data }) => {
      if (audience === "all") this.broadcast("emitted", { name, data });
      if (audience === "player") this.clients.getById(to ?? "")?.send("emitted", { name, data });
    });

    this.onMessage("shoot", (client, target) => this.shoot(client.sessionId, target));
    this.onMessage("respawn", ({ sessionId: player }) => {
      if (this.state.players.get(player)?.health === 0) this.tell({ op: "respawn", player });
    });
  }

  /** @type {(client: import("@colyseus/core").Client, options?: { name?: unknown }) => Promise<void>} */
  async onJoin({ sessionId: player }, options) {
    this.state.players.set(player, new Player({ health: 0, x: 0, y: 0, z: 0 }));
    await this.bardo?.send({ op: "join", player, name: String(options?.name ?? player) });
  }

  /** @param {import("@colyseus/core").Client} client */
  onLeave({ sessionId: player }) {
    this.state.players.delete(player);
    this.lives.delete(player);
    this.tell({ op: "leave", player });
  }

  async onDispose() {
    await this.bardo?.close();
  }

  /** @type {(attacker: string, player: string) => void} */
  shoot(attacker, player) {
    const victim = this.state.players.get(player);
    if (!victim?.health || !this.state.players.get(attacker)?.health) return;
    victim.health -= DAMAGE;
    // Naming the life keeps a late report from ending the next one.
    const report = { player, life: this.lives.get(player), weapon: "bow" };
    this.tell({ op: "hit", ...report, attacker, damage: DAMAGE });
    if (victim.health > 0) return;
    const { x, y, z } = victim;
    this.tell({ op: "death", ...report, killer: attacker, position: [x, y, z] });
  }

  /** For a command whose outcome comes as an event. @param {import("bardo-client").Command} command */
  tell(command) {
    this.bardo?.send(command).catch((error) => console.warn(`${command.op}: ${error.message}`));
  }
}
