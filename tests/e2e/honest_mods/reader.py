"""Reads each kind of input through the SDK, and prints how many entries it has."""

from typing import Any

import bardo


def count(values: Any) -> int:
    return len(values)


def entries(stacks: Any) -> int:
    return sum(count(stack.data) for stack in stacks)


def game_event(name: str, player: bardo.Life | None, data: Any) -> None:
    if name == "data":
        print(count(data))
    elif name == "recall":
        print(count(bardo.storage.get("kept")))
    elif name == "carried" and player:
        print(entries(player.carried()))
    else:
        print(count(bardo.players.all()))


def timer(_name: str, data: Any) -> None:
    print(count(data))


def grave_looted(_grave: bardo.Grave, _looter: bardo.Life, taken: list[bardo.Stack]) -> None:
    print(entries(taken))
