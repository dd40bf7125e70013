"""The archive, the wheel and the npm packages. Each function returns packages by file name."""

import base64
import hashlib
import json
from pathlib import Path

from archives import Files, Program, tar_gz, under, zipped
from contents import Contents
from notices import own_licences
from platforms import PLATFORMS, Platform
from project import ABOUT, LICENCE, SUMMARY, VERSION, python_version

NAME = "bardo-cli"


def archive_of(name: str, platform: Platform, files: Files) -> Files:
    top = f"{name}-{VERSION}-{platform.name}"
    if platform.is_windows:
        return {f"{top}.zip": zipped(under(top, files))}
    return {f"{top}.tar.gz": tar_gz(under(top, files))}


def archive(contents: Contents) -> Files:
    """Laid out as a prefix such as /usr/local."""
    shared = contents.help | under("doc/bardo", contents.licences)
    program: Files = {f"bin/{contents.platform.command}": contents.program}
    return archive_of("bardo", contents.platform, program | under("share", shared))


def wheel(contents: Contents) -> Files:
    """The command is the binary itself, with no Python in between."""
    platform, version = contents.platform, python_version()
    processor = platform.target.split("-")[0]
    linux = "manylinux_{}_{}_{}".format(*contents.needs.glibc, processor)
    tag = f"py3-none-{'win_amd64' if platform.is_windows else linux}"
    stem = f"{NAME.replace('-', '_')}-{version}"
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {version}",
        f"Summary: {SUMMARY}",
        f"License-Expression: {LICENCE}",
        *(f"License-File: {name}" for name in contents.licences),
        "Description-Content-Type: text/plain",
        "",
        ABOUT,
    ]
    about_wheel = f"Wheel-Version: 1.0\nGenerator: bardo\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files: Files = {
        f"{stem}.data/scripts/{platform.command}": contents.program,
        **under(f"{stem}.data/data/share", contents.help),
        **under(f"{stem}.dist-info/licenses", contents.licences),
        f"{stem}.dist-info/METADATA": "\n".join(metadata).encode(),
        f"{stem}.dist-info/WHEEL": about_wheel.encode(),
    }
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{path},sha256={_digest(it)},{len(it)}\n" for path, it in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    return {f"{stem}-{tag}.whl": zipped(files)}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _npm_system(platform: Platform) -> str:
    return "win32" if platform.is_windows else "linux"


def _npm_name(scope: str | None, platform: Platform | None = None) -> str:
    suffix = f"-{_npm_system(platform)}-{platform.cpu}" if platform else ""
    return f"@{scope}/{NAME}{suffix}" if scope else f"{NAME}{suffix}"


def _npm_package(name: str, fields: dict[str, object], files: Files) -> Files:
    manifest = {"name": name, "version": VERSION, "description": SUMMARY, "license": LICENCE}
    files = {"package.json": json.dumps(manifest | fields, indent=2).encode(), **files}
    file_name = f"{name.lstrip('@').replace('/', '-')}-{VERSION}.tgz"
    return {file_name: tar_gz(under("package", files), with_folders=False)}


def npm(contents: Contents, scope: str | None) -> Files:
    """A launcher, which is the same for every platform, and this platform's binary."""
    platform = contents.platform
    binaries = {_npm_name(scope, each): VERSION for each in PLATFORMS.values()}
    # npm fetches an optional dependency from the registry, where a name outside the builder's own
    # scope can be anyone's. It never fetches an optional peer.
    links: dict[str, object] = (
        {"optionalDependencies": binaries}
        if scope
        else {
            "peerDependencies": binaries,
            "peerDependenciesMeta": {name: {"optional": True} for name in binaries},
        }
    )
    source = Path(__file__).parent / "npm"
    launcher = _npm_package(
        _npm_name(scope),
        {"bin": {"bardo": "bardo.js"}, "main": "index.js", "engines": {"node": ">=18"}, **links},
        {
            "bardo.js": Program((source / "bardo.js").read_bytes()),
            "index.js": (source / "index.js").read_bytes(),
            **own_licences(),
        },
    )
    system: dict[str, object] = {"os": [_npm_system(platform)], "cpu": [platform.cpu]}
    return launcher | _npm_package(
        _npm_name(scope, platform),
        system | ({} if platform.is_windows else {"libc": ["glibc"]}),
        {f"bin/{platform.command}": contents.program, **contents.licences},
    )
