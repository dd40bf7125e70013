"""A WebSocket to `bardo serve --listen`."""

import asyncio
import contextlib
import itertools
import json
import os
from collections.abc import Sequence
from ssl import SSLCertVerificationError, SSLContext
from typing import TypedDict
from urllib.parse import quote, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from ._error import BardoError
from ._link import Dial, Link

SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


class RemoteOptions(TypedDict, total=False):
    world: str
    """By default `main`."""
    token: str | None
    """By default `$BARDO_TOKEN`."""
    tls: SSLContext | None
    """For `https`, such as `ssl.create_default_context(cafile=…)` for an authority of your own."""
    silence: float
    """A link that answers no ping for this many seconds is given up. By default 15."""


def address(base: str, world: str) -> str:
    url = urlsplit(base.strip())
    if url.scheme not in SCHEMES or not url.hostname or "@" in url.netloc or url.query:
        raise ValueError("`url` is a server's, as in http://127.0.0.1:7450; a token is `token`")
    path = f"{url.path.rstrip('/')}/v1/worlds/{quote(world, safe='')}/ws"
    return f"{SCHEMES[url.scheme]}://{url.netloc}{path}"


def refusal(url: str, refused: InvalidStatus) -> BardoError:
    try:
        line = json.loads(refused.response.body)
        return BardoError(line["error"], f"{urlsplit(url).netloc}: {line['message']}")
    except (ValueError, KeyError, TypeError):
        status = refused.response.status_code
        why = f"{url} answered {status}, and not as Bardo does; check `url` and any proxy"
        return BardoError("unreachable" if status >= 500 else "invalid-request", why)


class RemoteLink:
    def __init__(self, socket: ClientConnection, host: str) -> None:
        self._socket, self._host = socket, host
        # The outbox's window bounds it.
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()
        self._writing = asyncio.create_task(self._write_all())

    def write(self, line: bytes) -> None:
        self._unsent.put_nowait(line)

    async def read(self) -> bytes | str:
        try:
            return await self._socket.recv()
        except ConnectionClosed as error:
            raise BardoError("unreachable", f"{self._host} ended the link ({error})") from None

    async def close(self) -> None:
        self._writing.cancel()
        await self._socket.close()

    async def _write_all(self) -> None:
        # `read` tells of that.
        with contextlib.suppress(ConnectionClosed):
            while True:
                await self._socket.send(await self._unsent.get(), text=True)


def dial_remote(url: str | Sequence[str], options: RemoteOptions) -> Dial:
    bases = [url] if isinstance(url, str) else url
    if not bases:
        raise ValueError("`url` is an empty list; name at least one server")
    urls = itertools.cycle([address(base, options.get("world", "main")) for base in bases])
    token = options.get("token")
    token = (os.environ.get("BARDO_TOKEN", "") if token is None else token).strip()
    if not (token.isascii() and token.isprintable()):
        raise ValueError("the token must be one line of ASCII")
    tls, silence = options.get("tls"), options.get("silence", 15)

    async def dial() -> Link:
        url = next(urls)
        host = urlsplit(url).netloc
        try:
            socket = await connect(
                url,
                additional_headers={"Authorization": f"Bearer {token}"} if token else None,
                ssl=(tls or True) if url.startswith("wss") else None,
                compression=None,
                proxy=None,
                # A limit below one of Bardo's lines would end every link at that line.
                max_size=None,
                open_timeout=silence,
                ping_interval=silence / 3,
                ping_timeout=silence,
                close_timeout=1,
            )
        except InvalidStatus as refused:
            raise refusal(url, refused) from None
        except SSLCertVerificationError as error:
            why = f"{host}: {error.verify_message}; check `url` and `tls`"
            raise BardoError("untrusted", why) from None
        except (OSError, EOFError, WebSocketException) as error:
            raise BardoError("unreachable", f"{host}: {str(error) or repr(error)}") from None
        return RemoteLink(socket, host)

    return dial
