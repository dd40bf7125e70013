"""What every format of one platform holds."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from archives import Files, Program, read_folder, under
from linkage import Needs
from platforms import Platform
from project import VERSION, PackingError, run

COMPLETIONS = {
    "bash": "bash-completion/completions/bardo",
    "fish": "fish/vendor_completions.d/bardo.fish",
    "zsh": "zsh/site-functions/_bardo",
    "powershell": "powershell/bardo.ps1",
}


@dataclass(frozen=True)
class Contents:
    platform: Platform
    program: Program
    needs: Needs
    licences: Files
    # Completions and manual pages, as they lie under a prefix's `share`.
    help: Files


def help_files(native: Path, platform: Platform) -> Files:
    """`native` is the command, built for this machine."""
    if (found := run(native, "--version").strip()) != f"bardo {VERSION}":
        raise PackingError(f"{native} is {found}, but this checkout is {VERSION}; build it again")
    shells = ["powershell"] if platform.is_windows else ["bash", "fish", "zsh"]
    files = {COMPLETIONS[shell]: run(native, "completions", shell).encode() for shell in shells}
    if platform.is_windows:
        return files
    with tempfile.TemporaryDirectory() as folder:
        run(native, "manual", folder)
        return files | under("man/man1", read_folder(Path(folder)))
