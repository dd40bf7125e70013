import json
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from ._error import log

MAX_LINE_BYTES = 1 << 20


class Link(Protocol):
    """One connection, or one run of a local `bardo`."""

    def write(self, line: bytes) -> None: ...

    async def read(self) -> bytes | str:
        """The next line. Raises a `BardoError` that says why the link has ended."""

    async def close(self) -> None: ...


Dial = Callable[[], Awaitable[Link]]


async def read_message(link: Link) -> Any:
    while True:
        try:
            message = json.loads(await link.read())
        except ValueError:
            message = None
        if isinstance(message, dict):
            return message
        log.warning("a line is not of Bardo's protocol; is it Bardo that runs?")


def encode(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # The protocol writes a number that is not finite as null, and a death with one still counts.
    if "NaN" in text or "Infinity" in text:
        finite = json.loads(text, parse_constant=lambda _: None)
        text = json.dumps(finite, ensure_ascii=False, separators=(",", ":"))
    # Half a surrogate pair becomes its escape in JSON.
    return text.encode(errors="backslashreplace")
