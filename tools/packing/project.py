"""What is being packed, and running the tools that say so."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_PACKAGE = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]
VERSION: str = _PACKAGE["version"]
LICENCE: str = _PACKAGE["license"]
SUMMARY = "WebAssembly gamemode sandbox for multiplayer game servers"
ABOUT = """\
A game reports that a player died, and a sandboxed gamemode decides when and
where they come back and what they lose. The bardo command writes, tests,
fuzzes and serves such gamemodes.
"""


class PackingError(Exception):
    """Its message names the cause and the mend."""


def run(*command: str | Path, cwd: Path = ROOT, env: dict[str, str] | None = None) -> str:
    """Returns the standard output. The standard error is the user's."""
    try:
        return subprocess.check_output(
            command, cwd=cwd, env=os.environ | (env or {}), encoding="utf-8"
        )
    except OSError as error:
        raise PackingError(f"cannot run `{command[0]}`: {error.strerror}") from None
    except subprocess.CalledProcessError:
        raise PackingError(f"`{command[0]}` failed; its message is above") from None


def python_version() -> str:
    """0.2.0-dev is 0.2.0.dev0, and 0.2.0-rc.1 is 0.2.0rc1."""
    found = re.fullmatch(r"([\d.]+)(?:-(dev|alpha|beta|rc)\.?(\d*))?", VERSION)
    if not found:
        raise PackingError(f"a wheel cannot have the version {VERSION}; use dev, alpha, beta or rc")
    release, stage, number = found.groups()
    spelled = {"dev": ".dev", "alpha": "a", "beta": "b", "rc": "rc"}
    return f"{release}{spelled[stage]}{number or 0}" if stage else release
