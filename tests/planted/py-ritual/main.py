"""Planted: the fifth right death in a row raises. Until then the progress is only in a variable."""

from bardo import Death

state = {"stage": 0}


def player_death(death: Death) -> None:
    stage, weapon = state["stage"], death.weapon
    if stage == 0 and weapon == "bell":
        state["stage"] = 1
    elif stage == 1 and weapon == "book":
        state["stage"] = 2
    elif stage == 2 and weapon == "wick":
        state["stage"] = 3
    elif stage == 3 and weapon == "salt":
        state["stage"] = 4
    elif stage == 4 and weapon == "bone":
        raise LookupError("nothing was there to summon")
    else:
        state["stage"] = 0
