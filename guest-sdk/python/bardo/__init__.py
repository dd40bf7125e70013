"""Write a Bardo gamemode in Python.

Define the handlers that you need as functions of the entry module, such as:

    start(settings: dict[str, Any])
    player_death(death: Death)
    player_join(player: Life, returning: bool) -> JoinChoice
    timer(name: str, data: Any)

A call that the host turns down returns a `Refusal`, which is false, and changes nothing.

Modules are imported when the gamemode is built. So import at the top of a file, and leave calls to
this package to the handlers.
"""
# ruff: noqa: F405

from . import commands as commands
from . import items, players, storage, timers
from . import show as show
from ._api import *  # noqa: F403
from ._values import Refusal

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
