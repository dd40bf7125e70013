"""The Windows archive under Wine, and the Arm one under qemu."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import zipfile
from pathlib import Path

from support import (
    ASK,
    GIVE,
    HERE,
    PATIENCE,
    ROOT,
    ZIG,
    Machine,
    coins,
    lines,
    package,
    post,
    replies,
    run,
)

QEMU = [shutil.which("qemu-aarch64"), "-cpu", "neoverse-n1", "-L", "/usr/aarch64-linux-gnu"]
HOSTILE = """
local function deeper(n) return 1 + deeper(n + 1) end
local ways = {
  function() while true do end end,
  function() deeper(0) end,
  function() local function nest() return ("x"):gsub(".", nest) end nest() end,
  function() return ("x"):rep(1 << 30) end,
  function() error("boom") end,
}
function player_death(victim) ways[tonumber(victim.key)]() end
"""


def cc(target):
    # With these flags zig reuses the C runtime that it built for Bardo.
    return [*ZIG, "cc", "-target", target, "-s", "-fno-sanitize=all"]


def unpack(platform, folder):
    folder.mkdir()
    run("tar", "-xzf", package(f"bardo-*-{platform}.tar.gz"), "--strip-components=1", "-C", folder)
    return folder / "bin/bardo"


class Elsewhere:
    """`command` starts the other platform's bardo, and `native` is x86-64 Linux's."""

    @classmethod
    def setUpClass(cls):
        # Shared, as is the compiled code in it, since compiling is slow under emulation.
        cls.system = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.native = unpack("linux-x64", cls.system / "native")

    def bardo(self, *words, **options):
        return self.do(*self.command, *words, **options)

    def serve(self, database, *commands):
        served = self.bardo("serve", "--stdio", "--db", database, input=lines(*commands))
        return replies(served.stdout)

    def test_a_new_gamemode_passes_its_tests_and_plays_the_same_match(self):
        self.bardo("new", "m", "--lang", "lua")
        self.bardo("test", "m")
        self.bardo("build", "m", "-o", "m.wasm")
        self.play(*self.command, "run", "m.wasm", "--record", "there.rec")
        self.assertIn("identical", self.do(self.native, "replay", "there.rec").stdout)

    def test_recordings_from_x64_linux_replay(self):
        rpg = ROOT / "sample-gamemodes/rpg"
        shutil.copytree(rpg, self.home / "rpg", ignore=shutil.ignore_patterns("build"))
        self.play(self.native, "run", "rpg", "--minutes", "5", "--record", "match.rec")
        shutil.copy(ROOT / "tests/released/0.1.0/season.rec", self.home)
        for recording in ["match.rec", "season.rec"]:
            self.assertIn("identical", self.bardo("replay", recording).stdout)

    def test_a_world_is_stored_reopened_backed_up_and_restored(self):
        self.serve("мой мир.db", *GIVE)
        self.bardo("backup", "мой мир.db", "copy.db")
        self.assertEqual(coins(self.serve("мой мир.db", *GIVE, ASK)[-1]), 14)
        self.bardo("restore", "copy.db", "мой мир.db")
        self.assertEqual(coins(*self.serve("мой мир.db", ASK)), 7)
        self.bardo("audit", "мой мир.db")
        here = self.do(self.native, "serve", "--stdio", "--db", "мой мир.db", input=lines(ASK))
        self.assertEqual(coins(*replies(here.stdout)), 7)

    def test_a_live_world_has_one_writer_and_any_reader_and_outlasts_a_kill(self):
        files = ["--db", "w.db", "--record", "w.rec"]
        server = self.start(*self.command, "serve", "--listen", "0", "--json", *files)
        post(self.address_of(server), *GIVE)
        for flags, said in [(files[:2], "is in use"), (files[2:], "another process is recording")]:
            self.assertIn(said, self.bardo("serve", "--stdio", *flags, input="", status=2).stderr)
        self.bardo("backup", "w.db", "copy.db")
        self.assertIn("identical", self.bardo("replay", "w.rec").stdout)
        os.killpg(server.pid, signal.SIGKILL)
        server.wait(PATIENCE)
        self.bardo("audit", "w.db")
        for database in ["w.db", "copy.db"]:
            self.assertEqual(coins(*self.serve(database, ASK)), 7)

    def test_a_hostile_mod_faults_and_everyone_respawns(self):
        (self.home / "hostile.lua").write_text(HOSTILE)
        for player in "12345":
            life = [{"op": op, "player": player} for op in ["join", "death", "respawn"]]
            life[-1]["at"] = 60_000
            flags = ["--stdio", "--clock", "manual"]
            said = self.bardo("serve", "hostile.lua", *flags, input=lines(*life)).stdout
            self.assertIn('"mod-fault"', said)
            self.assertTrue(replies(said)[-1]["granted"], said)


class Arm(Elsewhere, Machine):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        program, shim = unpack("linux-arm64", cls.system / "arm"), cls.system / "own_path.so"
        run(*cc("aarch64-linux-gnu.2.17"), "-shared", "-o", shim, *HERE.glob("qemu/*"))
        wrapper = cls.system / "bardo"
        wrapper.write_text(
            f"#!/bin/sh\nexport WRAPPER=$0 BARDO_CACHE_DIR={cls.system}/cache\n"
            f"export BARDO_COMPILE_SECONDS={PATIENCE}\n"
            f'exec {" ".join(QEMU)} -E LD_PRELOAD={shim} {program} "$@"\n'
        )
        wrapper.chmod(0o755)
        cls.command = [wrapper]

    def test_the_c_library_plays(self):
        self.do("tar", "-xzf", package("libbardo-*-linux-arm64.tar.gz"), "--strip-components=1")
        flags = ["-Iinclude", "-Llib", "-lbardo", "-o", "game"]
        run(*cc("aarch64-linux-gnu.2.17"), HERE / "games/game.c", *flags, cwd=self.home)
        self.play_in_c(*QEMU, "-E", "LD_LIBRARY_PATH=lib", "game")


class Windows(Elsewhere, Machine):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        with zipfile.ZipFile(package("bardo-*-windows-x64.zip")) as archive:
            archive.extractall(cls.system)
        (cls.programs,) = cls.system.glob("bardo-*/bin")
        compiler = [*cc("x86_64-windows-gnu"), "-o"]
        run(*compiler, cls.programs / "stop.exe", HERE / "wine/stop.c")
        library = cls.programs / "bcryptprimitives.dll"
        run(*compiler, library, "-shared", HERE / "wine/bcryptprimitives.c")
        cls.wine = {
            "PATH": os.environ["PATH"],
            "WINEPREFIX": str(cls.system / "wine"),
            "WINEPATH": f"Z:{cls.programs}",
            "WINEDEBUG": "-all",
            # Or Wine would offer to download these.
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
            "BARDO_COMPILE_SECONDS": str(PATIENCE),
        }
        # Wine's own services start here and stay, or they would hold a test's pipes open.
        quiet = {"env": cls.wine, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        (cls.system / "wine").mkdir()
        subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], **quiet)
        subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
        cls.command = ["wine", cls.programs / "bardo.exe"]

    def setUp(self):
        super().setUp()
        self.env |= self.wine

    def test_every_way_of_stopping_drains_the_server(self):
        events = {"Ctrl-C": 0, "Ctrl-Break": 1, "close": 2, "logoff": 5, "shutdown": 6}
        for name, event in events.items():
            for link in ["--listen 0 --json", "--stdio"]:
                with self.subTest(event=name, link=link):
                    database = f"{event}{link[:5]}.db"
                    serve = f"bardo.exe serve {link} --db {database}"
                    server = self.start("wine", self.programs / "stop.exe", str(event), serve)
                    if link == "--stdio":
                        print(lines(*GIVE, ASK), end="", file=server.stdin, flush=True)
                        next(it for it in map(json.loads, server.stdout) if "online" in it)
                    else:
                        post(self.address_of(server), *GIVE)
                    print("now", file=server.stdin, flush=True)
                    self.assert_drained(server)
                    # Only an orderly close moves the log into the file.
                    self.assertFalse((self.home / f"{database}-wal").exists())
                    self.assertEqual(coins(*self.serve(database, ASK)), 7)

    def test_a_printed_command_can_be_pasted(self):
        for folder in ["modes\\plain", "Ada's mode & more"]:
            (command,) = re.findall("`(.*)`", self.bardo("new", folder).stdout)
            (self.home / "pasted.bat").write_text(command + "\r\n")
            self.assertIn("1 passed", self.do("wine", "cmd", "/c", "pasted.bat").stdout)
