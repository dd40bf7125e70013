"""The start of each link: `hello`, the events that were missed, and the state if they are gone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ._error import BardoError
from ._link import Link, encode, read_message
from .protocol import Event, GraveInfo, HelloAnswer, PlayerInfo

PROTOCOL = 1


class Cursor(NamedTuple):
    """The last event that was handed to the game."""

    world: str
    seq: int


@dataclass(frozen=True)
class Resync:
    """The world as it is, in place of events that the game did not get."""

    reason: Literal["start", "new-world", "missed-events"]
    players: list[PlayerInfo]
    """Those who are online."""
    graves: list[GraveInfo]


@dataclass(frozen=True)
class Greeting:
    hello: HelloAnswer
    resync: Resync | None
    missed: list[Event]


async def greet(link: Link, cursor: Cursor | None, can: Sequence[str] | None) -> Greeting:
    # Until `hello` is answered, nobody knows which world these are of. And on standard output,
    # those of the mods' start come before the repeat, and again in it.
    held: dict[int, Event] = {}

    async def ask(**command: object) -> Any:
        link.write(encode(command))
        while "event" in (message := await read_message(link)):
            held[message["seq"]] = message
        if not message["ok"]:
            raise BardoError(message["error"], message["message"])
        return message

    async def ask_all(op: str, **filters: object) -> list[Any]:
        pages = [await ask(op=op, **filters)]
        while pages[-1]["next"] is not None:
            pages.append(await ask(op=op, after=pages[-1]["next"], **filters))
        return [entry for page in pages for entry in page[op]]

    hello: HelloAnswer = await ask(op="hello", since=cursor.seq if cursor else None, can=can)
    if hello["protocol"] != PROTOCOL:
        why = f"Bardo speaks protocol {hello['protocol']}, not {PROTOCOL}; update this client"
        raise BardoError("invalid-request", why)
    is_same_world = cursor is not None and cursor.world == hello["world"]
    if cursor and is_same_world and not hello["resync"]:
        resync, after = None, cursor.seq
    else:
        players, graves = await ask_all("players", online=True), await ask_all("graves")
        if cursor:
            resync = Resync("missed-events" if is_same_world else "new-world", players, graves)
        else:
            resync = Resync("start", players, graves)
        after = hello["seq"] if cursor else 0
    return Greeting(hello, resync, [held[seq] for seq in sorted(held) if seq > after])
