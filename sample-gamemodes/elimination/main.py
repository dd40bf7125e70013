"""Elimination in rounds.

Whoever is out is held until the next round. While anyone is online the `round` timer is set, so
every hold ends.
"""

import math
import random
from typing import Any

import bardo
from bardo import Death, JoinChoice, Life, Spawn, emit, players, show, timers

from rounds import Round

RING_POINTS = 12
# Spawning no more than this in one call bounds its fuel on a full server.
SPAWNS_PER_CALL = 25

settings: dict[str, Any] = {}
points: list[Spawn] = []
# Asking for every player is dear in Python, so only `start` does. It has more fuel.
online: set[int] = set()


def start(given: dict[str, Any]) -> None:
    if given["lives"] < 1:
        raise ValueError("the setting `lives` must be 1 or more")
    settings.update(given)
    points.extend(bardo.spawn_points() or map(ring_point, range(RING_POINTS)))
    online.update(life.player for life in players.all() or [])
    # The mod may be loaded into a world that already has players.
    if timers.remaining_ms("round") is None and online:
        timers.set("round", 0)


def ring_point(index: int) -> Spawn:
    """A point on the arena's edge, facing its centre."""
    angle, radius = math.tau * index / RING_POINTS, settings["arena_radius"]
    position = round(radius * math.sin(angle), 2), 0, round(radius * math.cos(angle), 2)
    return Spawn(position, heading=round(math.degrees(angle)) + 180)


def open_round(last: Round) -> Round:
    current = Round(last.number + 1, running=True, started_ms=bardo.now_ms())
    timers.set("round", settings["round_ms"])
    emit("round-start", {"round": current.number, "lives": settings["lives"]})
    show.announce(f"Round {current.number}")
    show.countdown("round", "The round ends in", settings["round_ms"])
    return current


def next_round() -> None:
    timers.cancel("spawn")
    if not online:
        timers.cancel("round")
        Round(Round.load().number).save()
        return
    current = open_round(Round.load())
    entrants = sorted(online)
    current.enter(entrants, settings["lives"])
    current.save()
    spawn_entrants(entrants)


def spawn_entrants(ids: list[int]) -> None:
    for player_id in ids[:SPAWNS_PER_CALL]:
        player = players.get(player_id) if player_id in online else None
        if not player or player.life.spawn_now(random.choice(points)):
            continue
        # Someone in a duel comes back when it is over.
        if player.state in ("dead", "waiting"):
            player.life.release_respawn()
    if rest := ids[SPAWNS_PER_CALL:]:
        timers.set("spawn", 0, rest)


def end_round(current: Round) -> None:
    leader = current.leader()
    winner = None if leader is None else players.get(leader)
    emit("round-over", {"round": current.number, "winner": winner.name if winner else None})
    show.announce(f"{winner.name} wins" if winner else "Nobody wins")
    show.countdown("round", "Next round in", settings["intermission_ms"])
    Round(current.number).save()
    timers.set("round", settings["intermission_ms"])


def settle(current: Round) -> None:
    if current.is_decided():
        end_round(current)
    else:
        current.save()


def player_join(life: Life, returning: bool) -> JoinChoice:
    online.add(life.player)
    current = Round.load()
    if timers.remaining_ms("round") is None:
        current = open_round(current)
    else:
        text = "The round ends in" if current.running else "Next round in"
        show.countdown("round", text, timers.remaining_ms("round") or 0, life)
    early = bardo.now_ms() - current.started_ms <= settings["late_join_ms"]
    # Whoever left during this round gave up their place in it.
    if not current.running or not early or (returning and current.entrants > 0):
        emit("spectating", None, life)
        show.chat("You play from the next round.", life)
        return "hold"
    current.enter([life.player], settings["lives"])
    current.save()
    return random.choice(points)


def player_leave(life: Life) -> None:
    online.discard(life.player)
    # In a world that keeps its players, no round would end the hold of one who stays away.
    player = life.info()
    if player and player.state in ("dead", "waiting"):
        life.release_respawn()
    current = Round.load()
    if current.running:
        current.withdraw(life.player)
        settle(current)


def player_death(death: Death) -> None:
    current = Round.load()
    left = current.lose_life(death.victim.player)
    emit("lives", {"left": left}, death.victim)
    show.chat(f"Lives left: {left}" if left else "You are out until the next round.", death.victim)
    if left > 0:
        death.victim.set_respawn(settings["respawn_ms"], random.choice(points))
    else:
        death.victim.hold_respawn()
    if current.running:
        settle(current)


def timer(name: str, data: Any) -> None:
    if name == "spawn":
        spawn_entrants(data)
    elif (current := Round.load()).running:
        end_round(current)
    else:
        next_round()


def game_event(name: str, player: Life | None, data: Any) -> None:
    if name == "reset":
        next_round()
