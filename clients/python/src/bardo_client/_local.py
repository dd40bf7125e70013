"""A `bardo serve --stdio` of the game's own. It needs no port, and ends when the game does."""

import asyncio
import os
import shutil
import sys
import sysconfig
import time
from asyncio.subprocess import PIPE, Process
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypedDict

from ._error import BardoError
from ._link import Dial, Link

Path = str | os.PathLike[str]

LOG_LINES_IN_ERROR = 10
# After a crash of the game, its last `bardo` may hold the database for a moment more.
LOCK_PATIENCE_SECONDS = 10
STOP_PATIENCE_SECONDS = 30


class LocalOptions(TypedDict, total=False):
    mods: Sequence[Path]
    """Gamemodes, in load order."""
    config: Path | None
    """A TOML config."""
    db: Path | None
    """The SQLite file. Without one, each restart of `bardo` makes a new world."""
    args: Sequence[str]
    """More arguments for `bardo serve`, such as `["--preset", "rpg"]`."""
    command: Path | None
    """The program. By default `$BARDO`, else the package `bardo-cli`, else `bardo` on the PATH."""
    log: Callable[[str], object]
    """Takes each line of Bardo's log, in place of standard error."""


def find_command() -> str:
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    scripts = os.pathsep.join(sysconfig.get_path("scripts", scheme) for scheme in schemes)
    return os.environ.get("BARDO") or shutil.which("bardo", path=scripts) or "bardo"


class LocalLink:
    def __init__(self, child: Process, log: Callable[[str], object], first_start: float) -> None:
        assert child.stdin and child.stdout and child.stderr
        self._child, self._input, self._output = child, child.stdin, child.stdout
        self._first_start = first_start
        self._said: deque[str] = deque(maxlen=LOG_LINES_IN_ERROR)
        self._logging = asyncio.create_task(self._pass_on(child.stderr, log))

    def write(self, line: bytes) -> None:
        if not self._input.is_closing():
            self._input.write(line + b"\n")

    async def read(self) -> bytes:
        line = await self._output.readline()
        # A kill may have cut the last one short.
        if line.endswith(b"\n"):
            return line
        await self.close()
        why = "\n".join([f"bardo ended with status {self._child.returncode}", *self._said])
        is_early = time.monotonic() - self._first_start < LOCK_PATIENCE_SECONDS
        may_pass = is_early and "is in use by another Bardo" in why
        raise BardoError("busy" if may_pass else "exited", why)

    async def close(self) -> None:
        self._input.close()
        try:
            async with asyncio.timeout(STOP_PATIENCE_SECONDS):
                await self._output.read()
                await self._child.wait()
        except TimeoutError:
            self._child.kill()
            await self._child.wait()
        await asyncio.wait([self._logging])

    async def _pass_on(self, errors: asyncio.StreamReader, log: Callable[[str], object]) -> None:
        async for line in errors:
            self._said.append(line.decode(errors="replace").rstrip())
            # Not called here, where its failure would leave the pipe to fill up.
            asyncio.get_running_loop().call_soon(log, self._said[-1])


def dial_local(options: LocalOptions) -> Dial:
    mods, args = options.get("mods", ()), options.get("args", ())
    if isinstance(mods, str) or isinstance(args, str):
        raise TypeError('`mods` and `args` are lists, as in mods=["my-mode"]')
    command = options.get("command") or find_command()
    files = {"config": options.get("config"), "db": options.get("db")}
    flags = [f"--{name}={os.fspath(path)}" for name, path in files.items() if path is not None]
    log = options.get("log", lambda line: print(line, file=sys.stderr))
    folder, first_start = os.getcwd(), time.monotonic()

    async def dial() -> Link:
        try:
            child = await asyncio.create_subprocess_exec(
                *(command, "serve", "--stdio", *flags, *args, "--", *mods),
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                # A limit below one of Bardo's lines would end every link at that line.
                limit=1 << 30,
                # Out of reach of Ctrl-C, so that it still answers while the game shuts down.
                start_new_session=True,
            )
        except OSError as error:
            mend = "install Bardo, or name the program in `command` or $BARDO"
            raise BardoError("start-failed", f"cannot run {command} ({error}); {mend}") from None
        return LocalLink(child, log, first_start)

    return dial
