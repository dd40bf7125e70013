"""The component's exports, and the finding of the author's handlers. The build calls `connect`."""

import difflib
import importlib
import inspect
import json
import random
import sys

from wit_world import exports
from wit_world.imports import env, sdk

from . import _snapshot
from . import _wire as wire
from ._by_hand import log
from ._calling import check_answer, flush, handlers, report, streams
from ._handlers import *  # noqa: F403
from ._handlers import LEVELS


def connect(entry: str, level: int) -> None:
    """Imports the author's module, and refuses one whose handlers would never run."""
    module = importlib.import_module(entry)
    functions = dict(inspect.getmembers(module, callable))
    names = [name for name in LEVELS if LEVELS[name] <= level]
    handlers.update({name: functions[name] for name in names if name in functions})
    missing = [name for name in names if name not in handlers]
    for name, function in functions.items():
        if name in handlers or name.startswith("_") or not inspect.isfunction(function):
            continue
        place = f"{entry}.py:{function.__code__.co_firstlineno}"
        if name in LEVELS:
            mend = f'is a handler only under `api = "1.{LEVELS[name]}"` in gamemode.toml'
            print(f"warning: {place}: '{name}' {mend}", file=sys.stderr)
            continue
        plain = name.lower().removeprefix("on").lstrip("_")
        for meant in difflib.get_close_matches(plain, missing, n=1, cutoff=0.88):
            raise NameError(
                f"{place}: '{name}' is no handler; "
                f"rename it to '{meant}', or start its name with an underscore"
            )
    if not handlers:
        raise NameError(f"{entry}.py has no handler; define one of {', '.join(names)}")


def _enter_world() -> None:
    wire.in_world = True
    sys.stdout, sys.stderr = streams
    # The build's snapshot froze the seed that Python chose.
    random.seed(int(env.random() * 2**53))
    for warning in _snapshot.thaw():
        log("warn", warning)
    # Under API 1.0 every handler is still raised, since a recording counts the calls.
    api_level = sdk.api_level()
    for name, level in LEVELS.items():
        if max(level, 1) <= api_level and name != "start" and name not in handlers:
            sdk.lacks(name.replace("_", "-"))


class StartEvents(exports.StartEvents):
    def start(self, settings: str) -> None:
        try:
            _enter_world()
            if handler := handlers.get("start"):
                check_answer("start", handler(json.loads(settings)))
        except BaseException as error:
            report(error)
        flush()
