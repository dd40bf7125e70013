"""Calling one of the author's handlers: what it prints, and what it raises."""

import inspect
import io
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from wit_world.imports import env

from . import _wire as wire
from ._by_hand import log
from ._snapshot import AUTHOR_FOLDER, advice
from ._types import Level

handlers: dict[str, Callable[..., Any]] = {}

unfinished: dict[Level, str] = {}
"""What has been printed since the last line break, if anything."""


class _LogStream(io.TextIOBase):
    """Turns what is written into log lines."""

    def __init__(self, level: Level) -> None:
        self._level = level

    def write(self, text: str) -> int:
        *lines, rest = (unfinished.get(self._level, "") + text).split("\n")
        if rest:
            unfinished[self._level] = rest
        else:
            unfinished.pop(self._level, None)
        for line in lines:
            log(self._level, line)
        return len(text)

    def flush(self) -> None:
        if self._level in unfinished:
            self.write("\n")


streams = _LogStream("info"), _LogStream("warn")


def flush() -> None:
    for stream in streams:
        stream.flush()


def report(error: BaseException) -> NoReturn:
    """Ends the handler as a fault, with the author's own files and lines."""
    frames = [
        (f"{code.co_filename.removeprefix(AUTHOR_FOLDER)}:{line}", code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (code := frame.f_code).co_filename.startswith(AUTHOR_FOLDER)
    ]
    message = f"{type(error).__name__}: {error}{advice(error)}"
    if frames:
        message = f"{frames[-1][0]}: {message}"
    backtrace = "\n".join(f"{place}: in {name}" for place, name in frames[:-33:-1])
    flush()
    env.fail(wire.to_text(message, "a message"), backtrace)
    raise error


def check_answer(name: str, answer: object) -> None:
    if inspect.isawaitable(answer):
        raise TypeError(f"{name} cannot be async; use a timer")
