from typing import Any

from bardo import Death, Life, Spawn, emit, storage

settings: dict[str, Any] = {}


def start(given: dict[str, Any]) -> None:
    settings.update(given)


def player_death(death: Death) -> None:
    death.victim.set_respawn(settings["respawn_ms"], Spawn((0, 10, 0)))
    if death.killer and death.killer != death.victim:
        kills = (storage.get(f"kills:{death.killer.player}") or 0) + 1
        storage.set(f"kills:{death.killer.player}", kills)
        emit("kills", kills, death.killer)


def player_leave(player: Life) -> None:
    storage.remove(f"kills:{player.player}")
