"""Getting a link, and what the game is told when it cannot have one."""

import asyncio
import math
import ssl
import subprocess

from bardo_client import connect, start
from support import Case, eventually

TOKEN = "the-games-own-token"
JOIN = {"op": "join", "player": "ada"}


class Links(Case):
    async def test_a_token_and_a_certificate_are_checked_and_no_error_shows_the_token(self):
        self.write("token", TOKEN)
        request = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bardo "
            "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        )
        subprocess.run(request.split(), cwd=self.dir, check=True, capture_output=True)
        server = await self.serve("--token-file token --tls-cert cert.pem --tls-key key.pem")
        url = server.url.replace("http", "https")
        tls = ssl.create_default_context(cafile=self.dir / "cert.pem")
        good = {"url": url, "token": f"{TOKEN}\r\n", "tls": tls}

        async with connect(**good) as bardo:
            self.assertEqual((await bardo.send(JOIN))["life"], 1)
        for change, code in [
            ({"tls": None}, "untrusted"),
            ({"token": f"{TOKEN}-not"}, "unauthorized"),
            ({"world": "mian"}, "unknown-world"),
        ]:
            self.assertNotIn(TOKEN, await self.assert_fails(connect(**good | change), code))
        for change, words in [
            ({"token": f"{TOKEN}\nx"}, "one line of ASCII"),
            ({"url": url.replace("//", f"//game:{TOKEN}@")}, "a token is `token`"),
            ({"url": "127.0.0.1:7450"}, "`url` is a server's"),
            ({"tokne": TOKEN}, "`tokne` is no option"),
        ]:
            with self.assertRaisesRegex((TypeError, ValueError), words) as caught:
                connect(**good | change)
            self.assertNotIn(TOKEN, str(caught.exception))

    async def test_addresses_are_tried_in_turn_and_a_silent_link_is_given_up(self):
        first, second = await self.serve(), await self.serve()
        first.is_cut_off = True
        await self.assert_fails(connect(first.url, connect_timeout=0.2), "unreachable")

        bardo, heard = await self.watch(connect([first.url, second.url], silence=1))
        self.assertEqual(bardo.hello["world"], second.ask({"op": "hello"})["world"])
        first.is_cut_off, second.is_muted = False, True
        await bardo.send(JOIN)
        self.assertEqual(bardo.hello["world"], first.ask({"op": "hello"})["world"])
        self.assertIn("ping timeout", str(heard.downs[0]))

    async def test_a_local_bardo_that_cannot_start_says_why(self):
        missing = start(command=self.dir / "none")
        self.assertIn("install Bardo", await self.assert_fails(missing, "start-failed"))
        mistyped = start(config=self.write("world.toml", "[respawn]\ndelay = 1"), log=len)
        self.assertIn("delay_ms", await self.assert_fails(mistyped, "exited"))

    async def test_a_local_bardo_waits_for_the_last_one_to_let_go_of_the_database(self):
        last, _ = await self.watch(start(db=self.dir / "world.db"))
        await last.send(JOIN)
        opening = start(db=self.dir / "world.db", log=lambda _: asyncio.create_task(last.close()))
        bardo, _ = await self.watch(opening)
        self.assertEqual((await bardo.send({"op": "player", "player": "ada"}))["life"], 1)

    async def test_a_listener_that_fails_is_logged_and_costs_no_other_its_event(self):
        async def fail_later(_):
            raise RuntimeError("later")

        async with start() as bardo:
            heard = []
            for listener in (lambda _: 1 / 0, fail_later, heard.append):
                bardo.on("spawned", listener)
            with self.assertLogs("bardo_client") as logs:
                await bardo.send(JOIN)
                await eventually(lambda: len(logs.output) == 2)
        self.assertEqual(len(heard), 1)

    async def test_each_command_that_does_not_run_is_told_so_and_why(self):
        server = await self.serve()
        bardo, _ = await self.watch(connect(server.url, max_queued=2))
        hasty, _ = await self.watch(connect(server.url, timeout=0.001))
        fails = self.assert_fails

        await fails(bardo.send({"op": "leave", "player": "nobody"}), "unknown-player")
        await fails(bardo.send({"op": "jion"}), "invalid-command")
        await fails(bardo.send({**JOIN, "name": "é" * (3 << 20)}), "over-limit")
        self.assertEqual((await bardo.send({**JOIN, "id": "mine", "key": "k"}))["reply"], "mine")
        await fails(bardo.send({"op": "leave", "player": "ada", "key": "k"}), "key-reused")
        death = {"op": "death", "player": "ada", "position": (math.nan, 0, 0), "weapon": "\ud83d"}
        self.assertTrue((await bardo.send(death))["committed"])

        server.is_muted = True
        sent = bardo.send(JOIN)
        await server.kill()
        await eventually(lambda: not bardo.is_up and not hasty.is_up)
        unsent = bardo.send(JOIN)
        await fails(bardo.send(JOIN), "queue-full")
        await fails(hasty.send(JOIN), "timeout")
        await bardo.close(0)
        await fails(sent, "closed", may_have_run=True)
        await fails(unsent, "closed")
        await fails(bardo.send(JOIN), "closed")
