"""The commands that have no final reply yet. Each is sent again under its key until it has one."""

import asyncio
import itertools
import uuid
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ._error import BardoError
from ._link import MAX_LINE_BYTES, encode

MAX_QUEUED_BYTES = 64 << 20
# Bardo reads no more of a link that has this many commands unanswered.
WINDOW = 256
RETRY_SECONDS = 0.25
# Running these twice does no harm, and a key would cost a write to the disk.
NEEDS_NO_KEY = {"move", "tick", "carrying", "orders", "saved"}


@dataclass
class Entry:
    op: object
    line: bytes
    own_id: object
    is_keyed: bool
    reply: asyncio.Future[Any]
    timer: asyncio.TimerHandle
    state: Literal["waiting", "sent", "resting"] = "waiting"
    first_sent_at: float | None = None


class Outbox:
    def __init__(self, max_queued: int, timeout: float) -> None:
        self.trouble = ""
        """Why commands wait, for the message of one that is given up."""
        self.is_empty = asyncio.Event()
        self.is_empty.set()
        self._max_queued, self._timeout = max_queued, timeout
        self._loop = asyncio.get_running_loop()
        self._entries: OrderedDict[int, Entry] = OrderedDict()
        self._bytes = 0
        self._ids = itertools.count(1)
        self._key_prefix = uuid.uuid4().hex
        self._write: Callable[[bytes], None] | None = None
        self._key_life = 0.0
        self._next_flush: asyncio.Handle | None = None

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, command: Mapping[str, Any]) -> asyncio.Future[Any]:
        number, key, op = next(self._ids), command.get("key"), command.get("op")
        if key is None and op not in NEEDS_NO_KEY:
            key = f"{self._key_prefix}:{number}"
        line = encode({**command, "id": number, "key": key})
        reply: asyncio.Future[Any] = self._loop.create_future()
        if len(line) > MAX_LINE_BYTES:
            why = f"the `{op}` has {len(line)} bytes, over {MAX_LINE_BYTES}; send less"
            reply.set_exception(BardoError("over-limit", why))
        elif len(self) >= self._max_queued or self._bytes + len(line) > MAX_QUEUED_BYTES:
            why = f"{len(self)} commands of {self._bytes} bytes wait; await some first"
            reply.set_exception(BardoError("queue-full", why + self._because()))
        else:
            why = f"no reply in {self._timeout} s"
            timer = self._loop.call_later(self._timeout, self._give_up, number, "timeout", why)
            entry = Entry(op, line, command.get("id"), key is not None, reply, timer)
            self._entries[number] = entry
            self._bytes += len(line)
            self.is_empty.clear()
            self._flush_soon()
        return reply

    def link(self, write: Callable[[bytes], None], key_life: float) -> None:
        self._write, self._key_life, self.trouble = write, key_life, ""
        self._flush_soon()

    def unlink(self, why: str) -> None:
        self._write, self.trouble = None, why
        for entry in self._entries.values():
            entry.state = "waiting"

    def answer(self, reply: dict[str, Any]) -> None:
        number = reply["reply"]
        entry = self._entries.get(number)
        # Its sender has been told that it may have run.
        if entry is None:
            return
        if reply["ok"]:
            self.trouble = ""
            self._settle(number, {**reply, "reply": entry.own_id})
        elif reply["error"] in ("busy", "storage-failed"):
            # The whole world is in trouble, so those behind it wait too, and keep their order.
            self.trouble, entry.state = reply["message"], "waiting"
            if self._next_flush:
                self._next_flush.cancel()
            self._next_flush = self._loop.call_later(RETRY_SECONDS, self._flush)
        elif reply["error"] == "in-transit" and entry.op == "send-player":
            # Not for a `join`, which would make a new player once the real one had arrived.
            self.trouble, entry.state = reply["message"], "resting"
            self._loop.call_later(RETRY_SECONDS, self._wake, entry)
            self._flush_soon()
        else:
            self._settle(number, BardoError(reply["error"], reply["message"]))

    def abandon(self) -> None:
        self._write = None
        for number in list(self._entries):
            self._give_up(number, "closed", "the client was closed")

    def _wake(self, entry: Entry) -> None:
        if entry.state == "resting":
            entry.state = "waiting"
            self._flush_soon()

    def _flush_soon(self) -> None:
        self._next_flush = self._next_flush or self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._next_flush, now = None, self._loop.time()
        active = (pair for pair in self._entries.items() if pair[1].state != "resting")
        for number, entry in list(itertools.islice(active, WINDOW)):
            if entry.state == "sent" or not self._write:
                continue
            if entry.first_sent_at is None:
                entry.first_sent_at = now
            # Half, since it may wait again on its way.
            if entry.is_keyed and now - entry.first_sent_at > self._key_life / 2:
                why = "Bardo may forget its key, so it is not sent again"
                self._give_up(number, "timeout", why)
            else:
                entry.state = "sent"
                self._write(entry.line)

    def _give_up(self, number: int, code: str, why: str) -> None:
        may_have_run = self._entries[number].first_sent_at is not None
        fate = "may have run" if may_have_run else "was never sent"
        message = f"{why}; the command {fate}{self._because()}"
        self._settle(number, BardoError(code, message, may_have_run))

    def _because(self) -> str:
        return self.trouble and f" ({self.trouble})"

    def _settle(self, number: int, outcome: dict[str, Any] | BardoError) -> None:
        entry = self._entries.pop(number)
        entry.timer.cancel()
        self._bytes -= len(entry.line)
        if not self._entries:
            self.is_empty.set()
        self._flush_soon()
        if entry.reply.cancelled():
            return
        if isinstance(outcome, BardoError):
            entry.reply.set_exception(outcome)
        else:
            entry.reply.set_result(outcome)
