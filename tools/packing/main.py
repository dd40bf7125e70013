"""Builds Bardo's packages into a folder. It publishes nothing."""

import argparse
import hashlib
import re
import sys
from pathlib import Path

import formats
import libraries
from archives import Files, Program
from contents import Contents, help_files
from deb import deb
from linkage import needs_of
from notices import licences
from platforms import OLDEST_GLIBC, PLATFORMS, Platform, build, this_platform
from project import PackingError

CHECKSUMS = "SHA256SUMS"


def file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} is no file")
    return Path(text).absolute()


def scope(text: str) -> str:
    if not re.fullmatch(r"@?[a-z0-9][a-z0-9._-]*", text):
        raise argparse.ArgumentTypeError("use lower-case letters, digits and dashes, as in @acme")
    return text.lstrip("@")


def maintainer(text: str) -> str:
    if not re.fullmatch(r"[^<>\n]+ <[^<>\s]+>", text):
        raise argparse.ArgumentTypeError("use the form 'Name <address>'")
    return text


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/package", description=__doc__)
    add = parser.add_argument
    add("dir", metavar="DIR", type=Path, help="where the packages go, beside any that are there")
    add(
        "--platform",
        action="append",
        type=str.lower,
        choices=[*PLATFORMS, "all"],
        help="may be repeated (default: this machine's)",
    )
    add("--profile", default="release", help="cargo's; dev builds sooner (default: release)")
    add("--binary", metavar="FILE", type=file, help="pack this bardo, and build nothing for it")
    add(
        "--native",
        metavar="FILE",
        type=file,
        help="a bardo that runs here, to write completions and manual pages (default: build one)",
    )
    add("--npm-scope", metavar="@SCOPE", type=scope, help="a scope of yours, to publish under")
    add(
        "--maintainer",
        metavar="TEXT",
        type=maintainer,
        default="The Bardo contributors <bardo@packages.invalid>",
        help="'Name <address>', for the .deb",
    )
    add("--no-clients", action="store_true", help="leave out the clients and the C library")
    return parser.parse_args()


def packages_for(platform: Platform, native: Path, options: argparse.Namespace) -> Files:
    binary = options.binary or build(platform, options.profile)
    needs = needs_of(binary, platform)
    if needs.glibc > OLDEST_GLIBC:
        found = "{} needs glibc {}.{}, not {}.{}".format(binary, *needs.glibc, *OLDEST_GLIBC)
        if not options.binary:
            raise PackingError(f"{found}; `objdump -T` shows the symbols that ask for it")
        print(f"warning: {found}; its packages say so", file=sys.stderr)
    program = Program(binary.read_bytes())
    contents = Contents(platform, program, needs, licences(platform), help_files(native, platform))
    return {
        **formats.archive(contents),
        **formats.wheel(contents),
        **formats.npm(contents, options.npm_scope),
        **deb(contents, options.maintainer),
        **({} if options.no_clients else libraries.c_library(contents, binary.parent)),
    }


def write(folder: Path, packages: Files) -> None:
    for name, content in packages.items():
        (folder / name).write_bytes(content)
        print(f"{len(content) / 1e6:6.1f} MB  {folder / name}", flush=True)
    # Of earlier runs too, so that one folder can gather every platform.
    endings = (".tar.gz", ".zip", ".whl", ".tgz", ".deb")
    paths = sorted(path for path in folder.glob("*bardo*") if path.name.endswith(endings))
    lines = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths)
    (folder / CHECKSUMS).write_text("".join(lines), "utf-8")


def pack(options: argparse.Namespace) -> None:
    here = this_platform()
    names = options.platform or [here.name]
    platforms = [it for it in PLATFORMS.values() if it.name in names or "all" in names]
    if options.binary and len(platforms) > 1:
        raise PackingError("a --binary is for one platform; name just that one")
    # Before the long builds, which a mistake here would waste.
    options.dir.mkdir(parents=True, exist_ok=True)
    if options.binary:
        needs_of(options.binary, platforms[0])
    if not options.no_clients:
        write(options.dir, libraries.javascript() | libraries.python())
    given = options.binary if platforms == [here] else None
    native = options.native or given or build(here, options.profile)
    for platform in platforms:
        write(options.dir, packages_for(platform, native, options))


if __name__ == "__main__":
    try:
        pack(parse())
    except (PackingError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
