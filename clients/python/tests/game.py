"""game.py URL|local MOMENT: plays at random in the present folder, and kills itself at that moment.

With `never`, it only catches up, saves and leaves.
"""

import asyncio
import contextlib
import json
import os
import random
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

from bardo_client import BardoError, ItemOrders, connect, replace_file, start


@dataclass
class Bag:
    """An inventory of diamonds, with little room."""

    diamonds: int = 0
    room: int = 20
    receipt: str | None = None

    def add(self, stack, _=None):
        moved = min(stack["quantity"], self.room - self.diamonds)
        self.diamonds += moved
        return moved

    def remove(self, stack, _=None):
        moved = min(stack["quantity"], self.diamonds)
        self.diamonds -= moved
        return moved

    def stacks(self):
        return [{"item": "diamond", "quantity": self.diamonds}] if self.diamonds else []


async def main(url, moment):
    state, saves = json.loads(Path("save.json").read_text()), 0

    def crash_at(now):
        if now == moment and saves > 5:
            os.kill(os.getpid(), signal.SIGKILL)

    async def save(_):
        nonlocal saves
        saves += 1
        crash_at("before-save")
        await replace_file("save.json", json.dumps(state, default=vars))
        crash_at("after-save")

    # The chest changes the bag while an order is on its way, which makes for shorts.
    def use_chest(bag):
        quantity = random.randint(1, 15)
        if random.random() < 0.4:
            state["chest"] += bag.remove({"quantity": quantity})
        else:
            state["chest"] -= bag.add({"quantity": min(quantity, state["chest"])})

    async def play(player, bag):
        while True:
            dying = orders.death(player)
            use_chest(bag)
            await dying
            await bardo.send({"op": "spawn", "player": player})
            graves = (await bardo.send({"op": "graves", "owner": player}))["graves"]
            for grave in (grave["grave"] for grave in graves if not grave.get("pending")):
                looting = bardo.send({"op": "loot", "player": player, "grave": grave})
                use_chest(bag)
                with contextlib.suppress(BardoError):
                    await looting
                crash_at("in-play")

    local = url == "local" and start(config="world.toml", db="world.db", log=len)
    async with local or connect(url) as bardo:
        bardo.on_down(str)
        orders = ItemOrders(bardo, save=save)
        bags = state["bags"] = {player: Bag(**bag) for player, bag in state["bags"].items()}
        for player, bag in bags.items():
            await bardo.send({"op": "join", "player": player})
            await orders.attach(player, bag)
        print("playing", flush=True)
        if moment != "never":
            await asyncio.gather(*(play(player, bag) for player, bag in bags.items()))
        await orders.save()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
