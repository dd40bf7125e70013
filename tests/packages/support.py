"""A user's machine: a folder outside the checkout, with an empty home and no Rust on the PATH."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TOOLS = ROOT / "target/packing"
PACKAGES = Path(os.environ["BARDO_PACKAGES"])
PATIENCE = 900
ZIG = [sys.executable, "-m", "ziglang"]
GIVE = [
    {"op": "join", "player": "Зоя"},
    {"op": "give", "player": "Зоя", "item": "coins", "quantity": 7},
]
ASK = {"op": "player", "player": "Зоя"}


def package(pattern):
    (found,) = PACKAGES.glob(pattern)
    return found


def run(*command, status=0, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=PATIENCE, **options
    )
    assert done.returncode == status, f"{command}: {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def lines(*commands):
    return "".join(json.dumps(command) + "\n" for command in commands)


def coins(reply):
    return sum(stack["quantity"] for stack in reply["inventory"] if stack["item"] == "coins")


def replies(text):
    return [line for line in map(json.loads, text.splitlines()) if "ok" in line]


def post(address, *commands):
    url = f"http://{address}/v1/worlds/main/commands"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, lines(*commands).encode(), PATIENCE) as response:
        return replies(response.read().decode())


class Machine(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.bin = self.home / "bin"
        self.bin.mkdir()
        self.env = {"HOME": str(self.home), "PATH": str(self.bin), "LANG": "C.UTF-8"}
        self.offer("sh", "tar", "gzip")

    def offer(self, *programs):
        for program in programs:
            (self.bin / Path(program).name).symlink_to(shutil.which(program))

    def add_to_path(self, folder):
        self.env["PATH"] += f":{folder}"

    def do(self, *command, **options):
        return run(*command, cwd=self.home, env=self.env, **options)

    def start(self, *command):
        """In a process group of its own, as a terminal's job is."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = subprocess.Popen(
            command, cwd=self.home, env=self.env, encoding="utf-8", process_group=0, **pipes
        )

        def end():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        self.enterContext(process)
        self.addCleanup(end)
        return process

    def address_of(self, server):
        line = server.stdout.readline()
        self.assertTrue(line, line or server.stderr.read())
        return json.loads(line)["listening"]

    def assert_drained(self, server):
        status, log = server.wait(PATIENCE), server.stderr.read()
        self.assertEqual(status, 0, log)
        self.assertIn("draining", log)

    def play(self, *command):
        summary = json.loads(self.do(*command, "--json").stdout.splitlines()[-1])["summary"]
        self.assertGreater(summary["deaths"], 10)
        self.assertEqual((summary["faults"], summary["balanced"]), (0, True))
        return summary

    def play_in_c(self, *command):
        """Runs games/game.c. Lua throws an error as a wasm exception, so the mod catches one."""
        script = "function player_death() bardo.emit(select(2, pcall(error, 'caught'))) end"
        (self.home / "m.lua").write_text(script)
        for stale in self.home.glob("c.db*"):
            stale.unlink()
        said = self.do(*command).stdout
        self.assertIn('"caught"', said)
        self.assertNotIn("mod-fault", said)
        self.assertTrue(replies(said)[-1]["committed"], said)
