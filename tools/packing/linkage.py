"""What a binary needs from the system, read from the binary itself."""

import re
from dataclasses import dataclass
from pathlib import Path

from platforms import OLDEST_GLIBC, Platform
from project import PackingError, run

LINUX_LIBRARIES = r"(lib(c|m|dl|rt|util|pthread|gcc_s)|ld-linux-[\w-]+)\.so\.\d"
# Not user32 or gdi32: a program that loads either is not told of a logoff or a shutdown.
WINDOWS_LIBRARIES = (
    r"(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|crypt32|dbghelp|kernel32|msvcrt|ntdll"
    r"|ncrypt|secur32|userenv|ws2_32)\.dll"
)


@dataclass(frozen=True)
class Needs:
    libraries: list[str]
    glibc: tuple[int, ...]


def _machine(binary: bytes) -> int | None:
    def number(at: int, size: int) -> int:
        return int.from_bytes(binary[at : at + size], "little")

    if binary.startswith(b"\x7fELF"):
        return number(18, 2)
    return number(number(0x3C, 4) + 4, 2) if binary.startswith(b"MZ") else None


def needs_of(path: Path, platform: Platform) -> Needs:
    """Refuses a binary that would not start on a bare system of the platform."""
    if _machine(path.read_bytes()) != platform.machine:
        raise PackingError(f"{path} is no program for {platform.name}; name its --platform")
    headers = run("objdump", "--private-headers", path, env={"LC_ALL": "C"})
    libraries = sorted(set(re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)))
    allowed = WINDOWS_LIBRARIES if platform.is_windows else LINUX_LIBRARIES
    if others := [name for name in libraries if not re.fullmatch(allowed, name.lower())]:
        raise PackingError(f"{path} needs {', '.join(others)}; link that in, or do without it")
    versions = re.findall(r"\bGLIBC_(\d+)\.(\d+)", headers)
    return Needs(libraries, max([OLDEST_GLIBC, *(tuple(map(int, it)) for it in versions)]))
