"""Each command runs once and each event comes once, by the count of the server itself."""

import asyncio
import resource
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections import Counter

from bardo_client import Resync, connect, start
from support import REPO, Case, eventually

PLAYERS = [f"player-{at}" for at in range(100)]
JOIN = {"op": "join", "player": "ada"}
COIN = {"op": "give", "player": "ada", "item": "coin", "quantity": 1}


def join_all(bardo):
    return asyncio.gather(*(bardo.send({**JOIN, "player": key}) for key in PLAYERS))


def give_all(bardo, turn):
    """Each gives an item of its own, so a loss cannot hide a double."""
    return [bardo.send({**COIN, "player": key, "item": f"{key}/{turn}"}) for key in PLAYERS]


class Once(Case):
    def assert_each_once(self, stored, heard):
        # Not as two long lists, whose difference would take minutes to print.
        self.assertEqual(Counter(it["given"] for it in stored[-1]["items"].values()), {1: 1000})
        for pair in zip(heard.events, (line for line in stored if "event" in line), strict=True):
            self.assertEqual(*pair)
        self.assertEqual(heard.resyncs, [Resync("start", [], [])])
        self.assertGreaterEqual(len(heard.downs), 10)

    async def test_1000_commands_run_once_through_10_kills_of_a_server(self):
        server = await self.serve("--db world.db")
        bardo, heard = await self.watch(connect(server.url))
        await join_all(bardo)
        for turn in range(10):
            # Every other kill is sure to come between a commit and its reply.
            server.is_muted = turn % 2 == 0
            replies = give_all(bardo, turn)
            if server.is_muted:
                await eventually(lambda item=f"player-9/{turn}": server.count(item, "given"))
            else:
                await replies[0]
            await server.restart()
            await asyncio.gather(*replies, bardo.send({"op": "tick"}))
        self.assert_each_once(server.lines({"op": "ledger"}, query="?since=0"), heard)

    async def test_1000_commands_run_once_through_10_kills_of_a_local_bardo(self):
        command, kill = self.tracked_bardo()
        bardo, heard = await self.watch(start(command=command, db=self.dir / "world.db"))
        await join_all(bardo)
        for turn in range(10):
            replies = give_all(bardo, turn)
            await replies[turn]
            kill()
            await eventually(lambda turn=turn: len(heard.downs) > turn and bardo.is_up)
            await asyncio.gather(*replies)
        await bardo.close()
        stored = self.ask_stored("--db world.db", {"op": "hello", "since": 0}, {"op": "ledger"})
        self.assert_each_once(stored, heard)

    async def test_a_new_client_resumes_though_the_start_of_the_mods_comes_first(self):
        mode = self.write("mode.lua", 'function start() print("up") end')
        options = {"mods": [mode], "db": self.dir / "world.db"}
        bardo, first = await self.watch(start(**options))
        await bardo.send(JOIN)
        resume = bardo.cursor
        await bardo.send(COIN)
        await bardo.close()

        bardo, second = await self.watch(start(**options, resume=resume))
        await bardo.send({"op": "tick"})
        self.assertEqual([it["event"] for it in first.events], ["log", "spawned", "items-changed"])
        self.assertEqual([it["event"] for it in second.events], ["items-changed", "log"])
        self.assertEqual(second.resyncs, [])

    async def test_events_that_are_gone_give_a_resync_and_so_does_a_new_world(self):
        self.write("world.toml", 'preset = "rpg"\n[limits]\nevents = 10')
        server = await self.serve("--config world.toml")
        bardo, heard = await self.watch(connect(server.url))
        await bardo.send({"op": "tick"})
        joins = [{**JOIN, "player": f"p{at}"} for at in range(1200)]

        server.is_muted = True
        server.ask(*joins, JOIN, {**COIN, "quantity": 9}, {"op": "death", "player": "ada"})
        server.cut()
        await eventually(lambda: len(heard.resyncs) == 2)
        state = heard.resyncs[-1]
        self.assertEqual(state.reason, "missed-events")
        self.assertEqual((len(state.players), len(state.graves)), (1201, 1))

        # In the new world the old `seq` is a valid one, and what follows must not reach the game.
        server.flags, server.is_cut_off = "", True
        await server.restart()
        server.ask(*joins, *({**JOIN, "player": f"q{at}"} for at in range(100)))
        server.is_cut_off = False
        await eventually(lambda: len(heard.resyncs) == 3)
        self.assertEqual((heard.resyncs[-1].reason, heard.events), ("new-world", []))

    async def test_commands_wait_out_a_full_disk_and_keep_their_order(self):
        server = await self.serve("--db world.db")
        bardo, heard = await self.watch(connect(server.url))
        await bardo.send(JOIN)
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
        replies = [bardo.send(COIN), bardo.send({**COIN, "op": "take"})]
        await eventually(lambda: any(it["event"] == "audit" for it in heard.events))
        self.assertEqual(bardo.queued, 2)
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, usual)
        await asyncio.gather(*replies)
        self.assertEqual((server.count("coin", "given"), server.count("coin", "taken")), (1, 1))

    async def test_a_command_is_not_sent_again_once_bardo_may_have_forgotten_its_key(self):
        self.write("world.toml", "[limits]\nretry_key_ms = 1")
        server = await self.serve("--config world.toml")
        bardo, _ = await self.watch(connect(server.url))
        await bardo.send(JOIN)
        server.is_muted = True
        reply = bardo.send(COIN)
        await eventually(lambda: server.count("coin", "given"))
        server.cut()
        await self.assert_fails(reply, "timeout", may_have_run=True)
        await bardo.send({"op": "tick"})
        self.assertEqual(server.count("coin", "given"), 1)

    async def test_a_player_is_sent_once_through_a_kill_and_a_wait_in_transit(self):
        server = await self.serve("--data data")
        server.request("PUT", "arena", b"seed = 1")
        bardo, _ = await self.watch(connect(server.url))
        arena, _ = await self.watch(connect(server.url, world="arena"))
        await asyncio.gather(bardo.send(JOIN), bardo.send(COIN))
        server.request("POST", "arena/close")
        journey = {"op": "send-player", "player": "ada", "to": "arena", "key": "trip"}
        sent = bardo.send(journey)
        await self.assert_fails(bardo.send(JOIN), "in-transit")
        # By then the client has had that answer too.
        self.assertEqual((await asyncio.to_thread(server.ask, journey))["error"], "in-transit")
        await server.restart()
        server.request("POST", "arena/open")
        self.assertEqual((await sent)["to"], "arena")
        arrived = await arena.send({"op": "player", "player": "ada"})
        self.assertEqual(arrived["inventory"], [{"item": "coin", "quantity": 1}])

    async def test_the_example_game_plays_through_a_crash_of_its_host(self):
        self.write("world.toml", "[respawn]\ndelay_ms = 600")
        server = await self.serve("--config world.toml --db world.db")
        args = ["-u", REPO / "examples/game_server.py", "--url", server.url, "--deaths", "12"]
        game = await asyncio.create_subprocess_exec(
            sys.executable, *args, stdout=PIPE, stderr=DEVNULL
        )
        self.addCleanup(lambda: game.returncode is None and game.kill())
        printed = b"".join([await game.stdout.readline() for _ in range(3)])
        await server.restart()
        printed += (await asyncio.wait_for(game.communicate(), 180))[0]

        stored = server.lines({"op": "ledger"}, query="?since=0")
        self.assertEqual(game.returncode, 0)
        self.assertEqual([line.get("event") for line in stored].count("died"), 12)
        self.assertEqual((printed.count(b" killed "), printed.count(b" respawns ")), (12, 12))
        # One coin for each kill: a `give` that was sent again would show.
        self.assertEqual(stored[-1]["items"]["coin"]["given"], 12)
