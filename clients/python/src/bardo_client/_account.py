"""One player's item orders: each is applied once and in turn, and told only once it is saved."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Generic, Protocol, TypeVar

from ._client import Bardo
from ._error import BardoError, log
from ._listeners import run_aside
from ._receipt import Receipt
from .protocol import ItemOrder, Short, Stack

RETRY_SECONDS = 1
RESTORED = "one side was replaced, or restored from a backup"


class Inventory(Protocol):
    """A player's items, as the game keeps them. No method may be `async`.

    It may also have `equipment()`, which returns a stack for each slot that is worn.
    """

    receipt: str | None
    """Written by `ItemOrders`. Save and load it with the items. None for a new player."""

    def add(self, stack: Stack, order: ItemOrder, /) -> int:
        """Adds what fits, and returns how many units that was. If it raises, it must add none."""

    def remove(self, stack: Stack, order: ItemOrder, /) -> int:
        """Removes what is there, and returns how many units that was. If it raises, none."""

    def stacks(self) -> Sequence[Stack]:
        """What a death can cost."""


Items = TypeVar("Items", bound=Inventory)
Reply = TypeVar("Reply")


class Account(Generic[Items]):
    def __init__(
        self,
        bardo: Bardo,
        player: str,
        inventory: Items,
        is_saving: Callable[[], bool],
        save_soon: Callable[["Account[Items]"], None],
    ) -> None:
        self.player, self.inventory = player, inventory
        self.receipt = Receipt.read(player, getattr(inventory, "receipt", ...))
        self.is_leaving = False
        """The inventory is the game's alone again, or about to be."""
        self._bardo, self._is_saving, self._save_soon = bardo, is_saving, save_soon
        self._settled = 0
        # Bardo's `limits.unsettled_orders` bounds these.
        self._waiting: deque[ItemOrder] = deque()
        self._asking: asyncio.Task[None] | None = None
        # What was saved before a mismatch has numbers that mean something else after it.
        self._mismatches = 0

    def hear(self, order: ItemOrder) -> None:
        if not self.is_leaving:
            self._waiting.append(deepcopy(order))
        self.apply_waiting()

    def apply_waiting(self) -> None:
        while self._waiting and not (self.is_leaving or self._asking or self._is_saving()):
            order = self._waiting.popleft()
            is_same_world = order["world"] == self.receipt.world
            if is_same_world and order["order"] == self.receipt.order + 1:
                self._apply(order)
            elif not is_same_world or order["order"] > self.receipt.order:
                self.ask_aside()

    def ask(self) -> Awaitable[None]:
        """Asks for the orders that the inventory has yet to get. Only the latest answer counts."""
        self._waiting.clear()
        self._asking = asyncio.create_task(self._ask())
        return self._last_answer(self._asking)

    def ask_aside(self) -> None:
        if not self.is_leaving:
            self._aside(self.ask(), "cannot get orders")

    def begin_save(self) -> Callable[[], None]:
        """Call it as a save begins, and call the result once that save is on the disk."""
        receipt, mismatches = self.receipt, self._mismatches

        def is_wanted() -> bool:
            return mismatches == self._mismatches and receipt.order > self._settled

        return lambda: self._aside(self._tell(receipt, is_wanted), "cannot confirm")

    async def _last_answer(self, first: asyncio.Task[None]) -> None:
        await first
        while self._asking:
            await self._asking

    async def _ask(self) -> None:
        turn, after, world = asyncio.current_task(), self.receipt.order, self.receipt.world
        try:
            reply = await self._insist(
                lambda: self._bardo.send(
                    {"op": "orders", "player": self.player, "after": after, "world": world}
                ),
                lambda: self._asking is turn and not self.is_leaving,
            )
        finally:
            if self._asking is turn:
                self._asking = None
        if not reply:
            return
        if reply["mismatch"]:
            self._mismatches += 1
            what = f"the save has order {after}, and Bardo goes on from {reply['from']}"
            self._complain(f"{what}: {RESTORED}, or the save leaves out the receipt")
        self._settled, shorts = reply["settled"], () if reply["mismatch"] else self.receipt.shorts
        self._keep(Receipt(reply["from"], reply["world"], shorts))
        # The game may have had this receipt from a cache, so it takes a save to prove it stored.
        if reply["mismatch"] or reply["settled"] < reply["from"]:
            self._save_soon(self)
        self._waiting.extendleft(reversed(reply["orders"]))
        self.apply_waiting()

    async def _tell(self, receipt: Receipt, is_wanted: Callable[[], bool]) -> None:
        commands = deque(receipt.saved_commands(self.player))
        while commands:
            reply = await self._insist(lambda: self._bardo.send(commands[0]), is_wanted)
            if not reply:
                return
            if reply["mismatch"]:
                self._complain(f"Bardo does not know the saved order {receipt.order}: {RESTORED}")
                return self.ask_aside()
            commands.popleft()
            self._settled = max(self._settled, reply["settled"])
            if not self.is_leaving:
                self._keep(self.receipt)

    @staticmethod
    async def _insist(
        send: Callable[[], Awaitable[Reply]], is_wanted: Callable[[], bool]
    ) -> Reply | None:
        """Both commands can be repeated at any time, so neither is given up while it matters."""
        while is_wanted():
            try:
                reply = await send()
                return reply if is_wanted() else None
            except BardoError as error:
                if error.code not in ("timeout", "queue-full"):
                    raise
            await asyncio.sleep(RETRY_SECONDS)
        return None

    def _apply(self, order: ItemOrder) -> None:
        shown = deepcopy(order)
        left: list[Stack] = []
        for stack in order.get("add") or order.get("remove") or ():
            if quantity := stack["quantity"] - self._move(stack, shown):
                left.append({**stack, "quantity": quantity})
        short = [Short(order=order["order"], stacks=left)] if left else []
        self._keep(Receipt(order["order"], order["world"], (*self.receipt.shorts, *short)))
        self._save_soon(self)

    def _move(self, stack: Stack, order: ItemOrder) -> int:
        """Returns how many units moved."""
        verb, item, quantity = (
            "add" if "add" in order else "remove",
            stack["item"],
            stack["quantity"],
        )
        try:
            moved = getattr(self.inventory, verb)(deepcopy(stack), order)
        except Exception as error:
            self._complain(f"`{verb}` raised, so none of {item!r} counts as moved", error)
            return 0
        if type(moved) is int and 0 <= moved <= quantity:
            return moved
        # Whichever cannot double an item.
        assumed = quantity if verb == "add" else 0
        self._complain(
            f"`{verb}` returned {moved!r}, so {assumed} of {item!r} count as moved: "
            f"return how many units moved, as an int from 0 to {quantity}"
        )
        return assumed

    def _keep(self, receipt: Receipt) -> None:
        shorts = tuple(short for short in receipt.shorts if short["order"] > self._settled)
        self.receipt = replace(receipt, shorts=shorts)
        self.inventory.receipt = self.receipt.write()

    def _aside(self, work: Awaitable[None], complaint: str) -> None:
        async def unless_closed() -> None:
            try:
                await work
            except BardoError as error:
                # The next `attach` makes up for whatever a close cuts short.
                if error.code != "closed":
                    raise

        run_aside(unless_closed(), f"item orders of {self.player!r}: {complaint}")

    def _complain(self, what: str, cause: Exception | None = None) -> None:
        log.warning("item orders of %r: %s", self.player, what, exc_info=cause)
