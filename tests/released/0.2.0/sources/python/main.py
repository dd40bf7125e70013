"""Uses every import and export, and reports what it sees. The other languages do the same."""

import math
from typing import Any

import bardo
from bardo import (
    Death,
    Grave,
    Life,
    Player,
    Refusal,
    Spawn,
    Stack,
    commands,
    items,
    players,
    show,
    storage,
    timers,
)

POINT = Spawn((1.5, 2, -3), heading=450, interior=7, data={"shield": True})
LEVELS: list[bardo.Level] = ["debug", "info", "warn", "error"]


def note(name: str, *values: object) -> None:
    plain = [value._asdict() if isinstance(value, bardo.Vec3) else value for value in values]
    bardo.emit(name, plain, "server")


def code(answer: object) -> str:
    return answer.code if isinstance(answer, Refusal) else "ok"


def start(settings: dict[str, Any]) -> None:
    note("start", settings["greeting"], bardo.now_ms())
    for level in LEVELS:
        bardo.log(level, level)


def player_join(life: Life, returning: bool) -> bardo.JoinChoice:
    player = life.info()
    assert isinstance(player, Player)
    note("join", life, returning, player.key, player.name, player.team, player.state, player.online)
    if player.key == "held":
        return "hold"
    return POINT if player.key == "placed" else None


def player_leave(life: Life) -> None:
    if player := players.get(life.player):
        note("leave", player.life, player.online, player.position, player.interior)


def player_spawn(life: Life, point: Spawn, cause: str) -> None:
    note("spawn", life, point.position, point.heading, point.interior, point.data, cause)


def choose_loss(death: Death) -> object:
    choose = death.victim.set_item_loss
    if death.weapon == "top" and death.killer:
        return choose(1, rest="pile", position=(4, 0, 4), lifetime_ms=5000, looters=[death.killer])
    if death.weapon == "stacks":
        return choose([0], looters="everyone")
    return choose(0, rest="destroy") if death.weapon == "destroy" else choose("everything")


def player_death(death: Death) -> None:
    victim, place = death.victim, (death.position, death.interior)
    note("death", victim, death.killer, death.weapon, death.body_part, *place, death.at_ms)
    if death.weapon == "void":
        note("eliminate", code(victim.eliminate()))
        return
    zone = items.zone_at(death.position)
    note("victim", victim.killed_by(), victim.in_duel(), victim.is_skulled(), zone)
    for held in victim.carried() or []:
        note("carried", held.item, held.quantity, held.data, held.slot, items.value(held.item))
    note("loss", code(choose_loss(death)), code(choose_loss(death)))
    note("hold", code(victim.hold_respawn()), code(timers.set("wake", 1000, victim)))


def timer(name: str, victim: Life) -> None:
    note("timer", name, code(victim.release_respawn()))
    note("decide", code(victim.set_respawn(point=Spawn((math.nan, 8, 7)))))
    note("decide", code(victim.set_respawn(4_000_000)))
    note("decide", code(victim.set_respawn(2000, Spawn((9, 8, 7)))))
    note("decide", code(victim.set_respawn()))


def use_storage(life: Life) -> None:
    for key in ["k:a", "k:b", "k:c", "other"]:
        storage.set(key, life)
    note("remove", code(storage.remove("k:b")), storage.get("k:b"))
    note("keys", storage.keys("k:"), storage.keys("k:", "k:c"))
    note("stored", storage.get("k:a").info().key)
    timers.set("never", 500)
    note("remaining", timers.remaining_ms("never"), code(timers.cancel("never")))
    note("remaining", timers.remaining_ms("never"))


def use_items(life: Life) -> None:
    note("give", code(life.give(Stack("gem", 5, {"cut": 2}))))
    note("take", code(life.take(Stack("gem", 2, {"cut": 2}))))
    note("take", code(life.take(Stack("gem", 1))))
    note("give", code(life.give(Stack("gem", 0))))
    note(
        "mark", code(life.set_skulled(True)), code(life.set_team("red")), code(life.set_team(None))
    )


def use_show(life: Life) -> None:
    note("show", code(bardo.show.chat('a "é"\n', life)), code(show.announce("Go")))
    note("show", code(show.hud("a", "Lap 1")), code(show.hud("a", None, life)))
    note("show", code(show.countdown("b", "Back in", 1500, life)))
    rows = [('A"', 3), ("B", -0.1)]
    note("show", code(show.scoreboard("Kills", rows)), code(show.scoreboard(None, [], life)))


def use_messages(life: Life) -> None:
    team = code(life.set_secret_team("spy"))
    whisper = code(bardo.emit_to_team("spy", "whisper", {"n": 1}))
    full = code(bardo.publish("ping", life, {"n": "é"}))
    note("talk", team, whisper, full, code(bardo.publish("ping")), storage.version())


def use_holders(life: Life) -> None:
    hand, gem = items.Slot(life, "hand"), Stack("gem", 1, {"cut": 2})
    held = code(items.transfer(life, hand, [gem]))
    near = items.NewPile((1, 0, 1), lifetime_ms=5000, looters="everyone")
    pile = str(items.transfer(hand, near, [gem]))
    greedy = code(items.transfer(pile, life, [Stack("gem", 2, {"cut": 2})]))
    lost = code(items.transfer(life, "x", [gem]))
    far = bardo.NewPile((2, 0, 2), interior=4, lifetime_ms=9000, looters=[life])
    note("move", held, pile, greedy, lost, items.drop_pile([Stack("bread", 2)], far))
    for it in items.graves() or []:
        first, place = it.contents[0], (it.position, it.interior)
        held_there = first.item, first.quantity, first.data
        note("grave", it.id, it.pile, it.owner, *place, it.expires_at_ms, it.pending, *held_there)
    note("pages", len(items.graves(life) or []), len(items.graves(after="gravestone_1") or []))


def use_combat(life: Life) -> None:
    attackers = life.attackers() or []
    for it in attackers:
        note("attacker", it.life, it.damage, it.weapon, it.last_at_ms)
    note("kill", code(life.kill(killer=attackers[0].life, weapon="void")), code(life.kill()))


def game_event(name: str, life: Life | None, data: Any) -> None:
    match name:
        case "storage" if life:
            use_storage(life)
        case "items" if life:
            use_items(life)
        case "revive" if life:
            note("revive", code(life.spawn_now(POINT)), code(life.spawn_now()))
        case "world":
            note("players", players.all(), players.find("ann"), code(players.find("nobody")))
            note("chance", bardo.random())
            for point in bardo.spawn_points():
                note("point", point.position[0], point.heading, point.team)
        case "echo":
            note("echo", code(bardo.emit("echo", data, life or "all")))
        case "show" if life:
            use_show(life)
        case "command":
            if command := commands.read(name, data):
                first, second, *_ = [*command.args, None, None]
                note("command", command.name, command.text, first, second)
        case "talk" if life:
            use_messages(life)
        case "move" if life:
            use_holders(life)
        case "combat" if life:
            use_combat(life)
        case "release":
            note("release", code(bardo.release_all()))
        case "charge" if life:
            note("charge", code(life.take(Stack("coins", 5))))
        case "fail":
            storage.set("k:lost", True)
            raise ValueError("on purpose")


def grave_looted(grave: Grave, looter: Life, taken: list[Stack]) -> None:
    note("looted", grave.id, grave.pile, grave.owner, grave.position, grave.interior, looter)
    for stack in taken:
        note("taken", stack.item, stack.quantity, stack.data)


def grave_expired(grave: Grave) -> None:
    note("expired", grave.id, grave.pile)


def death_settled(victim: Life, grave: str | None) -> None:
    note("settled", victim, grave)


def choose_spawn(victim: Life, wish: Any) -> Spawn | None:
    note("choose", victim, wish)
    return None if wish == "anywhere" else POINT


def team_changed(life: Life, old_team: str | None, new_team: str | None) -> None:
    note("team", life, old_team, new_team)


def message(sender: str, topic: str, life: Life | None, data: Any) -> None:
    note("message", sender, topic, life, data)


def pile_looted(pile: str, looter: Life, taken: list[Stack]) -> None:
    note("pile", pile, looter, taken[0].item, taken[0].quantity)


def pile_expired(pile: str) -> None:
    note("gone", pile)


def order_short(life: Life, stacks: list[Stack], adding: bool) -> None:
    note("short", life, stacks[0].item, stacks[0].quantity, adding)
