"""What attaches a game: the JavaScript and Python clients, and the C library."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from archives import Files, read_folder, timestamp, under
from contents import Contents
from formats import archive_of
from linkage import needs_of
from notices import own_licences
from project import ROOT, VERSION, PackingError, python_version, run


@contextmanager
def _copy_of(client: str) -> Iterator[tuple[Path, Path]]:
    """A clean copy, so that no earlier build gets in, and a folder for what is made from it."""
    with tempfile.TemporaryDirectory() as scratch:
        source, made = Path(scratch, "source"), Path(scratch, "made")
        leftovers = shutil.ignore_patterns("build", "node_modules", "*.egg-info", "__pycache__")
        shutil.copytree(ROOT / "clients" / client, source, ignore=leftovers)
        for name, text in own_licences().items():
            (source / name).write_bytes(text)
        made.mkdir()
        yield source, made


def _of_version(version: str, made: Path) -> Files:
    packages = read_folder(made)
    for name in packages:
        if f"-{version}-" not in name and not name.endswith(f"-{version}.tgz"):
            raise PackingError(f"{name} is not version {version}; change it under clients/")
    return packages


def javascript() -> Files:
    with _copy_of("js") as (source, made):
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=source)
        run("npm", "pack", "--loglevel=error", "--pack-destination", made, cwd=source)
        return _of_version(VERSION, made)


def python() -> Files:
    with _copy_of("python") as (source, made):
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
        dated = {"SOURCE_DATE_EPOCH": str(timestamp())}
        run(*pip, "wheel", "--no-deps", "--wheel-dir", made, source, env=dated)
        return _of_version(python_version(), made)


def c_library(contents: Contents, built: Path) -> Files:
    """`built` is the folder that the command was built in."""
    platform, shared = contents.platform, built / "libbardo_capi.so"
    if not platform.has_c_library:
        return {}
    if not shared.is_file():
        raise PackingError(f"there is no {shared}; build bardo-capi too, or pass --no-clients")
    if needs_of(shared, platform).glibc > contents.needs.glibc:
        raise PackingError(f"{shared} needs a newer glibc than the command; build both alike")
    with tempfile.TemporaryDirectory() as prefix:
        run(ROOT / "host/capi/install", prefix, built)
        files = read_folder(Path(prefix))
    return archive_of("libbardo", platform, files | under("share/doc/libbardo", contents.licences))
