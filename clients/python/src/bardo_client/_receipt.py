"""What a game saves with each inventory: the last order applied, its world, and what was short."""

import json
from dataclasses import dataclass

from ._link import MAX_LINE_BYTES, encode
from .protocol import SavedCommand, Short

FORMAT = 1
# For the rest of a `saved`, beside its shorts.
SPARE_BYTES = 3 << 10


@dataclass(frozen=True)
class Receipt:
    order: int = 0
    world: str | None = None
    shorts: tuple[Short, ...] = ()

    @classmethod
    def read(cls, player: str, text: object) -> "Receipt":
        if text is None:
            return cls()
        if not isinstance(text, str):
            mend = "load it from the save, and make it None only for a new player"
            raise TypeError(f"the inventory of `{player}` has no `receipt`; {mend}")
        try:
            fields = json.loads(text)
        except ValueError:
            fields = None
        match fields:
            case {"order": int(order), "world": str() | None as world, "shorts": list(shorts)}:
                if fields.get("format") == FORMAT:
                    return cls(order, world, tuple(shorts))
        mend = "store it whole and unchanged, as text of any length"
        raise ValueError(f"the receipt of `{player}` is damaged or from a newer client; {mend}")

    def write(self) -> str:
        return encode({"format": FORMAT, **vars(self)}).decode()

    def saved_commands(self, player: str) -> list[SavedCommand]:
        """As few as hold the shorts. Each may be sent only once the one before is accepted."""
        parts: list[tuple[int, list[Short]]] = []
        part: list[Short] = []
        used = 0
        for short in self.shorts:
            size = len(encode(short)) + 1
            if part and used + size > MAX_LINE_BYTES - SPARE_BYTES:
                parts.append((short["order"] - 1, part))
                part, used = [], 0
            part.append(short)
            used += size
        return [
            {"op": "saved", "player": player, "order": order, "world": self.world, "short": shorts}
            for order, shorts in [*parts, (self.order, part)]
        ]
