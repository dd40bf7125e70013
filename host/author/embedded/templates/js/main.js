import { emit, storage } from "bardo";

let respawnMs = 0;

/** @param {{ respawn_ms: number }} settings */
export function start(settings) {
  respawnMs = settings.respawn_ms;
}

/** @param {import("bardo").Death} death */
export function playerDeath({ victim, killer }) {
  victim.setRespawn({ delayMs: respawnMs, point: { position: { x: 0, y: 10, z: 0 } } });
  if (killer && !killer.equals(victim)) {
    const kills = Number(storage.get(`kills:${killer.player}`).value ?? 0) + 1;
    storage.set(`kills:${killer.player}`, kills);
    emit("kills", kills, killer);
  }
}

/** @param {import("bardo").Life} player */
export function playerLeave(player) {
  storage.remove(`kills:${player.player}`);
}
