// Uses every import and export, and reports what it sees. The other languages do the same.

import * as bardo from "bardo";

const { items, players, storage, timers } = bardo;
const POINT = {
  position: { x: 1.5, y: 2, z: -3 },
  heading: 450,
  interior: 7,
  data: { shield: true },
};

/** @type {(name: string, ...values: unknown[]) => void} */
const note = (name, ...values) => bardo.emit(name, values, "server");
/** @type {(result: bardo.Result<unknown>) => string} */
const code = (result) => result.error ?? "ok";

/** @type {(settings: { greeting: string }) => void} */
export function start(settings) {
  note("start", settings.greeting, bardo.nowMs());
  for (const level of /** @type {const} */ (["debug", "info", "warn", "error"]))
    bardo.log(level, level);
}

/** @type {(life: bardo.Life, returning: boolean) => bardo.JoinChoice} */
export function playerJoin(life, returning) {
  const { key, name, team, state, online } = life.info().value ?? {};
  note("join", life, returning, key, name, team, state, online);
  if (key === "held") return "hold";
  return key === "placed" ? POINT : undefined;
}

/** @type {(life: bardo.Life) => void} */
export function playerLeave(life) {
  const player = players.get(life.player).value;
  note("leave", player?.life, player?.online, player?.position, player?.interior);
}

/** @type {(life: bardo.Life, point: bardo.Spawn, cause: string) => void} */
export function playerSpawn(life, point, cause) {
  note("spawn", life, point.position, point.heading, point.interior, point.data, cause);
}

/** @type {(death: bardo.Death) => bardo.Loss} */
function lossFor({ weapon, killer }) {
  if (weapon === "top" && killer) {
    const position = { x: 4, y: 0, z: 4 };
    return { keep: 1, rest: "pile", position, lifetimeMs: 5000, looters: [killer] };
  }
  if (weapon === "stacks") return { keep: [0], looters: "everyone" };
  return weapon === "destroy" ? { keep: 0, rest: "destroy" } : { keep: "everything" };
}

/** @type {(death: bardo.Death) => void} */
export function playerDeath(death) {
  const { victim, position } = death;
  note(
    "death",
    victim,
    death.killer,
    death.weapon,
    death.bodyPart,
    position,
    death.interior,
    death.atMs,
  );
  if (death.weapon === "void") {
    note("eliminate", code(victim.eliminate()));
    return;
  }
  const zone = items.zoneAt(position);
  note("victim", victim.killedBy().value, victim.inDuel().value, victim.isSkulled().value, zone);
  for (const held of victim.carried().value ?? []) {
    note("carried", held.item, held.quantity, held.data, held.slot, items.value(held.item));
  }
  note("loss", code(victim.setItemLoss(lossFor(death))), code(victim.setItemLoss(lossFor(death))));
  note("hold", code(victim.holdRespawn()), code(timers.set("wake", 1000, victim)));
}

/** @type {(name: string, victim: bardo.Life) => void} */
export function timer(name, victim) {
  note("timer", name, code(victim.releaseRespawn()));
  note("decide", code(victim.setRespawn({ point: { position: { x: Number.NaN, y: 8, z: 7 } } })));
  note("decide", code(victim.setRespawn({ delayMs: 4000000 })));
  const point = { position: { x: 9, y: 8, z: 7 } };
  note("decide", code(victim.setRespawn({ delayMs: 2000, point })));
  note("decide", code(victim.setRespawn()));
}

/** @type {(from: bardo.Holder, to: bardo.Holder, quantity: number) => bardo.Result<string | undefined>} */
function moveGems(from, to, quantity) {
  return items.transfer({ from, to, stacks: [{ item: "gem", quantity, data: { cut: 2 } }] });
}

/** @type {Record<string, (life: bardo.Life, data: unknown) => void>} */
const events = {
  storage(life) {
    for (const key of ["k:a", "k:b", "k:c", "other"]) storage.set(key, life);
    note("remove", code(storage.remove("k:b")), storage.get("k:b").value);
    note("keys", storage.keys("k:").value, storage.keys("k:", "k:c").value);
    const stored = storage.get("k:a").value;
    note("stored", stored instanceof bardo.Life && stored.info().value?.key);
    timers.set("never", 500);
    note("remaining", timers.remainingMs("never").value, code(timers.cancel("never")));
    note("remaining", timers.remainingMs("never").value);
  },
  items(life) {
    note("give", code(life.give({ item: "gem", quantity: 5, data: { cut: 2 } })));
    note("take", code(life.take({ item: "gem", quantity: 2, data: { cut: 2 } })));
    note("take", code(life.take({ item: "gem", quantity: 1 })));
    note("give", code(life.give({ item: "gem", quantity: 0 })));
    note(
      "mark",
      code(life.setSkulled(true)),
      code(life.setTeam("red")),
      code(life.setTeam(undefined)),
    );
  },
  revive(life) {
    note("revive", code(life.spawnNow(POINT)), code(life.spawnNow()));
  },
  world() {
    note("players", players.all().value, players.find("ann").value, code(players.find("nobody")));
    note("chance", bardo.random());
    for (const point of bardo.spawnPoints())
      note("point", point.position.x, point.heading, point.team);
  },
  echo(life, data) {
    note("echo", code(bardo.emit("echo", data, life ?? "all")));
  },
  show(life) {
    const { show } = bardo;
    note("show", code(show.chat('a "é"\n', life)), code(show.announce("Go")));
    note("show", code(show.hud("a", "Lap 1")), code(show.hud("a", undefined, life)));
    note("show", code(show.countdown("b", "Back in", 1500, life)));
    const rows = [
      { name: 'A"', score: 3 },
      { name: "B", score: -0.1 },
    ];
    note("show", code(show.scoreboard("Kills", rows)), code(show.scoreboard(undefined, [], life)));
  },
  command(_, data) {
    const command = bardo.commands.read("command", data);
    if (command) note("command", command.name, command.text, command.args[0], command.args[1]);
  },
  talk(life) {
    const team = code(life.setSecretTeam("spy"));
    const whisper = code(bardo.emitToTeam("spy", "whisper", { n: 1 }));
    const full = code(bardo.publish("ping", life, { n: "é" }));
    note("talk", team, whisper, full, code(bardo.publish("ping")), storage.version().value);
  },
  move(life) {
    const hand = { player: life, slot: "hand" };
    const held = code(moveGems({ player: life }, hand, 1));
    const near = { position: { x: 1, y: 0, z: 1 }, lifetimeMs: 5000 };
    const pile = moveGems(hand, { pile: { ...near, looters: "everyone" } }, 1).value ?? "";
    const greedy = code(moveGems({ grave: pile }, life, 2));
    const lost = code(moveGems(life, { grave: "x" }, 1));
    const far = { position: { x: 2, y: 0, z: 2 }, interior: 4, lifetimeMs: 9000, looters: [life] };
    const dropped = items.dropPile([{ item: "bread", quantity: 2 }], far).value;
    note("move", held, pile, greedy, lost, dropped);
    for (const it of items.graves().value ?? []) {
      const [{ item, quantity, data }] = it.contents;
      const place = [it.position, it.interior];
      note(
        "grave",
        it.id,
        it.pile,
        it.owner,
        ...place,
        it.expiresAtMs,
        it.pending,
        item,
        quantity,
        data,
      );
    }
    note(
      "pages",
      items.graves(life).value?.length,
      items.graves(undefined, "gravestone_1").value?.length,
    );
  },
  combat(life) {
    const attackers = life.attackers().value ?? [];
    for (const it of attackers) note("attacker", it.life, it.damage, it.weapon, it.lastAtMs);
    note("kill", code(life.kill({ killer: attackers[0].life, weapon: "void" })), code(life.kill()));
  },
  release() {
    note("release", code(bardo.releaseAll()));
  },
  charge(life) {
    note("charge", code(life.take({ item: "coins", quantity: 5 })));
  },
  fail() {
    storage.set("k:lost", true);
    throw new Error("on purpose");
  },
};

/** @type {(name: string, life: bardo.Life, data: unknown) => void} */
export function gameEvent(name, life, data) {
  events[name](life, data);
}

/** @type {(grave: bardo.Grave, looter: bardo.Life, taken: bardo.Stack[]) => void} */
export function graveLooted(grave, looter, taken) {
  note("looted", grave.id, grave.pile, grave.owner, grave.position, grave.interior, looter);
  for (const stack of taken) note("taken", stack.item, stack.quantity, stack.data);
}

/** @type {(grave: bardo.Grave) => void} */
export function graveExpired(grave) {
  note("expired", grave.id, grave.pile);
}

/** @type {(victim: bardo.Life, grave: string | undefined) => void} */
export function deathSettled(victim, grave) {
  note("settled", victim, grave);
}

/** @type {(victim: bardo.Life, wish: unknown) => bardo.Spawn | undefined} */
export function chooseSpawn(victim, wish) {
  note("choose", victim, wish);
  return wish === "anywhere" ? undefined : POINT;
}

/** @type {(life: bardo.Life, oldTeam: string | undefined, newTeam: string | undefined) => void} */
export function teamChanged(life, oldTeam, newTeam) {
  note("team", life, oldTeam, newTeam);
}

/** @type {(sender: string, topic: string, life: bardo.Life | undefined, data: unknown) => void} */
export function message(sender, topic, life, data) {
  note("message", sender, topic, life, data);
}

/** @type {(pile: string, looter: bardo.Life, taken: bardo.Stack[]) => void} */
export function pileLooted(pile, looter, taken) {
  note("pile", pile, looter, taken[0].item, taken[0].quantity);
}

/** @type {(pile: string) => void} */
export function pileExpired(pile) {
  note("gone", pile);
}

/** @type {(life: bardo.Life, stacks: bardo.Stack[], adding: boolean) => void} */
export function orderShort(life, stacks, adding) {
  note("short", life, stacks[0].item, stacks[0].quantity, adding);
}
