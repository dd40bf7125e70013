import asyncio
import contextlib
import random
from collections.abc import Callable, Sequence
from typing import Any, TypedDict

from ._error import BardoError, log
from ._greeting import Cursor, Greeting, Resync, greet
from ._link import Dial, Link, read_message
from ._listeners import Listeners
from ._outbox import Outbox
from ._typed_calls import TypedCalls
from .protocol import Command, Event, HelloAnswer

# Before the first link, any other failure is taken for a mistake in the options.
MAY_PASS = ("unreachable", "busy", "storage-failed")
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.05, 2.0


class ClientOptions(TypedDict, total=False):
    can: Sequence[str]
    """What the game does, as `hello` takes it, such as `kill` and `hits`."""
    resume: Cursor | None
    """An earlier client's `cursor`, to go on from there."""
    timeout: float
    """How many seconds a command may wait for its reply. By default 300."""
    max_queued: int
    """How many commands may wait. By default 10,000."""


class Bardo(TypedCalls):
    """A game's link to one world, on one event loop. Get one from `start` or `connect`."""

    hello: HelloAnswer
    """The latest reply to `hello`: the world's id, its rules and its limits."""

    def __init__(self, dial: Dial, options: ClientOptions) -> None:
        resume = options.get("resume")
        self.cursor = Cursor(*resume) if resume else None
        self.is_up = False
        self._is_closed = False
        self._outbox = Outbox(options.get("max_queued", 10_000), options.get("timeout", 300))
        self._listeners = Listeners()
        self._ready: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._running = asyncio.create_task(self._run(dial, options.get("can")))

    @classmethod
    async def _open(cls, dial: Dial, options: ClientOptions, patience: float | None) -> "Bardo":
        bardo = cls(dial, options)
        try:
            async with asyncio.timeout(patience):
                await bardo._ready
        except BaseException as error:
            await bardo.close()
            if isinstance(error, TimeoutError):
                why = f"no link in {patience} s ({bardo._outbox.trouble or 'no answer'})"
                raise BardoError("unreachable", why) from None
            raise
        return bardo

    @property
    def queued(self) -> int:
        """How many commands have no reply yet."""
        return len(self._outbox)

    def on_event(self, listener: Callable[[Event], object]) -> None:
        """Every event, even one that this client has no type for."""
        self._listen("event", listener)

    def on_resync(self, listener: Callable[[Resync], object]) -> None:
        self._listen("resync", listener)

    def on_down(self, listener: Callable[[BardoError], object]) -> None:
        """The link is lost, or is down for a new reason. With no listener, that is logged."""
        self._listen("down", listener)

    def on_up(self, listener: Callable[[HelloAnswer], object]) -> None:
        self._listen("up", listener)

    def off(self, listener: Callable[[Any], object]) -> None:
        self._listeners.remove(listener)

    async def close(self, wait: float = 10) -> None:
        """Waits that long for the replies that are due, then ends the link or stops the program."""
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._outbox.is_empty.wait()
        finally:
            if not self._is_closed:
                self._end()
                self._running.cancel()
        await asyncio.wait([self._running])

    def _send(self, command: Command) -> asyncio.Future[Any]:
        if not self._is_closed:
            return self._outbox.add(command)
        refused = asyncio.get_running_loop().create_future()
        why = "the client was closed; the command was never sent"
        refused.set_exception(BardoError("closed", why))
        return refused

    def _listen(self, name: str, listener: Callable[[Any], object]) -> None:
        self._listeners.add(name, listener)

    def _end(self) -> None:
        self._is_closed, self.is_up = True, False
        self._outbox.abandon()

    async def _run(self, dial: Dial, can: Sequence[str] | None) -> None:
        try:
            await self._keep_linked(dial, can)
        except Exception as error:
            if self._ready.done():
                log.exception("the client has failed, and is closed")
            else:
                self._ready.set_exception(error)
        finally:
            self._end()

    async def _keep_linked(self, dial: Dial, can: Sequence[str] | None) -> None:
        pause, told = FIRST_RETRY_SECONDS, ""
        while True:
            link = None
            try:
                link = await dial()
                greeting = await greet(link, self.cursor, can)
                pause, told = FIRST_RETRY_SECONDS, ""
                await self._go_on(link, greeting)
            except BardoError as why:
                self.is_up = False
                self._outbox.unlink(str(why))
                if not self._ready.done():
                    if why.code not in MAY_PASS:
                        raise
                elif why.code != told and not self._listeners.tell("down", why):
                    log.warning("no link to Bardo, and trying again: %s", why)
                told = why.code
            finally:
                if link:
                    await link.close()
            # Spread out, so that the games of a node that died do not all come back at once.
            await asyncio.sleep(pause * random.uniform(0.5, 1))
            pause = min(pause * 2, LAST_RETRY_SECONDS)

    async def _go_on(self, link: Link, greeting: Greeting) -> None:
        self.hello = greeting.hello
        if not self._ready.done():
            self._ready.set_result(None)
            # Whoever awaits the client adds their listeners now.
            await asyncio.sleep(0)
        self.is_up = True
        self._listeners.tell("up", self.hello)
        if greeting.resync:
            self.cursor = Cursor(self.hello["world"], self.hello["seq"])
            self._listeners.tell("resync", greeting.resync)
        for event in greeting.missed:
            self._deliver(event)
        greeting.missed.clear()
        self._outbox.link(link.write, self.hello["limits"]["retry_key_ms"] / 1000)
        while True:
            message = await read_message(link)
            if "event" in message:
                self._deliver(message)
            elif message["reply"] is not None:
                self._outbox.answer(message)
            else:
                log.warning("%s: %s", message.get("error"), message.get("message"))

    def _deliver(self, event: Event) -> None:
        if self.cursor:
            self.cursor = Cursor(self.cursor.world, max(self.cursor.seq, event["seq"]))
        self._listeners.tell("event", event)
        self._listeners.tell(event["event"], event)
