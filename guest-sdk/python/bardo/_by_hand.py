"""The calls that are more than the contract's. The generated modules offer them."""

from typing import Any

from wit_world.imports import env, storage

from . import _wire as wire
from ._shapes import from_json, to_json
from ._shapes import get_player as players_get
from ._types import Level, to_level
from ._values import Done, Refusal

__all__ = ["log", "players_get", "storage_get", "storage_set"]


def log(level: Level, message: object) -> None:
    """Writes a line for the operator. `print` does so at the level `info`."""
    wire.call(env.log, to_level(level), wire.to_text(str(message), "a message"))


def storage_get(key: str, default: Any = None) -> Any:
    """The value under `key`, or `default` if there is none, or a `Refusal`."""
    text = wire.ask(storage.get, wire.to_text(key, "key"))
    if isinstance(text, Refusal):
        return text
    return default if text is None else from_json(text)


def storage_set(key: str, value: Any) -> Done:
    """Stores `value` under `key`, as JSON. None removes the key."""
    name, text = wire.to_text(key, "key"), to_json(value)
    return wire.act(storage.remove, name) if text is None else wire.act(storage.set, name, text)
