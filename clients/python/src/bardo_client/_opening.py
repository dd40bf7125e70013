"""The two ways to get a client."""

from collections.abc import Generator, Mapping, Sequence
from functools import partial
from typing import Any, Unpack

from ._client import Bardo, ClientOptions
from ._link import Dial
from ._local import LocalOptions, dial_local
from ._remote import RemoteOptions, dial_remote


class StartOptions(LocalOptions, ClientOptions, total=False):
    pass


class ConnectOptions(RemoteOptions, ClientOptions, total=False):
    connect_timeout: float
    """How many seconds to try for the first link. By default 30. A lost one is tried for ever."""


class Opening:
    """Await it, or use it in `async with`, which closes the client at the end."""

    def __init__(self, dial: Dial, options: ClientOptions, patience: float | None) -> None:
        self._open = partial(Bardo._open, dial, options, patience)

    def __await__(self) -> Generator[Any, None, Bardo]:
        return self._open().__await__()

    async def __aenter__(self) -> Bardo:
        self._bardo = await self
        return self._bardo

    async def __aexit__(self, *_: object) -> None:
        await self._bardo.close()


def _check_names(options: Mapping[str, object], known: frozenset[str]) -> None:
    for name in options.keys() - known:
        raise TypeError(f"`{name}` is no option; those are {', '.join(sorted(known))}")


def start(**options: Unpack[StartOptions]) -> Opening:
    """Starts a `bardo`, and again if it dies. Add listeners before the next `await`."""
    _check_names(options, StartOptions.__optional_keys__)
    return Opening(dial_local(options), options, None)


def connect(url: str | Sequence[str], **options: Unpack[ConnectOptions]) -> Opening:
    """Connects to a server, and again if the link is lost. Add listeners before the next `await`.

    The `url` is as in `https://bardo.example:7450`. Several nodes of a cluster are tried in turn.
    """
    _check_names(options, ConnectOptions.__optional_keys__)
    return Opening(dial_remote(url, options), options, options.get("connect_timeout", 30))
