"""The Debian package, with a systemd unit."""

import email.utils
import hashlib
import textwrap
from pathlib import Path

from archives import Files, Program, ar, gzipped, read_folder, tar_gz, timestamp, under
from contents import Contents
from project import ABOUT, SUMMARY, VERSION

# A tilde sorts a pre-release before its release.
DEBIAN_VERSION = VERSION.replace("-", "~")
COPYRIGHT = """\
Copyright (c) 2026 The Bardo contributors

Bardo is under the MIT licence below or, at your option, the Apache License 2.0
in /usr/share/common-licenses/Apache-2.0. THIRD-PARTY-NOTICES.gz, beside this
file, covers what is linked into it.

"""


def _data(contents: Contents, given: Files, maintainer: str) -> Files:
    date = email.utils.formatdate(timestamp())
    changelog = f"bardo ({DEBIAN_VERSION}) unstable; urgency=medium\n\n  * Bardo {VERSION}.\n\n"
    documents = {
        "copyright": COPYRIGHT.encode() + contents.licences["LICENSE-MIT"],
        "THIRD-PARTY-NOTICES.gz": gzipped(contents.licences["THIRD-PARTY-NOTICES"]),
        "changelog.gz": gzipped(f"{changelog} -- {maintainer}  {date}\n".encode()),
    }
    files: Files = {
        "etc/bardo/worlds/main.toml": given["main.toml"],
        "etc/default/bardo": given["default"],
        "lib/systemd/system/bardo.service": given["bardo.service"],
        "usr/bin/bardo": contents.program,
        "usr/share/lintian/overrides/bardo": given["lintian-overrides"],
        **under("usr/share/doc/bardo", documents),
    }
    for path, content in under("usr/share", contents.help).items():
        if "/man/" in path:
            files[f"{path}.gz"] = gzipped(content)
        else:
            files[path.replace("site-functions", "vendor-completions")] = content
    return files


def deb(contents: Contents, maintainer: str) -> Files:
    architecture = contents.platform.debian
    if not architecture:
        return {}
    given = read_folder(Path(__file__).parent / "debian")
    data = _data(contents, given, maintainer)
    unwinder = ", libgcc-s1" if "libgcc_s.so.1" in contents.needs.libraries else ""
    fields = {
        "Package": "bardo",
        "Version": DEBIAN_VERSION,
        "Architecture": architecture,
        "Maintainer": maintainer,
        "Installed-Size": sum(len(content) // 1024 + 1 for content in data.values()),
        "Depends": "libc6 (>= {}.{}){}".format(*contents.needs.glibc, unwinder),
        "Recommends": "ca-certificates",
        "Section": "net",
        "Priority": "optional",
        "Description": f"{SUMMARY}\n{textwrap.indent(ABOUT.rstrip(), ' ')}",
    }
    settings = [path for path in data if path.startswith("etc/")]
    sums = {path: hashlib.md5(it).hexdigest() for path, it in data.items() if path not in settings}
    control: Files = {
        "control": "".join(f"{key}: {value}\n" for key, value in fields.items()).encode(),
        "conffiles": "".join(f"/{path}\n" for path in settings).encode(),
        "md5sums": "".join(f"{digest}  {path}\n" for path, digest in sums.items()).encode(),
        **{script: Program(given[script]) for script in ["postinst", "prerm", "postrm"]},
    }
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": tar_gz(under(".", control)),
        "data.tar.gz": tar_gz(under(".", data)),
    }
    return {f"bardo_{VERSION}_{architecture}.deb": ar(members)}
