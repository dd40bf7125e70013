// Gun game. The rules, with the default settings:
//
// 1. There are no teams. Everyone starts at level 1, with the first of six weapons.
// 2. Killing another player, with anything, earns the next level and its weapon.
// 3. Being killed with the knife, or by one's own hand, costs a level. Leaving costs them all.
// 4. A kill at the last level wins. For 10 s no level changes, and then everyone is at level 1.
// 5. The dead come back after 2 s, at the host's spawn point that is then farthest from the living.
//
// The game gets the emit `weapon`, with the name of the one to hand out. Add-ons get messages:
//
//   gun-game.level   A player's level changed: { level, previous, levels, weapon }
//   gun-game.won     A player won the round
//   gun-game.round   A new round began

import {
  type Death,
  emit,
  type Life,
  players,
  publish,
  type Spawn,
  show,
  spawnPoints,
  storage,
  timers,
  type Vec3,
} from "bardo";

/** As in gamemode.toml. */
interface Settings {
  weapons: string[];
  shaming_weapon: string;
  respawn_ms: number;
  intermission_ms: number;
}

/** One from an earlier round counts as level 1, so a new round rewrites nobody's. */
interface Standing {
  round: number;
  level: number;
}

const NEXT_ROUND = "next-round";
/** Looking at no more players than this bounds a respawn's fuel on a full server. */
const MAX_WATCHED = 32;

let settings: Settings;

export function start(given: Settings): void {
  if (given.weapons.length === 0) throw new Error("the setting `weapons` needs a name or more");
  settings = given;
}

function round(): number {
  return storage.get<number>("round").value ?? 1;
}

function levelOf(life: Life): number {
  const standing = storage.get<Standing>(`level:${life.player}`).value;
  return standing?.round === round() ? Math.min(standing.level, settings.weapons.length) : 1;
}

/** With no `to`, arms everyone. */
function arm(level: number, to?: Life): void {
  const weapon = settings.weapons[level - 1];
  emit("weapon", weapon, to);
  show.hud("level", `Level ${level} of ${settings.weapons.length}: ${weapon}`, to);
}

function move(life: Life, by: number): void {
  const [previous, levels] = [levelOf(life), settings.weapons.length];
  const level = previous + by;
  // Nothing would remove what is stored for a player who has left.
  if (level < 1 || !life.info().value?.online) return;
  if (level > levels) {
    win(life);
  } else if (storage.set(`level:${life.player}`, { round: round(), level }).ok) {
    arm(level, life);
    const weapon = settings.weapons[level - 1];
    publish("gun-game.level", life, { level, previous, levels, weapon });
  }
}

function win(life: Life): void {
  timers.set(NEXT_ROUND, settings.intermission_ms);
  show.announce(`${life.info().value?.name} wins`);
  show.countdown(NEXT_ROUND, "Next round in", settings.intermission_ms);
  publish("gun-game.won", life);
}

export function playerDeath({ victim, killer, weapon }: Death): void {
  victim.setRespawn({ delayMs: settings.respawn_ms });
  if (!killer || timers.remainingMs(NEXT_ROUND).value !== undefined) return;
  const isSuicide = killer.player === victim.player;
  if (isSuicide || weapon === settings.shaming_weapon) move(victim, -1);
  if (!isSuicide) move(killer, 1);
}

export function chooseSpawn(): Spawn | undefined {
  const points = spawnPoints();
  if (points.length < 2) return undefined;
  const living = (players.all().value ?? []).slice(0, MAX_WATCHED).flatMap((life) => {
    const player = life.info().value;
    return player?.state === "alive" || player?.state === "respawning" ? [player.position] : [];
  });
  const room = ({ x, y, z }: Vec3): number =>
    Math.min(...living.map((other) => Math.hypot(other.x - x, other.y - y, other.z - z)));
  const rooms = points.map(({ position }) => room(position));
  return points[rooms.indexOf(Math.max(...rooms))];
}

export function playerSpawn(player: Life): void {
  arm(levelOf(player), player);
}

export function playerJoin(player: Life, returning: boolean): undefined {
  // One who comes back alive does not spawn.
  if (returning) arm(levelOf(player), player);
}

export function playerLeave(player: Life): void {
  storage.remove(`level:${player.player}`);
}

export function timer(): void {
  storage.set("round", round() + 1);
  arm(1);
  publish("gun-game.round");
}
