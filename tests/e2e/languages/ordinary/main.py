"""Ordinary Python, and five packages as PyPI has them. Each event emits its probe's answer."""

import copy
import dataclasses
import importlib
import logging
import random
import socket
import statistics
import sys
import time
import uuid
import zoneinfo
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import attrs
from bardo import Death, Life, Spawn, Vec3, emit
from dateutil import parser, relativedelta
from more_itertools import chunked
from sortedcontainers import SortedDict
from tabulate import tabulate

own, by_clock, seeded = random.Random(), random.Random(time.time()), random.Random(0)
frozen = random.random()
match_id = uuid.uuid4()
PARIS = zoneinfo.ZoneInfo("Europe/Paris")


@attrs.define
class Score:
    kills: int = attrs.field(validator=attrs.validators.ge(0))


def late_import() -> str:
    from fractions import Fraction

    return str(Fraction(2, 4))


PROBES = {
    "attrs": lambda: attrs.asdict(attrs.evolve(Score(1), kills=2)),
    "dateutil": lambda: str(parser.parse("31 Jan 2026") + relativedelta.relativedelta(months=1)),
    "sorted": lambda: list(SortedDict(b=1, a=2)),
    "itertools": lambda: list(chunked(range(3), 2)),
    "tabulate": lambda: tabulate([["ann", 3]], tablefmt="plain"),
    "strptime": lambda: datetime.strptime("31 Oct 2026 10:30", "%d %b %Y %H:%M").isoformat(),
    "codecs": lambda: [list("я".encode(name)) for name in ("utf-16-le", "KOI8-R", "idna")],
    "library": lambda: [statistics.mode("abb"), uuid.uuid5(uuid.NAMESPACE_DNS, "a").hex[:4]],
    "decimal": lambda: str(Decimal("0.1") * 3),
    "logging": lambda: logging.getLogger("mode").warning("%d left", 3),
    "late": late_import,
    "version": lambda: sys.version_info[:2],
    "seeded": lambda: seeded.randrange(100),
    "random": lambda: [own.randrange(10**9), by_clock.randrange(10**9)],
    "named": lambda: importlib.import_module("colorsys").rgb_to_hsv(0, 0, 1)[2],
    "zone": lambda: str(datetime(2026, 7, 1, tzinfo=PARIS).utcoffset()),
    "late zone": lambda: zoneinfo.ZoneInfo("Asia/Tokyo"),
    "socket": lambda: socket.socket(),
    "missing": lambda: importlib.import_module("WAVE".lower()),
    "no codec": lambda: "a".encode(f"cp{850}"),
    "file": lambda: Path("scores.txt").read_text(),
}


def game_event(name: str, player: Life | None, data: Any) -> None:
    emit(name, PROBES[name]())


def is_frozen(value: Any) -> bool:
    try:
        value.interior = 1
    except dataclasses.FrozenInstanceError:
        return True
    return False


def player_death(death: Death) -> None:
    life = Life(death.victim.player, death.victim.number)
    made = Death(life, None, death.weapon, death.body_part, Vec3(0, 0, 0), 0, death.at_ms)
    point = dataclasses.replace(Spawn(death.position), heading=90)
    print("no line break", end="")
    facts = {
        "equal": death == made == copy.deepcopy(death) and hash(death) == hash(made),
        "classes": [type(it).__name__ for it in (death, death.victim, death.position)],
        "fields": list(vars(death)) == list(vars(made)),
        "frozen": [is_frozen(it) for it in (death, death.victim, point)],
        "point": repr(point),
        "answers": [str(death.victim.set_respawn(0.5, point)) for _ in range(2)],
    }
    emit("death", facts)
