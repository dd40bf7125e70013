"""The wheel, outside the checkout."""

import importlib.metadata
import os
import re
import subprocess
import sys
import venv
from unittest import mock

from support import BARDO, REPO, Case

TYPED = """from bardo_client import Bardo

async def play(bardo: Bardo) -> bool:
    bardo.on("spawned", lambda event: event["position"][0] + 1)
    bardo.on("died", lambda event: event["heading"])  # type: ignore
    bardo.send({"op": "death", "player": "ada", "lfie": 1})  # type: ignore
    bardo.send({"op": "give", "player": "ada"})  # type: ignore
    (await bardo.send({"op": "join", "player": "ada"}))["committed"]  # type: ignore
    return (await bardo.send({"op": "death", "player": "ada"}))["committed"]
"""


def blocks(language):
    manual = (REPO / "docs/clients.md").read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", manual, re.DOTALL)


class Package(Case):
    def output(self, *command, **options):
        done = subprocess.run(command, cwd=self.dir, text=True, capture_output=True, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_installs_finds_the_packaged_command_has_types_and_runs_the_manual(self):
        self.enterContext(mock.patch.dict(os.environ, PYTHONPATH=""))
        python, build = self.dir / "venv/bin/python", ["wheel", "--no-deps", "--no-build-isolation"]
        self.output("pip", "--python", sys.executable, *build, REPO / "clients/python")
        [wheel] = self.dir.glob("*.whl")
        venv.create(self.dir / "venv", symlinks=True)
        websockets = f"websockets=={importlib.metadata.version('websockets')}"
        self.output("pip", "--python", python, "install", "--no-compile", wheel, websockets)

        # Where the wheel with the command puts it.
        python.with_name("bardo").symlink_to(BARDO)
        self.write("world.toml", blocks("toml")[0])
        bare = {"PATH": str(self.dir), "HOME": str(self.dir)}
        printed = [self.output(python, "-c", program, env=bare) for program in blocks("python")]
        self.assertEqual(printed, blocks("text"))

        mypy = ["mypy", "--strict", "--cache-dir", REPO / "target/clients/mypy"]
        self.output(*mypy, "--python-executable", python, self.write("typed.py", TYPED))

        version = self.output(BARDO, "--version").split()[1].replace("-dev", ".dev0")
        self.assertEqual(wheel.name, f"bardo_client-{version}-py3-none-any.whl")
