"""The build imports the gamemode and stores the interpreter. This mends what that freezes."""

import contextlib
import gc
import importlib.machinery
import os
import random
import sys
import time
import weakref
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from . import _lazy_imports

AUTHOR_FOLDER = "/0/"
"""Where the build mounts the first folder of its path, which is the author's."""

_FROZEN_PICKS = (
    "a module's top level picks at random, or seeds `random`, and it runs only once, in the build: "
    "every world gets the same picks from it, and `random` is seeded anew; move that into start()"
)
_FROZEN_BYTES = (
    "this draws random bytes only once, in the build, so every world gets the same; "
    "move it into start()"
)

# The generators that were seeded by chance or by the clock, with their states just after that.
_unseeded: dict[int, tuple[weakref.ref[random.Random], object]] = {}
_warnings: list[str] = []


def _is_by_chance(seed: object) -> bool:
    now = time.time()
    clocks = now, now * 1e3, now * 1e6, now * 1e9
    return seed is None or (
        isinstance(seed, int | float) and any(it * (1 - 1e-7) <= seed <= it for it in clocks)
    )


def _state(generator: random.Random) -> object:
    return hash(random.Random.getstate(generator))


@contextlib.contextmanager
def _watching_generators() -> Iterator[None]:
    seed, setstate, shared_state = random.Random.seed, random.Random.setstate, random.getstate()

    def noting_seed(self: random.Random, a: Any = None, *more: Any, **options: Any) -> None:
        seed(self, a, *more, **options)
        _unseeded.pop(id(self), None)
        if _is_by_chance(a):
            _unseeded[id(self)] = weakref.ref(self), _state(self)

    def noting_setstate(self: random.Random, state: tuple[Any, ...]) -> None:
        setstate(self, state)
        _unseeded.pop(id(self), None)

    generators: Any = random.Random
    generators.seed, generators.setstate = noting_seed, noting_setstate
    yield
    generators.seed, generators.setstate = seed, setstate
    states = [(reference(), state) for reference, state in _unseeded.values()]
    has_picked = any(not it or _state(it) != was for it, was in states)
    if (has_picked or random.getstate() != shared_state) and _FROZEN_PICKS not in _warnings:
        _warnings.insert(0, _FROZEN_PICKS)


def _author_line_at_top_level() -> str | None:
    """Where the module that is being imported has got to, if it is the author's."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if not frame or not frame.f_code.co_filename.startswith(AUTHOR_FOLDER):
        return None
    return f"{frame.f_code.co_filename.removeprefix(AUTHOR_FOLDER)}:{frame.f_lineno}"


@contextlib.contextmanager
def _watching_entropy() -> Iterator[None]:
    """`uuid4`, `secrets` and `SystemRandom` all come to `os.urandom`."""
    urandom, is_watching = os.urandom, True

    # A module may keep this for later, with `from os import urandom`.
    def noting_urandom(size: int, /) -> bytes:
        line = is_watching and _author_line_at_top_level()
        if line and (warning := f"{line}: {_FROZEN_BYTES}") not in _warnings:
            _warnings.append(warning)
        return urandom(size)

    vars(os)["urandom"] = vars(random)["_urandom"] = noting_urandom
    yield
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    is_watching = False


def prepare(connect: Callable[[], None]) -> None:
    """Runs `connect`, which imports the author's module, and builds in all that it will need."""
    with _watching_generators(), _watching_entropy():
        connect()
        _lazy_imports.load_all(AUTHOR_FOLDER)
    # Or some unlucky handler would pay the fuel for a collection that walks the whole interpreter.
    gc.collect()
    gc.freeze()


def thaw() -> list[str]:
    """Runs first in each instance. Returns warnings for the author."""
    # There are no files to find now, and looking for them costs fuel.
    sys.meta_path[:] = [it for it in sys.meta_path if it is not importlib.machinery.PathFinder]
    for reference, _ in _unseeded.values():
        if (generator := reference()) is not None:
            # The host's entropy comes from the world's seed.
            generator.seed()
    return _warnings


def advice(error: BaseException) -> str:
    """The mend for an error that comes of the snapshot."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return (
            f"; only what the build imports is built in, so put `import {error.name}` at the top "
            "of a file, and list any package that has it under `dependencies` in pyproject.toml"
        )
    if type(error) is LookupError and str(error).startswith("unknown encoding: "):
        name = str(error).removeprefix("unknown encoding: ")
        return f"; to build it in, put `codecs.lookup({name!r})` at the top of a file"
    if type(error).__name__ == "ZoneInfoNotFoundError":
        return "; list tzdata under `dependencies`, and make the ZoneInfo at the top of a file"
    if isinstance(error, FileNotFoundError):
        return "; a running gamemode has no files: read it at the top of a module, or use `storage`"
    if isinstance(error, PermissionError):
        return "; a gamemode has no network or event loop: use `emit`, and `timers` to wait"
    return ""
