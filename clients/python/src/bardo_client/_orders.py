import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Generic, cast

from ._account import Account, Items
from ._client import Bardo
from ._greeting import Resync
from ._listeners import run_aside
from .protocol import CarryingCommand, CarryingReply, DeathCommand, DeathReply, ItemOrderEvent

RETRY_SAVE_SECONDS = 1


class ItemOrders(Generic[Items]):
    """Keeps the game's inventories in step with a world that has `inventories = "game"`.

    It applies each order, has the game save, and only then tells Bardo, so either side may crash.

    `save` stores the inventories that it is given, by player, each with its `receipt` and with any
    chest that it has traded with, all or nothing. It returns only once they are on the disk, or
    else raises, and may be `async`. An applied order waits `save_delay` seconds for it.
    """

    def __init__(
        self,
        bardo: Bardo,
        *,
        save: Callable[[dict[str, Items]], Awaitable[object] | None],
        save_delay: float = 0,
    ) -> None:
        if bardo.hello["inventories"] != "game":
            raise ValueError('item orders need `inventories = "game"` in the config of the world')
        self._bardo, self._store, self._save_delay = bardo, save, save_delay
        self._accounts: dict[str, Account[Items]] = {}
        self._unsaved: list[Account[Items]] = []
        self._turn = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._is_saving = False
        bardo.on("item-order", self._hear)
        bardo.on_resync(self._ask_all)

    async def attach(self, player: str, inventory: Items) -> None:
        """Takes a player's inventory, as loaded from the save. Returns once it has caught up."""
        if not isinstance(player, str):
            raise TypeError("a player's key is a string")
        if player in self._accounts:
            mend = "await `detach` before you load their save again"
            raise ValueError(f"`{player}` is attached; {mend}")
        account = Account(self._bardo, player, inventory, lambda: self._is_saving, self._save_soon)
        self._accounts[player] = account
        try:
            await account.ask()
        except BaseException:
            self._forget(account)
            raise
        async with self._turn:
            pass

    async def detach(self, player: str) -> None:
        """Saves a player for the last time. If that fails, they stay attached: call it again."""
        account = self._account(player)
        account.is_leaving = True
        await asyncio.shield(self._save([account], then=lambda: self._forget(account)))

    async def save(self) -> None:
        """Saves everyone now. Use it for the game's own saves too, so that no two overlap."""
        # A save that was cancelled might still be writing as the next one began.
        await asyncio.shield(self._save(list(self._accounts.values())))

    def death(self, player: str, **report: object) -> asyncio.Future[DeathReply]:
        """Reports a death with these fields, and with what the player carries."""
        return self._bardo.send(cast(DeathCommand, {**report, "op": "death", **self._view(player)}))

    def carrying(self, player: str) -> asyncio.Future[CarryingReply]:
        """Shows the mods what a player carries now."""
        return self._bardo.send(cast(CarryingCommand, {"op": "carrying", **self._view(player)}))

    def _hear(self, order: ItemOrderEvent) -> None:
        # Bardo keeps the orders of a player who is not attached.
        if account := self._accounts.get(order["player"]):
            account.hear(order)

    def _ask_all(self, _: Resync) -> None:
        for account in self._accounts.values():
            account.ask_aside()

    def _account(self, player: str) -> Account[Items]:
        if player not in self._accounts:
            raise ValueError(f"`{player}` is not attached; call `attach` as they join")
        return self._accounts[player]

    def _is_attached(self, account: Account[Items]) -> bool:
        return self._accounts.get(account.player) is account

    def _forget(self, account: Account[Items]) -> None:
        account.is_leaving = True
        if self._is_attached(account):
            del self._accounts[account.player]

    def _view(self, player: str) -> dict[str, Any]:
        account = self._account(player)
        return {
            "player": player,
            "order": account.receipt.order,
            "inventory": list(account.inventory.stacks()),
            "equipment": getattr(account.inventory, "equipment", dict)(),
        }

    def _save_soon(self, account: Account[Items], at_least: float = 0) -> None:
        self._unsaved.append(account)
        self._timer = self._timer or asyncio.get_running_loop().call_later(
            max(self._save_delay, at_least),
            lambda: run_aside(self._save(None), "item orders: `save` failed, and is tried again"),
        )

    async def _save(
        self, asked: Iterable[Account[Items]] | None, then: Callable[[], None] | None = None
    ) -> None:
        async with self._turn:
            # One that has left must not be written over its successor.
            due = [*filter(self._is_attached, dict.fromkeys([*self._unsaved, *(asked or ())]))]
            if self._timer:
                self._timer.cancel()
            self._timer, self._unsaved = None, []
            if due or asked is not None:
                await self._save_now(due)
            if then:
                then()
        # The confirmations are queued by then, so a `close` that follows waits for them.
        await asyncio.sleep(0)

    async def _save_now(self, due: list[Account[Items]]) -> None:
        confirmations = [account.begin_save() for account in due]
        # No order is applied meanwhile, so `save` may read items and receipts at different moments.
        self._is_saving = True
        try:
            stored = self._store({account.player: account.inventory for account in due})
            if inspect.isawaitable(stored):
                await stored
        except Exception:
            for account in due:
                self._save_soon(account, at_least=RETRY_SAVE_SECONDS)
            raise
        else:
            for confirm in confirmations:
                confirm()
        finally:
            self._is_saving = False
            for account in list(self._accounts.values()):
                account.apply_waiting()
