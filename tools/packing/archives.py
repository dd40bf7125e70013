"""Containers, which come out the same for the same files."""

import gzip
import io
import os
import tarfile
import time
import zipfile
from functools import cache
from pathlib import Path

from project import ROOT, run

# By path within the container.
Files = dict[str, bytes]


class Program(bytes):
    """A file that may be run."""


class Link(bytes):
    """A symbolic link, which holds its target. Only a tar keeps it one."""


@cache
def timestamp() -> int:
    if given := os.environ.get("SOURCE_DATE_EPOCH"):
        return int(given)
    is_checkout = (ROOT / ".git").exists()
    return int(run("git", "log", "-1", "--format=%ct") if is_checkout else time.time())


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{path}": content for path, content in files.items()}


def read_folder(folder: Path) -> Files:
    def read(path: Path) -> bytes:
        return Link(bytes(path.readlink())) if path.is_symlink() else path.read_bytes()

    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): read(path) for path in paths}


def _mode(content: bytes) -> int:
    return 0o755 if isinstance(content, Program) else 0o644


def gzipped(content: bytes, level: int = 9) -> bytes:
    return gzip.compress(content, level, mtime=0)


def tar_gz(files: Files, with_folders: bool = True) -> bytes:
    folders = {path[:at] for path in files for at, letter in enumerate(path) if letter == "/"}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for path in sorted([*files, *(folders if with_folders else [])]):
            entry, content = tarfile.TarInfo(path), files.get(path)
            entry.mtime, entry.uname, entry.gname = timestamp(), "root", "root"
            if content is None:
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
            elif isinstance(content, Link):
                entry.type, entry.mode, entry.linkname = tarfile.SYMTYPE, 0o777, content.decode()
            else:
                entry.size, entry.mode = len(content), _mode(content)
            tar.addfile(entry, io.BytesIO(content or b""))
    return gzipped(packed.getvalue(), level=6)


def zipped(files: Files) -> bytes:
    # A zip has no earlier date than 1980.
    date = max(time.gmtime(timestamp())[:6], (1980, 1, 1, 0, 0, 0))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path, date)
            entry.external_attr = (0o100000 | _mode(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def ar(files: Files) -> bytes:
    packed = b"!<arch>\n"
    for name, content in files.items():
        header = f"{name:16}{timestamp():<12}{0:<6}{0:<6}{100644:<8}{len(content):<10}`\n"
        packed += header.encode() + content + b"\n" * (len(content) % 2)
    return packed
