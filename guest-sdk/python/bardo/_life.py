"""A life, and everything that can be done to one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from wit_world.imports import items, players, respawn, types

from . import _wire as wire
from ._values import CarriedStack, Done, Position, Refusal, Spawn, Stack, Vec3

_DESTINATIONS = {wire.word(case): case for case in items.Destination}
_LOOTERS: dict[str, items.Looters] = {
    "usual": items.Looters_Usual(),
    "everyone": items.Looters_Everyone(),
}


@dataclass(frozen=True)
class Life:
    """One life of one player.

    A stale one can never touch a later life, and it keeps its methods in storage and in a timer's
    data.
    """

    player: int
    """An id that is never reused."""
    number: int
    """Counts up from 1 across the world; 0 before the player's first spawn."""

    def set_respawn(self, delay_ms: float | None = None, point: Spawn | None = None) -> Done:
        """Decides this ended life's respawn, once, whichever mod asks. Ends this mod's hold.

        The delay counts from the death. What is left out comes from the host's defaults.
        """
        delay = None
        if delay_ms is not None:
            # What no u32 holds goes as the largest, which the host refuses as `invalid-delay`.
            fits = 0 <= wire.to_number(delay_ms, "delay_ms") <= wire.MAX_U32
            delay = int(delay_ms) if fits else wire.MAX_U32
        at = None if point is None else to_spawn(point)
        return wire.act(respawn.set_respawn, self._wire(), delay, at)

    def hold_respawn(self) -> Done:
        """Blocks the respawn until this mod releases or decides it, or the maximum delay passes."""
        return wire.act(respawn.hold_respawn, self._wire())

    def release_respawn(self) -> Done:
        """Ends this mod's hold on a dead or waiting player."""
        return wire.act(respawn.release_respawn, self._wire())

    def spawn_now(self, point: Spawn | None = None) -> Done:
        """Starts the player's next life at once, over any decision and hold but not a duel."""
        return wire.act(respawn.spawn_now, self._wire(), None if point is None else to_spawn(point))

    def info(self) -> Player | Refusal:
        """This life's player as they are now, which may be in a later life."""
        return get_player(self)

    def killed_by(self) -> str | Refusal:
        """The sanitised text for what ended this life."""
        return wire.ask(players.killed_by, self._wire())

    def in_duel(self) -> bool | Refusal:
        """Whether the game has the player in a duel."""
        return wire.ask(players.in_duel, self.player)

    def set_team(self, team: str | None) -> Done:
        """Moves the player to a team, or out of any."""
        name = None if team is None else wire.to_text(team, "a team")
        return wire.act(players.set_team, self.player, name)

    def carried(self) -> list[CarriedStack] | Refusal:
        """The inventory, then the equipment. In `player_death` the victim still has it all."""
        carried = wire.ask(items.carried, self.player)
        if isinstance(carried, Refusal):
            return carried
        return [
            CarriedStack(
                held.stack.item, held.stack.quantity, from_json(held.stack.data), held.slot
            )
            for held in carried
        ]

    def is_skulled(self) -> bool | Refusal:
        """Whether the player is skulled, and so keeps nothing in a safe zone."""
        return wire.ask(items.is_skulled, self.player)

    def set_skulled(self, skulled: bool) -> Done:
        """Skulls the player until their next respawn, or clears the skull. Needs `item-loss`."""
        return wire.act(items.set_skulled, self.player, bool(skulled))

    def set_item_loss(
        self,
        keep: Literal["everything"] | int | Iterable[int],
        *,
        rest: Literal["grave", "pile", "destroy"] = "grave",
        position: Position | None = None,
        lifetime_ms: float | None = None,
        looters: Literal["usual", "everyone"] | Iterable[Life | int] = "usual",
    ) -> Done:
        """Replaces the zone's rule for this death, in its `player_death`. Needs `item-loss`.

        `keep` is all, that many of the most valuable units, or indexes into `carried()`.
        """
        loss = items.Loss(
            _to_keep(keep),
            wire.choose(_DESTINATIONS, rest, "rest"),
            None if position is None else wire.to_vec3(position),
            None if lifetime_ms is None else wire.to_u32(lifetime_ms, "lifetime_ms"),
            wire.choose(_LOOTERS, looters, "looters")
            if isinstance(looters, str)
            else items.Looters_Only([to_player_id(looter) for looter in looters]),
        )
        return wire.act(items.set_item_loss, self._wire(), loss)

    def give(self, stack: Stack) -> Done:
        """Adds to the inventory, all of it or nothing. Needs `give-items`."""
        return wire.act(items.give, self.player, _to_stack(stack))

    def take(self, stack: Stack) -> Done:
        """Removes from a living player's inventory, all of it or nothing. Needs `take-items`."""
        return wire.act(items.take, self.player, _to_stack(stack))

    def _wire(self) -> types.Life:
        return types.Life(self.player, self.number)


@dataclass(frozen=True)
class Death:
    """A committed death."""

    victim: Life
    killer: Life | None
    """The killer's current life, which is `victim` for a suicide."""
    weapon: str
    body_part: str
    position: Vec3
    interior: int
    at_ms: int


@dataclass(frozen=True)
class Player:
    """A player, as of the call."""

    life: Life
    key: str
    """The game's own name for the player."""
    name: str
    team: str | None
    state: Literal["waiting", "alive", "dead", "respawning"]
    online: bool
    position: Vec3
    interior: int


@dataclass(frozen=True)
class Grave:
    """A grave or pile, as it was before the event."""

    id: str
    pile: bool
    owner: Life
    position: Vec3
    interior: int


def get_player(player: Life | int) -> Player | Refusal:
    """A player, online or kept."""
    found = wire.ask(players.get, to_player_id(player))
    if isinstance(found, Refusal):
        return found
    return Player(
        from_life(found.life),
        found.key,
        found.name,
        found.team,
        wire.word(found.state),
        found.online,
        wire.from_vec3(found.position),
        found.interior,
    )


def from_life(life: types.Life) -> Life:
    return Life(life.player, life.number)


def _is_id(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**64


def to_player_id(player: Life | int) -> int:
    if isinstance(player, Life):
        return player.player
    if not _is_id(player):
        raise TypeError(f"a player must be a life or a player id, not {player!r}")
    return player


def _store_life(value: object) -> dict[str, int]:
    if not isinstance(value, Life):
        raise TypeError(f"JSON cannot hold {value!r}; use dicts, lists, text, numbers and lives")
    return {"player": value.player, "number": value.number}


def _restore_life(fields: dict[str, Any]) -> Any:
    is_life = len(fields) == 2 and _is_id(fields.get("player")) and _is_id(fields.get("number"))
    return Life(**fields) if is_life else fields


_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_store_life)
_DECODER = json.JSONDecoder(object_hook=_restore_life)
# What a key that was a number, a bool or None becomes. Looking is far cheaper than a walk.
_DOUBTFUL_KEY = re.compile(r'"(?:[-0-9][-+.0-9e]*|true|false|null)":')
# Made once: `dict | list` costs fuel each time.
_SEQUENCES = (list, tuple)
_CONTAINERS = (dict, *_SEQUENCES)


def _check_keys(value: object) -> None:
    """The encoder would turn a number into a string, under which the author never looks."""
    if isinstance(value, dict):
        for key in value:
            if not isinstance(key, str):
                raise TypeError(f"a key in JSON must be a str, not {key!r}; use str(key)")
        value = list(value.values())
    if isinstance(value, _SEQUENCES):
        for item in value:
            if isinstance(item, _CONTAINERS):
                _check_keys(item)


def to_json(value: Any) -> str | None:
    if value is None:
        return None
    text = _ENCODER.encode(value)
    if _DOUBTFUL_KEY.search(text):
        _check_keys(value)
    return text


def from_json(text: str | None) -> Any:
    return None if text is None else _DECODER.decode(text)


def to_spawn(point: Spawn) -> types.Spawn:
    if not isinstance(point, Spawn):
        raise TypeError(f"a point must be a Spawn, as in Spawn((1, 2, 3)), not {point!r}")
    return types.Spawn(
        wire.to_vec3(point.position),
        wire.to_number(point.heading, "heading"),
        wire.to_u32(point.interior, "interior"),
        to_json(point.data),
    )


def _to_stack(stack: Stack) -> items.Stack:
    # What is no whole u32 goes as 0, which the host refuses as `invalid-item`.
    quantity = wire.to_number(stack.quantity, "quantity")
    whole = int(quantity) if quantity.is_integer() and 0 <= quantity <= wire.MAX_U32 else 0
    return items.Stack(wire.to_text(stack.item, "item"), whole, to_json(stack.data))


def _to_keep(keep: str | int | Iterable[int]) -> items.Keep:
    if isinstance(keep, str):
        return wire.choose({"everything": items.Keep_Everything()}, keep, "keep")
    if isinstance(keep, Iterable):
        return items.Keep_Stacks([wire.to_u32(index, "an index") for index in keep])
    return items.Keep_Top(wire.to_u32(keep, "keep"))
