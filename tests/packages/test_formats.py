"""Each format, installed by its own tool."""

import json
import os
import shlex
import shutil
import signal
import sys
import tarfile
import time
import zipfile

from support import (
    ASK,
    GIVE,
    PACKAGES,
    PATIENCE,
    ROOT,
    TOOLS,
    Machine,
    coins,
    package,
    post,
    run,
)

NPM = ["npm", "install", "--offline", "--ignore-scripts", "--no-audit", "--no-fund"]


class Installing(Machine):
    def first_match(self, install):
        began = time.monotonic()
        install()
        self.do("sh", "-c", "command -v cargo || command -v rustc", status=127)
        self.do("bardo", "new", "m", "--lang", "lua")
        self.play("bardo", "run", "m")
        print(f"{time.monotonic() - began:.1f} s to the first match", end=" ... ", file=sys.stderr)


class Archive(Installing):
    def test_it_plays(self):
        def install():
            archive = package("bardo-*-linux-x64.tar.gz")
            self.do("tar", "-xzf", archive, "--strip-components=1", "-C", self.home)

        self.first_match(install)
        page = run("man", "-M", self.home / "share/man", "bardo-serve").stdout
        self.assertIn("--listen", page)
        run("zsh", "-n", self.home / "share/zsh/site-functions/_bardo")
        notices = (self.home / "share/doc/bardo/THIRD-PARTY-NOTICES").read_text()
        for words in ["Lua.org", "\nwasmtime ", "\nring ", "LLVM Exceptions"]:
            self.assertIn(words, notices)
        self.assertNotIn("\nproptest ", notices)

    def test_the_checksums_cover_every_package(self):
        checked = run("sha256sum", "--check", "SHA256SUMS", cwd=PACKAGES).stdout
        self.assertEqual(checked.count(": OK"), len(list(PACKAGES.iterdir())) - 1)

    def test_every_package_carries_its_licences(self):
        for path in [*PACKAGES.glob("*gz"), *PACKAGES.glob("*.zip"), *PACKAGES.glob("*.whl")]:
            is_tar = path.name.endswith("gz")
            with tarfile.open(path) if is_tar else zipfile.ZipFile(path) as archive:
                names = archive.getnames() if is_tar else archive.namelist()
            names = {name.rsplit("/")[-1] for name in names}
            self.assertLessEqual({"LICENSE-MIT", "LICENSE-APACHE"}, names, path)
            has_binary = any(word in path.name for word in ["linux", "win"])
            self.assertEqual("THIRD-PARTY-NOTICES" in names, has_binary, path)


class Wheel(Installing):
    def test_it_plays_and_uninstalls(self):
        run(sys.executable, "-m", "venv", self.home / "venv")
        self.add_to_path(self.home / "venv/bin")
        wheel = package("bardo_cli-*-manylinux_2_17_x86_64.whl")
        self.first_match(lambda: self.do("pip", "install", "--no-index", wheel))
        self.assertTrue((self.home / "venv/share/man/man1/bardo.1").is_file())
        self.do("pip", "uninstall", "--yes", "bardo-cli")
        self.assertEqual([it for it in self.home.glob("venv/**/*bardo*") if it.is_file()], [])

    def test_pip_picks_each_platforms_own(self):
        for platform, program in [("win_amd64", "bardo.exe"), ("manylinux_2_17_aarch64", "bardo")]:
            pip = [sys.executable, "-m", "pip", "install", "--no-index", "--pre", "--no-deps"]
            where = ["--find-links", PACKAGES, "--target", platform, "--platform", platform]
            self.do(*pip, *where, "bardo-cli")
            self.assertTrue((self.home / platform / "bin" / program).is_file())


class Npm(Installing):
    node = "new"

    def setUp(self):
        super().setUp()
        self.offer(TOOLS / self.node / "bin/node", TOOLS / self.node / "bin/npm")
        self.launcher = package("bardo-cli-[0-9]*.tgz")

    def install(self):
        binary = package("bardo-cli-linux-x64-*.tgz")
        self.do(*NPM, "--global", "--prefix", self.home, self.launcher, binary)

    def test_it_plays_and_passes_on_the_exit_status(self):
        self.first_match(self.install)
        self.assertIn("no such.lua", self.do("bardo", "run", "no such.lua", status=2).stderr)

    def test_a_signal_to_it_or_to_its_whole_job_drains_the_server(self):
        self.install()
        for send in [os.kill, os.killpg]:
            for number in [signal.SIGINT, signal.SIGTERM]:
                server = self.start("bardo", "serve", "--listen", "0", "--db", "w.db", "--json")
                post(self.address_of(server), *GIVE)
                send(server.pid, number)
                self.assert_drained(server)
        server = self.start("bardo", "serve", "--listen", "0", "--db", "w.db", "--json")
        self.assertEqual(coins(*post(self.address_of(server), ASK)), 28)

    def test_it_dies_of_the_signal_that_kills_bardo(self):
        self.install()
        match = self.start("bardo", "run", "--minutes", "1000000")
        match.stdout.readline()
        match.terminate()
        self.assertEqual(match.wait(PATIENCE), -signal.SIGTERM)

    def test_alone_it_fetches_nothing_and_says_what_is_missing(self):
        self.do(*NPM, self.launcher)
        locked = json.loads((self.home / "package-lock.json").read_text())["packages"]
        self.assertEqual(set(locked), {"", "node_modules/bardo-cli"})
        self.assertNotIn("optionalDependencies", locked["node_modules/bardo-cli"])
        said = self.do("node_modules/.bin/bardo", status=2).stderr
        self.assertIn("install bardo-cli-linux-x64", said)


class NpmOnOldNode(Npm):
    node = "old"


class Deb(Installing):
    def setUp(self):
        super().setUp()
        # A system of its own, which has the C library that this one has.
        self.root = self.home / "root"
        (self.root / "var/lib/dpkg").mkdir(parents=True)
        shutil.copy("/var/lib/dpkg/status", self.root / "var/lib/dpkg")
        self.add_to_path(self.root / "usr/bin")

    def dpkg(self, *words):
        unprivileged = ["--force-not-root", "--force-script-chrootless", "--log=/dev/null"]
        path = {"PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"}
        run("dpkg", f"--root={self.root}", *unprivileged, *words, env=path)

    def install(self):
        self.dpkg("--install", package("*_amd64.deb"))

    def test_it_plays_keeps_edits_through_an_upgrade_and_is_purged(self):
        self.first_match(self.install)
        config = self.root / "etc/bardo/worlds/main.toml"
        config.write_text("seed = 5\n")
        self.install()
        self.assertEqual(config.read_text(), "seed = 5\n")
        self.dpkg("--purge", "bardo")
        self.assertEqual(list(self.root.rglob("*bardo*")), [])

    def test_its_unit_is_sound_and_its_settings_serve_a_world(self):
        self.install()
        unit = (self.root / "lib/systemd/system/bardo.service").read_text()
        (self.home / "bardo.service").write_text(unit.replace("=/usr/", f"={self.root}/usr/"))
        verified = run("systemd-analyze", "verify", "--man=no", self.home / "bardo.service")
        self.assertNotIn("bardo.service", verified.stderr)

        (options,) = shlex.split((self.root / "etc/default/bardo").read_text(), comments=True)
        options = options.split("=")[1].replace(" /", f" {self.root}/").replace("7450", "0")
        server = self.start("bardo", "serve", "--json", *options.split())
        self.assertEqual(coins(post(self.address_of(server), *GIVE, ASK)[-1]), 7)
        server.terminate()
        self.assert_drained(server)
        self.assertTrue((self.root / "var/lib/bardo/main.db").is_file())

    def test_lintian_finds_no_error(self):
        run("lintian", "--fail-on", "error", package("*_amd64.deb"))


class Workflows(Machine):
    def test_actionlint_accepts_the_release_and_a_new_gamemodes(self):
        self.do("tar", "-xzf", package("bardo-*-linux-x64.tar.gz"), "--strip-components=1")
        self.do("bardo", "new", "m")
        run("actionlint", *ROOT.glob(".github/*/*.yml"), *self.home.glob("m/.github/*/*.yml"))
