"""A tiny game that leaves deaths and respawns to Bardo. Stop and start the host while it plays.

pip install ./clients/python
bardo serve --listen 7450 --db world.db
python3 examples/game_server.py
"""

import argparse
import asyncio
import random
from dataclasses import dataclass

from bardo_client import Bardo, BardoError, Resync, connect
from bardo_client.protocol import DiedEvent, RespawnReadyEvent, SpawnedEvent

PLAYERS = ["badger", "heron", "lynx", "otter"]
FRAME_SECONDS = 0.25


@dataclass
class Player:
    life: int = 0
    alive: bool = False


class Game:
    """Bardo's events say who is alive. The game reports what happens, and obeys them."""

    def __init__(self, bardo: Bardo) -> None:
        self.bardo = bardo
        self.players = {key: Player() for key in PLAYERS}
        bardo.on_resync(self.resync)
        bardo.on("died", self.died)
        bardo.on("respawn-ready", self.respawn_ready)
        bardo.on("spawned", self.spawned)

    def resync(self, state: Resync) -> None:
        """At the start, and after missing events for good."""
        online = {player["player"]: player for player in state.players}
        for key in PLAYERS:
            self.players[key] = Player()
            if key not in online:
                self.bardo.send({"op": "join", "player": key})
            elif online[key]["state"] == "dead":
                self.bardo.send({"op": "respawn", "player": key})
            else:
                self.players[key] = Player(online[key]["life"], online[key]["state"] != "waiting")

    def died(self, event: DiedEvent) -> None:
        if player := self.players.get(event["player"]):
            player.alive = False
            print(f"{event['killed_by']} killed {event['player']}")
            # As an impatient player would. Bardo says when to ask again.
            self.bardo.send({"op": "respawn", "player": event["player"]})

    def respawn_ready(self, event: RespawnReadyEvent) -> None:
        if event["player"] in self.players:
            self.bardo.send({"op": "respawn", "player": event["player"]})

    def spawned(self, event: SpawnedEvent) -> None:
        if player := self.players.get(event["player"]):
            player.life, player.alive = event["life"], True
            if event["cause"] != "join":
                print(f"{event['player']} respawns at {event['position']}")
            self.bardo.send({"op": "confirm", "player": event["player"], "life": player.life})

    async def fight(self, killer: str, victim: str) -> bool:
        reply = await self.bardo.send(
            {
                "op": "death",
                "player": victim,
                # Naming the life keeps a late report from ending the next one.
                "life": self.players[victim].life,
                "killer": killer,
                "weapon": "bow",
                "position": (random.uniform(-40, 40), 0, random.uniform(-40, 40)),
            }
        )
        if reply["committed"]:
            await self.bardo.send({"op": "give", "player": killer, "item": "coin", "quantity": 1})
        return reply["committed"]

    async def play(self, deaths: int) -> None:
        """Until that many have died, and all are back."""
        while True:
            await asyncio.sleep(FRAME_SECONDS)
            alive = [key for key, player in self.players.items() if player.alive]
            if deaths > 0 and len(alive) >= 2:
                deaths -= await self.fight(*random.sample(alive, 2))
            elif len(alive) == len(PLAYERS):
                return


async def main() -> None:
    parser = argparse.ArgumentParser(description="A tiny game on Bardo. It reads $BARDO_TOKEN.")
    parser.add_argument("--url", default="http://127.0.0.1:7450")
    parser.add_argument("--world", default="main")
    parser.add_argument("--deaths", type=int, default=20, help="stop after this many")
    args = parser.parse_args()
    async with connect(args.url, world=args.world) as bardo:
        await Game(bardo).play(args.deaths)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except BardoError as error:
        raise SystemExit(f"error: {error}") from None
