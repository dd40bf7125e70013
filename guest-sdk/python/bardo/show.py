"""Text for players, which any game can show. Each function is an `emit`."""

from collections.abc import Iterable

from . import _wire as wire
from ._api import Audience, emit, now_ms
from ._values import Done


def chat(text: str, to: Audience = "all") -> Done:
    """A line in the chat."""
    return emit("bardo:chat", {"text": wire.to_text(text, "the text")}, to)


def announce(text: str, to: Audience = "all") -> Done:
    """Large text, for a few seconds."""
    return emit("bardo:announce", {"text": wire.to_text(text, "the text")}, to)


def _line(id: str, text: str | None) -> dict[str, object]:
    line: dict[str, object] = {"id": wire.to_text(id, "a line's id")}
    if text is not None:
        line["text"] = wire.to_text(text, "the text")
    return line


def hud(id: str, text: str | None, to: Audience = "all") -> Done:
    """A line that stays on the screen until the same `id` replaces it. None clears it."""
    return emit("bardo:hud", _line(id, text), to)


def countdown(id: str, text: str, delay_ms: float, to: Audience = "all") -> Done:
    """A `hud` line with the time left after its text. It clears itself after the delay."""
    ends_at = now_ms() + wire.to_u32(delay_ms, "a countdown's delay")
    return emit("bardo:hud", _line(id, text) | {"ends_at": ends_at}, to)


def _row(name: str, score: float) -> dict[str, object]:
    number = wire.to_number(score, "a row's score")
    whole = int(number) if number.is_integer() else number
    return {"name": wire.to_text(name, "a row's name"), "score": whole}


def scoreboard(title: str | None, rows: Iterable[tuple[str, float]], to: Audience = "all") -> Done:
    """Replaces the scoreboard with these `(name, score)` rows, in this order. No rows hides it."""
    data: dict[str, object] = {"rows": [_row(name, score) for name, score in rows]}
    if title is not None:
        data["title"] = wire.to_text(title, "the title")
    return emit("bardo:scoreboard", data, to)
