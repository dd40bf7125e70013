import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE
from dataclasses import replace
from functools import partial
from pathlib import Path

from bardo_client import ItemOrders, connect, start
from game import Bag
from support import Case, eventually

CONFIG = 'preset = "rpg"\ninventories = "game"\n[respawn]\ncooldown_ms = 0'
FLAGS = "--config world.toml --db world.db"
JOIN = {"op": "join", "player": "ada"}
GIVE = {"op": "give", "player": "ada", "item": "diamond", "quantity": 5}


class Orders(Case):
    async def asyncSetUp(self):
        await super().asyncSetUp()
        self.write("world.toml", CONFIG)

    async def play(self, server, moment):
        args = [Path(__file__).with_name("game.py"), server.url if server else "local", moment]
        game = await asyncio.create_subprocess_exec(
            sys.executable, *args, cwd=self.dir, stdout=PIPE, stderr=PIPE
        )
        self.addCleanup(lambda: game.returncode is None and game.kill())
        await game.stdout.readline()
        if server and moment == "in-play":
            await server.restart()
        _, errors = await asyncio.wait_for(game.communicate(), 180)
        self.assertEqual(errors.decode(), "")
        self.assertEqual(game.returncode, 0 if moment == "never" else -signal.SIGKILL)

    async def count_through_kills(self, server):
        bags = {player: {"diamonds": 20} for player in ("ada", "bob", "cy")}
        save = self.write("save.json", json.dumps({"chest": 40, "bags": bags}))
        ask = server.lines if server else partial(self.ask_stored, FLAGS)
        for _ in range(int(os.environ.get("BARDO_KILL_ROUNDS", 1))):
            for moment in ("before-save", "in-play", "after-save", "never"):
                await self.play(server, moment)
            graves = ask({"op": "graves"})[-1]["graves"]
            self.assertFalse(any(grave.get("pending") for grave in graves))
            opened = ask({"op": "tick"}, *({"op": "grave", "grave": it["grave"]} for it in graves))
            buried = sum(stack["quantity"] for line in opened for stack in line.get("items", ()))
            state = json.loads(save.read_text())
            carried = sum(bag["diamonds"] for bag in state["bags"].values())
            self.assertEqual(buried + carried + state["chest"], 100)
        causes = {line.get("cause") for line in ask({"op": "hello", "since": 0})}
        self.assertLessEqual({"death", "loot"}, causes)

    async def test_100_diamonds_outlive_kills_of_the_game_and_of_the_server(self):
        await self.count_through_kills(await self.serve(FLAGS))

    async def test_100_diamonds_outlive_kills_of_the_game_with_its_own_bardo(self):
        await self.count_through_kills(None)

    async def attach(self, bag, save=lambda _: None, **options):
        self.server = await self.serve(FLAGS)
        bardo, _ = await self.watch(connect(self.server.url))
        orders = ItemOrders(bardo, save=save, **options)
        await bardo.send(JOIN)
        await orders.attach("ada", bag)
        return bardo, orders

    def held(self):
        """Bardo holds what an order adds until that is settled, and then what was short."""
        return self.server.count("diamond", "held")

    async def test_nothing_is_confirmed_or_applied_during_a_save_nor_after_a_failed_one(self):
        bag, saves = Bag(), []

        def save(_):
            saves.append(asyncio.Future())
            return saves[-1]

        bardo, _ = await self.attach(bag, save)
        await bardo.send(GIVE)
        await eventually(lambda: len(saves) == 1)
        await bardo.send(GIVE)
        self.assertEqual((bag.diamonds, self.held()), (5, 10))

        with self.assertLogs("bardo_client") as logs:
            saves[0].set_exception(OSError("the disk is full"))
            await eventually(lambda: len(saves) == 2)
        self.assertEqual((bag.diamonds, self.held()), (10, 10))
        self.assertIn("the disk is full", logs.output[0])
        saves[1].set_result(None)
        await eventually(lambda: self.held() == 0)

    async def test_a_player_gets_at_their_return_what_came_while_they_were_away(self):
        stored = []
        bardo, orders = await self.attach(
            Bag(), lambda bags: stored.append(replace(bags["ada"])), save_delay=600
        )
        await bardo.send(GIVE)
        with self.assertRaisesRegex(ValueError, "await `detach`"):
            await orders.attach("ada", Bag())
        await orders.detach("ada")
        await bardo.send(GIVE)
        self.assertEqual(self.held(), 5)
        await orders.attach("ada", stored[-1])
        self.assertEqual(stored[-1].diamonds, 10)

    async def test_shorts_name_their_data_exactly_even_past_one_line(self):
        bag = Bag(room=0)
        bardo, orders = await self.attach(bag, save_delay=600)
        give = {**GIVE, "quantity": 1, "data": {"id": 2**63 - 1, "text": "é" * 15_000}}
        await asyncio.gather(*(bardo.send(give) for _ in range(40)))
        self.assertGreater(len(bag.receipt.encode()), 1 << 20)
        await orders.save()
        await eventually(lambda: len(bag.receipt) < 100)
        self.assertEqual(self.held(), 40)

    async def test_orders_go_on_in_a_world_that_has_replaced_the_old_one(self):
        bag = Bag()
        bardo, _ = await self.attach(bag)
        await asyncio.gather(bardo.send(GIVE), bardo.send(GIVE))
        self.server.flags, self.server.is_cut_off = "--config world.toml --db other.db", True
        await self.server.restart()
        self.assertEqual(self.server.ask(JOIN, GIVE)["order"], 1)
        with self.assertLogs("bardo_client") as logs:
            self.server.is_cut_off = False
            await eventually(lambda: self.held() == 0)
        self.assertEqual(bag.diamonds, 15)
        self.assertIn("restored", logs.output[0])

    async def test_the_mistakes_of_a_game_are_named_and_double_nothing(self):
        bag = Bag()
        bardo, orders = await self.attach(bag)
        with self.assertRaisesRegex(TypeError, "has no `receipt`"):
            await orders.attach("bob", object())
        with self.assertRaisesRegex(ValueError, "is damaged"):
            await orders.attach("bob", Bag(receipt='{"form'))
        with self.assertRaisesRegex(ValueError, "is not attached"):
            orders.death("bob")
        async with start() as arena:
            self.assertRaisesRegex(ValueError, 'inventories = "game"', ItemOrders, arena, save=len)

        with self.assertLogs("bardo_client") as logs:
            for add in (lambda *_: None, lambda *_: 1 / 0):
                bag.add = add
                await bardo.send(GIVE)
                await orders.save()
        await bardo.send({"op": "tick"})
        self.assertEqual(self.held(), 5)
        self.assertRegex(str(logs.output), "`add` returned None.*`add` raised.*ZeroDivision")
