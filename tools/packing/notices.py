"""The licences of Bardo and of everything that is linked into it."""

import json
import re
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from archives import Files
from platforms import Platform
from project import ROOT, PackingError, run

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
Bardo contains the software below. Each entry names its licence, and then gives the licence files
that it comes with. Where there are none, see LICENSE-MIT and LICENSE-APACHE for those licences.

The Rust standard library (MIT OR Apache-2.0), by the Rust Project Developers
SQLite (public domain)
"""


def own_licences() -> Files:
    return {path.name: path.read_bytes() for path in sorted(ROOT.glob("LICENSE-*"))}


def _crates(platform: Platform) -> Iterator[tuple[str, list[Path]]]:
    edges = ["--edges=normal,no-proc-macro", "--prefix=none", f"--target={platform.target}"]
    tree = run("cargo", "tree", "--locked", *platform.crates, *edges)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    only = f"--filter-platform={platform.target}"
    for crate in json.loads(run("cargo", "metadata", "--locked", "--format-version=1", only))[
        "packages"
    ]:
        if not crate["source"] or (crate["name"], f"v{crate['version']}") not in linked:
            continue
        name = f"{crate['name']} {crate['version']}"
        paths = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
        # Those of code that the crate has taken in lie deeper.
        texts = [it for it in paths if LICENCE_FILE.match(it.name) and it.suffix != ".rs"]
        texts = [it for it in texts if it.is_file()]
        if not (crate["license"] or texts):
            raise PackingError(f"{name} states no licence, so it cannot be shipped")
        source = f", {crate['repository']}" if crate["repository"] else ""
        yield f"{name} ({crate['license'] or 'see below'}){source}", texts


def _others(platform: Platform) -> Iterator[tuple[str, list[Path]]]:
    zig = Path(sysconfig.get_path("purelib")) / "ziglang"
    yield "The built-in Lua engine", [ROOT / "host/bardo/engines/NOTICE"]
    yield "Zig's compiler runtime", [zig / "LICENSE"]
    yield "LLVM's libunwind", [zig / "lib/libunwind/LICENSE.TXT"]
    if platform.is_windows:
        yield "The MinGW-w64 runtime", [zig / "lib/libc/mingw/COPYING"]


def licences(platform: Platform) -> Files:
    # Many share their texts, which are given once.
    users: dict[str, list[str]] = defaultdict(list)
    for name, paths in [*_others(platform), *_crates(platform)]:
        users["\n\n".join(it.read_text("utf-8", "replace").strip() for it in paths)].append(name)
    entries = ["\n".join([*names, "", text, ""]) for text, names in users.items()]
    notices = f"\n{'=' * 100}\n".join([PREFACE, *entries])
    return own_licences() | {"THIRD-PARTY-NOTICES": notices.encode()}
