"""Values on their way to the host and back.

The bindings trap on a wrong type without saying where, so everything is checked here first, where
the error has the script's line.
"""

import re
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar, TypeVarTuple

from componentize_py_types import Err

from ._values import Done, Refusal

MAX_U32 = 0xFFFF_FFFF

_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")

_TOO_EARLY = "a module's top level runs at build time; move this call into start()"
# Made once: `int | float` costs more fuel than the rest of a check.
NUMBERS = (int, float)

Args = TypeVarTuple("Args")
T = TypeVar("T")

in_world = False
"""False while the build imports the gamemode, when there is no host to call."""


# None of these three calls another, since passing `*args` on is as dear as four plain calls.
def call(function: Callable[[*Args], T], *args: *Args) -> T:
    if not in_world:
        raise RuntimeError(_TOO_EARLY)
    return function(*args)


def ask(function: Callable[[*Args], T], *args: *Args) -> T | Refusal:
    """Turns the refusal that a binding raises into a value."""
    if not in_world:
        raise RuntimeError(_TOO_EARLY)
    try:
        return function(*args)
    except Err as refused:
        return _refusal(refused.value)


def act(function: Callable[[*Args], None], *args: *Args) -> Done:
    """The same, for a call with no answer."""
    if not in_world:
        raise RuntimeError(_TOO_EARLY)
    try:
        function(*args)
    except Err as refused:
        return _refusal(refused.value)
    return True


def _refusal(error: Any) -> Refusal:
    case = type(error).__name__.removeprefix("Error_")
    return Refusal(error.value if case == "Other" else _CAPITAL.sub("-", case).lower())


def to_text(value: str, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {value!r}")
    return value if value.isascii() else value.encode(errors="replace").decode()


def to_number(value: float, what: str) -> float:
    if not isinstance(value, NUMBERS):
        raise TypeError(f"{what} must be a number, not {value!r}")
    return float(value)


def to_u32(value: float, what: str) -> int:
    if type(value) is int and 0 <= value <= MAX_U32:
        return value
    if not 0 <= to_number(value, what) <= MAX_U32:
        raise ValueError(f"{what} must be from 0 to {MAX_U32}, not {value!r}")
    return int(value)


def to_u64(value: float, what: str) -> int:
    if not 0 <= to_number(value, what) < 2**64:
        raise ValueError(f"{what} must be 0 or more, not {value!r}")
    return int(value)


def choose(choices: dict[str, T], value: object, what: str) -> T:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{what} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return choices[value]


def word(case: Enum) -> Any:
    """An enum's case as the word that the other SDKs use too."""
    return case.name.lower().replace("_", "-")
