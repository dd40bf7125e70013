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
        case "fail":
            storage.set("k:lost", True)
            raise ValueError("on purpose")


def grave_looted(grave: Grave, looter: Life, taken: list[Stack]) -> None:
    note("looted", grave.id, grave.pile, grave.owner, grave.position, grave.interior, looter)
    for stack in taken:
        note("taken", stack.item, stack.quantity, stack.data)


def grave_expired(grave: Grave) -> None:
    note("expired", grave.id, grave.pile)
