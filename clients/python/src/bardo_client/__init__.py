"""Attaches a game server to Bardo. The protocol's types are in `bardo_client.protocol`."""

from ._account import Inventory
from ._client import Bardo
from ._error import BardoError
from ._files import replace_file
from ._greeting import Cursor, Resync
from ._opening import connect, start
from ._orders import ItemOrders

__all__ = [
    "Bardo",
    "BardoError",
    "Cursor",
    "Inventory",
    "ItemOrders",
    "Resync",
    "connect",
    "replace_file",
    "start",
]
