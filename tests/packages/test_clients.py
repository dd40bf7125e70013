"""The packed clients and C library, each beside the packed command and nothing else."""

import os
import sys

from support import HERE, TOOLS, Machine, package, run

JAVASCRIPT = """
import { start } from "bardo-client";
const bardo = await start({});
console.log((await bardo.send({ op: "join", player: "ada" })).state);
await bardo.close();
"""
PYTHON = """
import asyncio
from bardo_client import start
async def main():
    async with start() as bardo:
        print((await bardo.send({"op": "join", "player": "ada"}))["state"])
asyncio.run(main())
"""


class Clients(Machine):
    def test_javascript_finds_the_command_of_the_npm_packages(self):
        names = ["client", "cli", "cli-linux-x64"]
        packages = [package(f"bardo-{name}-[0-9]*.tgz") for name in names]
        run("npm", "install", "--prefix", self.home, "--no-audit", "--no-fund", *packages)
        (self.home / "game.mjs").write_text(JAVASCRIPT)
        self.assertEqual(self.do(TOOLS / "old/bin/node", "game.mjs").stdout, "alive\n")

    def test_python_finds_the_command_of_the_wheel(self):
        run(sys.executable, "-m", "venv", self.home / "venv")
        wheels = package("bardo_client-*.whl"), package("bardo_cli-*linux*_x86_64.whl")
        run(self.home / "venv/bin/pip", "install", *wheels)
        self.assertEqual(self.do("venv/bin/python", "-c", PYTHON).stdout, "alive\n")

    def test_the_c_library_links_both_ways(self):
        self.do("tar", "-xzf", package("libbardo-*-linux-x64.tar.gz"), "--strip-components=1")
        found = os.environ | {"PKG_CONFIG_PATH": str(self.home / "lib/pkgconfig")}
        flags = run("pkg-config", "--cflags", "--libs", "--static", "bardo", env=found).stdout
        for library in [f"-lbardo -Wl,-rpath,{self.home}/lib", "-l:libbardo.a"]:
            linked = flags.replace("-lbardo", library).split()
            run("cc", HERE / "games/game.c", "-o", self.home / "game", *linked)
            self.play_in_c("./game")
