import { setRespawn } from "bardo:gamemode/respawn@1.1.0";

export const deathEvents = {
  playerDeath({ victim }) {
    setRespawn(victim, 10000, { position: { x: 1, y: 2, z: 3 }, heading: 90, interior: 0 });
  },
};
