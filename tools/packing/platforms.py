"""The platforms that get packages, and building for one."""

import os
from dataclasses import dataclass
from pathlib import Path

from project import ROOT, PackingError, run

# The oldest that Rust supports.
OLDEST_GLIBC = (2, 17)


@dataclass(frozen=True)
class Platform:
    name: str
    target: str
    # As npm, Debian and the binary's own header name the processor.
    cpu: str
    debian: str | None
    machine: int

    @property
    def is_windows(self) -> bool:
        return "windows" in self.target

    @property
    def has_c_library(self) -> bool:
        # zig would export every symbol from a DLL, which is more than one can hold.
        return not self.is_windows

    @property
    def crates(self) -> list[str]:
        return ["--package=bardo-cli", *(["--package=bardo-capi"] if self.has_c_library else [])]

    @property
    def command(self) -> str:
        return "bardo.exe" if self.is_windows else "bardo"


PLATFORMS = {
    platform.name: platform
    for platform in [
        Platform("linux-x64", "x86_64-unknown-linux-gnu", "x64", "amd64", 0x3E),
        Platform("linux-arm64", "aarch64-unknown-linux-gnu", "arm64", "arm64", 0xB7),
        Platform("windows-x64", "x86_64-pc-windows-gnu", "x64", None, 0x8664),
    ]
}


def this_platform() -> Platform:
    processor = os.uname().machine
    for platform in PLATFORMS.values():
        if platform.target == f"{processor}-unknown-linux-gnu":
            return platform
    raise PackingError(f"packages are built on x86_64 or aarch64, not on {processor}")


def build(platform: Platform, profile: str) -> Path:
    """Returns the command. Any C library lies beside it."""
    if not Path(
        run("rustc", "--print=target-libdir", "--target", platform.target).strip()
    ).is_dir():
        run("rustup", "target", "add", platform.target)
    glibc = "" if platform.is_windows else ".{}.{}".format(*OLDEST_GLIBC)
    folder = (ROOT / "target").resolve() / "cross"
    cargo_home = os.environ.get("CARGO_HOME", Path.home() / ".cargo")
    settings = {
        # Replaces the builder's own flags, which may ask for its processor. It also shortens the
        # paths in a panic's message.
        "CARGO_ENCODED_RUSTFLAGS": f"--remap-path-prefix={cargo_home}=cargo",
        "CARGO_PROFILE_DEV_DEBUG": "false",
    }
    flags = [
        "--locked",
        f"--profile={profile}",
        f"--target={platform.target}{glibc}",
        *platform.crates,
    ]
    run("cargo-zigbuild", "zigbuild", *flags, "--target-dir", folder, env=settings)
    return folder / platform.target / ("debug" if profile == "dev" else profile) / platform.command
