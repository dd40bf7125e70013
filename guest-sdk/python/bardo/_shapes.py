"""What has a shape of its own in Python, on its way to the bindings and back.

A record from the bindings is new each time, and has the same fields as the SDK's class. So it is
given that class, for a quarter of the fuel that making a frozen dataclass costs.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from wit_world.exports import player_events
from wit_world.imports import env, holders, items, players, respawn, types

from . import _wire as wire
from ._values import (
    Audience,
    CarriedStack,
    Done,
    Holder,
    JoinChoice,
    Keep,
    LifeBase,
    Looters,
    NewPile,
    Position,
    Refusal,
    Slot,
    Spawn,
    SpawnPoint,
    Stack,
    Vec3,
)

# What `Vec3(x, y, z)` comes to.
_new_tuple = tuple.__new__

_LOOTERS: dict[str, items.Looters] = {
    "usual": items.Looters_Usual(),
    "everyone": items.Looters_Everyone(),
}
_AUDIENCES: dict[str, env.Audience] = {"all": env.Audience_All(), "server": env.Audience_Server()}
_JOIN_CHOICES: dict[str, player_events.JoinChoice] = {
    "usual": player_events.JoinChoice_Usual(),
    "hold": player_events.JoinChoice_Hold(),
}


class LifeByHand(LifeBase):
    def set_respawn(self, delay_ms: float | None = None, point: Spawn | None = None) -> Done:
        """Decides this ended life's respawn, once, whichever mod asks. Ends this mod's hold.

        The delay counts from the death. What is left out comes from the host's defaults.
        """
        if delay_ms is None or (type(delay_ms) is int and 0 <= delay_ms <= wire.MAX_U32):
            delay = delay_ms
        else:
            # What no u32 holds goes as the largest, which the host refuses as `invalid-delay`.
            fits = 0 <= wire.to_number(delay_ms, "delay_ms") <= wire.MAX_U32
            delay = int(delay_ms) if fits else wire.MAX_U32
        at = None if point is None else to_spawn(point)
        return wire.act(respawn.set_respawn, to_life(self), delay, at)

    def info(self) -> contract.Player | Refusal:
        """This life's player as they are now, which may be in a later life."""
        return get_player(self)

    def set_item_loss(
        self,
        keep: Keep,
        *,
        rest: contract.Destination = "grave",
        position: Position | None = None,
        lifetime_ms: float | None = None,
        looters: Looters = "usual",
    ) -> Done:
        """Replaces the zone's rule for this death, in its `player_death`. Needs `item-loss`.

        `keep` is all, that many of the most valuable units, or indexes into `carried()`.
        """
        loss = items.Loss(
            to_keep(keep),
            contract.to_destination(rest),
            None if position is None else to_vec3(position),
            None if lifetime_ms is None else wire.to_u32(lifetime_ms, "lifetime_ms"),
            to_looters(looters),
        )
        return wire.act(items.set_item_loss, to_life(self), loss)


def get_player(player: LifeBase | int) -> contract.Player | Refusal:
    """A player, online or kept."""
    found = wire.ask(players.get, to_player_id(player))
    return found if isinstance(found, Refusal) else contract.from_player(found)


def from_life(life: Any) -> contract.Life:
    life.__class__ = contract.Life
    made: contract.Life = life
    return made


def to_life(life: LifeBase) -> types.Life:
    if not isinstance(life, LifeBase):
        raise TypeError(f"expected a life, not {life!r}")
    return life  # type: ignore[return-value]  # The bindings only read its fields.


def _is_id(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**64


def to_player_id(player: LifeBase | int) -> int:
    if isinstance(player, LifeBase):
        return player.player
    if not _is_id(player):
        raise TypeError(f"a player must be a life or a player id, not {player!r}")
    return player


def _store_life(value: object) -> dict[str, int]:
    if not isinstance(value, LifeBase):
        raise TypeError(f"JSON cannot hold {value!r}; use dicts, lists, text, numbers and lives")
    return {"player": value.player, "number": value.number}


def _restore_life(fields: dict[str, Any]) -> Any:
    is_life = len(fields) == 2 and _is_id(fields.get("player")) and _is_id(fields.get("number"))
    return contract.Life(**fields) if is_life else fields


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
    if type(value) is int:
        return repr(value)
    text = _ENCODER.encode(value)
    if _DOUBTFUL_KEY.search(text):
        _check_keys(value)
    return text


def from_json(text: str | None) -> Any:
    if text is None:
        return None
    # `decode` skips blanks with regular expressions, which cost more than most values do.
    if not text[:1].isspace():
        value, end = _DECODER.raw_decode(text)
        if end == len(text):
            return value
    return _DECODER.decode(text)


def to_vec3(position: Position) -> types.Vec3:
    x, y, z = position
    if isinstance(x, wire.NUMBERS) and isinstance(y, wire.NUMBERS) and isinstance(z, wire.NUMBERS):
        return types.Vec3(float(x), float(y), float(z))
    return types.Vec3(wire.to_number(x, "x"), wire.to_number(y, "y"), wire.to_number(z, "z"))


def from_vec3(position: types.Vec3) -> Vec3:
    return _new_tuple(Vec3, (position.x, position.y, position.z))


def to_spawn(point: Spawn) -> types.Spawn:
    if not isinstance(point, Spawn):
        raise TypeError(f"a point must be a Spawn, as in Spawn((1, 2, 3)), not {point!r}")
    return types.Spawn(
        to_vec3(point.position),
        wire.to_number(point.heading, "heading"),
        wire.to_u32(point.interior, "interior"),
        to_json(point.data),
    )


def from_spawn(point: types.Spawn) -> Spawn:
    return Spawn(from_vec3(point.position), point.heading, point.interior, from_json(point.data))


def from_spawn_point(spawn: env.SpawnPoint) -> SpawnPoint:
    point = from_spawn(spawn.point)
    return SpawnPoint(point.position, point.heading, point.interior, point.data, spawn.team)


def from_stack(stack: Any) -> Stack:
    stack.data = from_json(stack.data)
    stack.__class__ = Stack
    made: Stack = stack
    return made


def from_carried_stack(held: items.CarriedStack) -> CarriedStack:
    stack: Any = held.stack
    stack.data, stack.slot = from_json(stack.data), held.slot
    stack.__class__ = CarriedStack
    made: CarriedStack = stack
    return made


def to_stack(stack: Stack) -> items.Stack:
    # What is no whole u32 goes as 0, which the host refuses as `invalid-item`.
    quantity = wire.to_number(stack.quantity, "quantity")
    whole = int(quantity) if quantity.is_integer() and 0 <= quantity <= wire.MAX_U32 else 0
    return items.Stack(wire.to_text(stack.item, "item"), whole, to_json(stack.data))


def to_keep(keep: Keep) -> items.Keep:
    if isinstance(keep, str):
        return wire.choose({"everything": items.Keep_Everything()}, keep, "keep")
    if isinstance(keep, Iterable):
        return items.Keep_Stacks([wire.to_u32(index, "an index") for index in keep])
    return items.Keep_Top(wire.to_u32(keep, "keep"))


def to_looters(looters: Looters) -> items.Looters:
    if isinstance(looters, str):
        return wire.choose(_LOOTERS, looters, "looters")
    return items.Looters_Only([to_player_id(looter) for looter in looters])


def to_audience(to: Audience) -> env.Audience:
    if isinstance(to, str):
        return wire.choose(_AUDIENCES, to, "an audience")
    return env.Audience_Player(to_player_id(to))


def to_new_pile(pile: NewPile) -> holders.NewPile:
    if not isinstance(pile, NewPile):
        raise TypeError(f"a pile must be a NewPile, as in NewPile((1, 2, 3)), not {pile!r}")
    return holders.NewPile(
        to_vec3(pile.position),
        wire.to_u32(pile.interior, "interior"),
        None if pile.lifetime_ms is None else wire.to_u32(pile.lifetime_ms, "lifetime_ms"),
        to_looters(pile.looters),
    )


def to_holder(holder: Holder) -> holders.Holder:
    if isinstance(holder, str):
        return holders.Holder_Grave(wire.to_text(holder, "a grave's id"))
    if isinstance(holder, NewPile):
        return holders.Holder_Pile(to_new_pile(holder))
    if isinstance(holder, Slot):
        name = wire.to_text(holder.name, "a slot")
        return holders.Holder_Slot(holders.Slot(to_player_id(holder.player), name))
    if not isinstance(holder, LifeBase | int):
        raise TypeError(f"a holder is a life, a Slot, a grave's id or a NewPile, not {holder!r}")
    return holders.Holder_Player(to_player_id(holder))


def to_join_choice(choice: JoinChoice) -> player_events.JoinChoice:
    if isinstance(choice, Spawn):
        return player_events.JoinChoice_At(to_spawn(choice))
    return wire.choose(_JOIN_CHOICES, choice or "usual", "player_join's answer, if no Spawn,")


# Last, since its `Life` is derived from the class above.
from . import _types as contract  # noqa: E402
