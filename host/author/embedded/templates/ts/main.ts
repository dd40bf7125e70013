import { type Death, emit, type Life, storage } from "bardo";

let respawnMs = 0;

export function start(settings: { respawn_ms: number }): void {
  respawnMs = settings.respawn_ms;
}

export function playerDeath({ victim, killer }: Death): void {
  victim.setRespawn({ delayMs: respawnMs, point: { position: { x: 0, y: 10, z: 0 } } });
  if (killer && !killer.equals(victim)) {
    const kills = (storage.get<number>(`kills:${killer.player}`).value ?? 0) + 1;
    storage.set(`kills:${killer.player}`, kills);
    emit("kills", kills, killer);
  }
}

export function playerLeave(player: Life): void {
  storage.remove(`kills:${player.player}`);
}
