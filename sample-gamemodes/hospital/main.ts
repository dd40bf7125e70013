// A roleplay server's death. The fallen lie where they are until a medic revives them, they give up
// or they bleed out.

import {
  commands,
  type Death,
  emit,
  type Life,
  nowMs,
  type Player,
  players,
  show,
  timers,
  type Vec3,
} from "bardo";
import type { Patient } from "./patients.ts";
import * as patients from "./patients.ts";
import { type Hospital, type Settings, settings } from "./settings.ts";

export function start(given: Settings): void {
  if (given.hospitals.length === 0 || given.hospitals.some((at) => at.position?.length !== 3)) {
    throw new Error("the setting `hospitals` needs one entry or more, each with a `position`");
  }
  Object.assign(settings, given);
}

function distance(a: Vec3, b: Vec3): number {
  return Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

function door({ position: [x, y, z] }: Hospital): Vec3 {
  return { x, y, z };
}

function admit({ life, position }: Patient, delayMs = 0): void {
  const hospital = settings.hospitals.reduce((nearest, other) =>
    distance(door(other), position) < distance(door(nearest), position) ? other : nearest,
  );
  const data = { hospital: hospital.name, fee: settings.fee };
  const point = { position: door(hospital), heading: hospital.heading, data };
  if (!life.setRespawn({ delayMs, point }).ok) life.releaseRespawn();
  patients.discharge(life.player);
  if (delayMs === 0) show.hud("patient", undefined, life);
}

export function playerDeath({ victim, position, interior, atMs }: Death): void {
  const patient = { life: victim, position, interior, fellAtMs: atMs };
  const bleeding = timers.set(`bleed-out:${victim.player}`, settings.bleed_out_ms, victim);
  // Without both, nothing would end the hold.
  if (!bleeding.ok || !patients.save(patient)) {
    admit(patient, settings.bleed_out_ms);
    return;
  }
  victim.holdRespawn();
  const name = victim.info().value?.name;
  emit("downed", { name, position, bleed_out_ms: settings.bleed_out_ms });
  show.countdown("patient", "You bleed out in", settings.bleed_out_ms, victim);
  show.chat(`Wait for a medic, or type /giveup after ${settings.give_up_ms / 1000} s.`, victim);
}

/** However the next life came about. */
export function playerSpawn(player: Life): void {
  if (patients.find(player.player)) show.hud("patient", undefined, player);
  patients.discharge(player.player);
}

/** Logging out saves no time and no fee. */
export function playerLeave(player: Life): void {
  const patient = patients.find(player.player);
  if (patient) admit(patient, settings.bleed_out_ms);
}

function canTreat(medic: Player, patient: Patient): boolean {
  return (
    medic.online &&
    medic.state === "alive" &&
    medic.team === settings.medic_team &&
    medic.interior === patient.interior &&
    distance(medic.position, patient.position) <= settings.revive_range
  );
}

function candidates(data: unknown): Patient[] {
  const target = (data as { target?: unknown } | undefined)?.target;
  if (typeof target !== "string") return patients.some();
  const life = players.find(target).value;
  const patient = life && patients.find(life.player);
  return patient ? [patient] : [];
}

function beginRevive(medic: Player, data: unknown): void {
  const [patient] = candidates(data)
    .filter((each) => !each.medic && canTreat(medic, each))
    .sort((a, b) => distance(a.position, medic.position) - distance(b.position, medic.position));
  if (patient && timers.set(`revive:${patient.life.player}`, settings.revive_ms, patient.life).ok) {
    patients.save({ ...patient, medic: medic.life });
    emit("reviving", { medic: medic.name, in_ms: settings.revive_ms }, patient.life);
    show.chat(`${medic.name} is reviving you.`, patient.life);
  }
}

/** The medic must still be there, in the same life. */
function finishRevive(patient: Patient): void {
  const medic = patient.medic?.info().value;
  const { position, interior } = patient;
  const point = { position, interior, data: { health: settings.revive_health } };
  const present = medic?.life.equals(patient.medic) && canTreat(medic, patient);
  if (!present || !patient.life.spawnNow(point).ok) {
    patients.save({ ...patient, medic: undefined });
    emit("revive-failed", undefined, patient.life);
  }
}

export function gameEvent(name: string, player: Life | undefined, data: unknown): void {
  const typed = commands.read(name, data)?.name;
  if (player && (name === "revive" || typed === "revive")) {
    const medic = player.info().value;
    if (medic?.team === settings.medic_team) beginRevive(medic, data);
  } else if (player && (name === "give-up" || typed === "giveup")) {
    const patient = patients.find(player.player);
    if (patient && nowMs() >= patient.fellAtMs + settings.give_up_ms) admit(patient);
  }
}

export function timer(name: string, life: Life): void {
  const patient = patients.find(life.player);
  if (!patient?.life.equals(life)) return;
  if (name.startsWith("revive:")) finishRevive(patient);
  else admit(patient);
}
