"""The values that have a shape of their own in Python. The rest follow from the contract."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple


@dataclass(frozen=True)
class Refusal:
    """Why the host turned a call down, such as `player-not-dead`. It is false."""

    code: str

    def __bool__(self) -> Literal[False]:
        return False

    def __str__(self) -> str:
        return self.code


@dataclass(frozen=True)
class LifeBase:
    """The fields of a `Life`."""

    player: int
    """An id that is never reused."""
    number: int
    """Counts up from 1 across the world; 0 before the player's first spawn."""


class Vec3(NamedTuple):
    """A position. y is up. Calls also take a plain `(x, y, z)`."""

    x: float
    y: float
    z: float


Position = tuple[float, float, float]


@dataclass(frozen=True)
class Spawn:
    """Where and how a life starts."""

    position: Position
    heading: float = 0
    """Degrees: 0 along +z, 90 along +x."""
    interior: int = 0
    data: Any = None
    """Rides the grant to the game: spawn protection, a vehicle, health."""

    # What `dataclass` writes for a frozen class costs twice the fuel.
    def __init__(
        self, position: Position, heading: float = 0, interior: int = 0, data: Any = None
    ) -> None:
        fields = self.__dict__
        fields["position"] = position
        fields["heading"] = heading
        fields["interior"] = interior
        fields["data"] = data


@dataclass(frozen=True)
class SpawnPoint(Spawn):
    """A spawn point from the host's config."""

    team: str | None = None


@dataclass(frozen=True)
class Stack:
    """Some units of one item. Stacks merge only when `item` and `data` are equal."""

    item: str
    quantity: int
    data: Any = None


@dataclass(frozen=True)
class CarriedStack(Stack):
    """A stack that a player carries."""

    slot: str | None = None
    """The equipment slot, or None for the inventory."""


Done = Literal[True] | Refusal
JoinChoice = Spawn | Literal["usual", "hold"] | None
Audience = Literal["all", "server"] | LifeBase | int
Keep = Literal["everything"] | int | Iterable[int]
Looters = Literal["usual", "everyone"] | Iterable[LifeBase | int]


@dataclass(frozen=True)
class Slot:
    """One of a player's equipment slots."""

    player: LifeBase | int
    name: str


@dataclass(frozen=True)
class NewPile:
    """A pile to make."""

    position: Position
    interior: int = 0
    lifetime_ms: float | None = None
    """How long it lasts, if not the usual time. Capped by the host."""
    looters: Looters = "usual"


Holder = LifeBase | int | Slot | str | NewPile
"""A player's inventory, a slot, a grave or pile by its id, or as a target a new pile."""
