"""Write a Bardo gamemode in Python.

Define the handlers that you need as functions of the entry module:

    start(settings: dict[str, Any])
    player_death(death: Death)
    player_join(player: Life, returning: bool) -> JoinChoice
    player_leave(player: Life)
    player_spawn(player: Life, point: Spawn, cause: SpawnCause)
    timer(name: str, data: Any)
    game_event(name: str, player: Life | None, data: Any)
    grave_looted(grave: Grave, looter: Life, taken: list[Stack])
    grave_expired(grave: Grave)

A call that the host turns down returns a `Refusal`, which is false, and changes nothing.

Modules are imported when the gamemode is built. So import at the top of a file, and leave calls to
this package to the handlers.
"""

from . import commands as commands
from . import items, players, storage, timers
from . import show as show
from ._env import Audience, Level, emit, log, now_ms, random, spawn_points
from ._life import Death, Grave, Life, Player
from ._values import CarriedStack, JoinChoice, Refusal, Spawn, SpawnCause, SpawnPoint, Stack, Vec3

# `from bardo import *` must not replace a name of the author's, so this list never grows.
__all__ = [
    "Audience",
    "CarriedStack",
    "Death",
    "Grave",
    "JoinChoice",
    "Level",
    "Life",
    "Player",
    "Refusal",
    "Spawn",
    "SpawnCause",
    "SpawnPoint",
    "Stack",
    "Vec3",
    "emit",
    "items",
    "log",
    "now_ms",
    "players",
    "random",
    "spawn_points",
    "storage",
    "timers",
]
