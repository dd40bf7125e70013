"""What players type, which a game sends as the event `command`."""

from itertools import takewhile
from typing import Any, NamedTuple


class Command(NamedTuple):
    """Such as `/graves a b`."""

    name: str
    """In lower case, without the slash."""
    args: list[str]
    """The words after the name."""
    text: str
    """All that follows the name."""


def read(event: str, data: Any) -> Command | None:
    """Takes the arguments of `game_event`. None for another event, or one of another shape."""
    if event != "command" or not isinstance(data, dict):
        return None
    name, args, text = data.get("name"), data.get("args"), data.get("text")
    if not isinstance(name, str):
        return None
    words = takewhile(lambda word: isinstance(word, str), args if isinstance(args, list) else [])
    return Command(name, list(words), text if isinstance(text, str) else "")
