"""Real servers, and a relay between them and the client that can lose what passes."""

import asyncio
import json
import os
import signal
import subprocess
import tempfile
import unittest
import urllib.request
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path
from types import SimpleNamespace

from bardo_client import BardoError

REPO = Path(__file__).resolve().parents[3]
BARDO = str(Path(os.environ.get("BARDO", REPO / "target/debug/bardo")).absolute())
os.environ.update(
    BARDO=BARDO, BARDO_CACHE_DIR=str(REPO / "target/bardo-cache"), BARDO_COMPILE_SECONDS="3600"
)
os.environ.pop("BARDO_TOKEN", None)


async def eventually(holds):
    async with asyncio.timeout(180):
        while not holds():
            await asyncio.sleep(0.01)


def to_lines(commands):
    return "\n".join(map(json.dumps, commands)).encode()


class Case(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.dir / name).write_text(text)
        return self.dir / name

    async def serve(self, flags=""):
        server = Server(self.dir, flags)
        relay = await asyncio.start_server(server.relay, "127.0.0.1", 0)
        server.url = f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}"
        self.addCleanup(relay.close)
        self.addAsyncCleanup(server.kill)
        await server.run()
        return server

    async def watch(self, opening):
        """Closes the client at the end of the test, and lists what it hears."""
        bardo = await opening
        heard = SimpleNamespace(events=[], resyncs=[], downs=[])
        bardo.on_event(heard.events.append)
        bardo.on_resync(heard.resyncs.append)
        bardo.on_down(heard.downs.append)
        self.addAsyncCleanup(bardo.close, 0)
        return bardo, heard

    async def assert_fails(self, awaitable, code, may_have_run=False):
        with self.assertRaises(BardoError) as caught:
            await awaitable
        error = caught.exception
        self.assertEqual((error.code, error.may_have_run), (code, may_have_run), error)
        return str(error)

    def tracked_bardo(self):
        """A `bardo` command, and a function that kills its latest run."""
        command = self.write("bardo", f'#!/bin/sh\necho $$ >"$0.pid"\nexec "{BARDO}" "$@"\n')
        command.chmod(0o755)
        return command, lambda: os.kill(int((self.dir / "bardo.pid").read_text()), signal.SIGKILL)

    def ask_stored(self, flags, *commands):
        """What a stopped world's database says, with no client in between."""
        serve = [BARDO, "serve", "--stdio", *flags.split()]
        output = subprocess.check_output(
            serve, cwd=self.dir, input=to_lines(commands), stderr=DEVNULL
        )
        return [json.loads(line) for line in output.splitlines()]


class Server:
    """`bardo serve --listen`, behind a relay that keeps its address through restarts."""

    def __init__(self, folder, flags):
        self.folder, self.flags = folder, flags
        self.is_muted = False
        """While this is set, nothing that the server sends reaches the client."""
        self.is_cut_off = False
        """While this is set, each new connection is closed."""
        self.port, self._writers = None, []

    async def run(self):
        args = ["serve", "--json", "--listen", "0", *self.flags.split()]
        self.child = await asyncio.create_subprocess_exec(
            BARDO, *args, cwd=self.folder, stdout=PIPE, stderr=DEVNULL
        )
        self.port = int(json.loads(await self.child.stdout.readline())["listening"].split(":")[1])

    async def kill(self):
        self.port = None
        if self.child.returncode is None:
            self.child.kill()
        await self.child.communicate()
        self.cut()

    async def restart(self):
        await self.kill()
        await self.run()

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()
        self.is_muted = False

    def request(self, method, path, body=b""):
        """Over plain HTTP, past the relay and the client."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        url = f"http://127.0.0.1:{self.port}/v1/worlds/{path}"
        with opener.open(urllib.request.Request(url, body, method=method)) as response:
            return response.readlines()

    def lines(self, *commands, query=""):
        lines = self.request("POST", f"main/commands{query}", to_lines(commands))
        return [json.loads(line) for line in lines]

    def ask(self, *commands):
        return self.lines(*commands)[-1]

    def count(self, item, column):
        return self.ask({"op": "ledger"})["items"].get(item, {}).get(column)

    async def relay(self, from_client, to_client):
        async def pump(reader, writer, may_be_muted):
            try:
                while data := await reader.read(1 << 16):
                    if not (may_be_muted and self.is_muted) and not writer.is_closing():
                        writer.write(data)
            finally:
                writer.close()

        try:
            if self.port and not self.is_cut_off:
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
                self._writers += [to_client, to_server]
                up, down = pump(from_client, to_server, False), pump(from_server, to_client, True)
                await asyncio.gather(up, down, return_exceptions=True)
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            to_client.close()
