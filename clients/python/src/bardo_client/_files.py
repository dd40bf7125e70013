import asyncio
import os
from pathlib import Path


async def replace_file(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Replaces a file whole or not at all, and returns once that is on the disk. One at a time."""
    await asyncio.to_thread(_replace, Path(path), data.encode() if isinstance(data, str) else data)


def _replace(path: Path, data: bytes) -> None:
    fresh = path.with_name(path.name + ".new")
    with fresh.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    fresh.replace(path)
    # Windows cannot open a folder.
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
