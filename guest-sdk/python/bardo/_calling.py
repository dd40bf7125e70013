"""Calling one of the author's handlers: what it prints, and what it raises."""

import functools
import inspect
import io
import traceback
from collections.abc import Callable
from typing import Any, NoReturn, ParamSpec, TypeVar

from wit_world.imports import env

from . import _wire as wire
from ._by_hand import log
from ._snapshot import AUTHOR_FOLDER, advice
from ._types import Level

P = ParamSpec("P")
T = TypeVar("T")

handlers: dict[str, Callable[..., Any]] = {}


class _LogStream(io.TextIOBase):
    """Turns what is written into log lines."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._unfinished = ""

    def write(self, text: str) -> int:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            log(self._level, line)
        return len(text)

    def flush(self) -> None:
        if self._unfinished:
            self.write("\n")


streams = _LogStream("info"), _LogStream("warn")


def _report(error: BaseException) -> NoReturn:
    frames = [
        (f"{code.co_filename.removeprefix(AUTHOR_FOLDER)}:{line}", code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (code := frame.f_code).co_filename.startswith(AUTHOR_FOLDER)
    ]
    message = f"{type(error).__name__}: {error}{advice(error)}"
    if frames:
        message = f"{frames[-1][0]}: {message}"
    backtrace = "\n".join(f"{place}: in {name}" for place, name in frames[:-33:-1])
    for stream in streams:
        stream.flush()
    env.fail(wire.to_text(message, "a message"), backtrace)
    raise error


def guard(export: Callable[P, T]) -> Callable[P, T]:
    @functools.wraps(export)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            answer = export(*args, **kwargs)
        except BaseException as error:
            _report(error)
        for stream in streams:
            stream.flush()
        return answer

    return guarded


def call_handler(name: str, *values: object) -> Any:
    handler = handlers.get(name)
    answer = handler(*values) if handler else None
    if answer is not None and inspect.isawaitable(answer):
        raise TypeError(f"{name} cannot be async; use a timer")
    return answer
