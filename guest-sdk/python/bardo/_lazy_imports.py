"""Imports, during the build, the modules that the gamemode would import only once it runs.

A running gamemode has no files, and an import can cost more fuel than a handler has. Building in
the whole standard library would cost every instance its memory. So this follows what the author's
modules can reach: the objects that their code names, and the methods whose names any reached code
uses. Every `import` in a reached function is then carried out.
"""

import codecs
import contextlib
import dis
import encodings
import encodings.aliases
import functools
import gc
import importlib
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

# What the interpreter's C code imports, which no bytecode shows, by a name that leads to it.
_IMPORTED_BY_C = {"strptime": "_strptime", "encode": "unicodedata", "decode": "unicodedata"}
# These may be named by a setting, where the build cannot see it.
_USUAL_CODECS = (
    *("ascii", "latin-1", "cp1252", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
_CONVERSIONS = {"encode", "decode", "codecs", "bytes", "TextIOWrapper"}
# For command lines, debuggers and self-tests, which a library's code names and no gamemode runs.
_TOOLS = {"argparse", "doctest", "pdb", "pydoc", "test", "tkinter", "tracemalloc", "unittest"}
# These import all that they need at their top.
_SDK = {"bardo", "wit_world", "componentize_py_types"}
_IMPORT_NAME = dis.opmap["IMPORT_NAME"]
_IMPORTERS = "import_module", "__import__"


def _imports(code: CodeType) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Each import that spells out its module: that, the names after `from`, and its dots."""
    if _IMPORT_NAME not in code.co_code[::2] and set(code.co_names).isdisjoint(_IMPORTERS):
        return
    padding = "EXTENDED_ARG", "PUSH_NULL"
    steps = [step for step in dis.get_instructions(code) if step.opname not in padding]
    for first, second, third in zip(steps, steps[1:], steps[2:], strict=False):
        if third.opcode == _IMPORT_NAME:
            yield third.argval, second.argval or (), first.argval
        elif first.opcode in dis.hasname and first.argval in _IMPORTERS:
            for text in _texts([second.argval] if second.opcode in dis.hasconst else []):
                yield text.lstrip("."), (), len(text) - len(text.lstrip("."))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if type(value) is str:
            yield value
        elif type(value) is tuple or type(value) is frozenset:
            yield from _texts(value)


class _Reach:
    def __init__(self) -> None:
        self.names: set[str] = set()
        self.texts: set[str] = set()
        self.own_modules: set[str] = set()
        # The objects are held, so that their ids stay theirs.
        self._seen: dict[int, object] = {}
        self._waiting: list[object] = []
        self._unnamed_members: dict[str, list[object]] = defaultdict(list)

    def follow(self, roots: Iterable[object]) -> None:
        self._waiting += roots
        while self._waiting:
            found = self._waiting.pop()
            # Not `isinstance`, which would run a proxy's own code.
            kind = type(found)
            if id(found) in self._seen or issubclass(kind, ModuleType | str | int | float):
                continue
            self._seen[id(found)] = found
            if issubclass(kind, type):
                self._visit_class(found)
            elif kind is FunctionType:
                self._visit_function(found)
            else:
                self._waiting += gc.get_referents(found)

    def _visit_class(self, found: Any) -> None:
        self._waiting += type(found), *found.__bases__
        is_own = str(vars(found).get("__module__")) in self.own_modules
        for name, member in vars(found).items():
            if is_own or name in self.names or str(name).startswith("__"):
                self._waiting.append(member)
            else:
                self._unnamed_members[name].append(member)

    def _visit_function(self, found: Any) -> None:
        self._waiting += found.__closure__, found.__defaults__, found.__kwdefaults__
        self._waiting += vars(found).values()
        if str(found.__globals__.get("__name__")).partition(".")[0] not in _SDK:
            self._visit_code(found.__code__, found.__globals__)

    def _visit_code(self, code: CodeType, scope: dict[str, Any]) -> None:
        names = set(code.co_names)
        for name in sorted(names - self.names):
            self.names.add(name)
            self._waiting += self._unnamed_members.pop(name, ())
        named = [scope[name] for name in code.co_names if name in scope]
        is_own = scope.get("__name__") in self.own_modules
        if is_own or names & _CONVERSIONS:
            self.texts.update(_texts([*code.co_consts, *named]))
        for module, members, dots in _imports(code):
            if is_own or dots or module.partition(".")[0] not in _TOOLS:
                # One that fails now is missing later, and the fault then says so.
                with contextlib.suppress(Exception, SystemExit):
                    named.append(__import__(module, scope, None, members, dots))
        self._visit_named(named, code.co_names)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                self._visit_code(constant, scope)

    def _visit_named(self, named: list[object], names: tuple[str, ...]) -> None:
        """Of a module, only what the same code names is reached."""
        modules: list[object] = []
        while named:
            found = named.pop()
            if not issubclass(type(found), ModuleType):
                self._waiting.append(found)
            elif found not in modules:
                modules.append(found)
                for name in names:
                    # A module's `__getattr__` may import what it is asked for.
                    with contextlib.suppress(Exception):
                        named.append(getattr(found, name))


@functools.cache
def codec_files() -> frozenset[str]:
    return frozenset(file.partition(".")[0] for file in os.listdir(encodings.__path__[0]))


def _codecs(texts: set[str]) -> Iterator[codecs.CodecInfo]:
    """Imports those that these texts name."""
    for text in sorted(text for text in texts if 2 < len(text) < 24):
        name = encodings.normalize_encoding(text.lower())
        if name in codec_files() or name in encodings.aliases.aliases:
            with contextlib.suppress(LookupError):
                yield codecs.lookup(text)


def _modules_in(folder: str) -> set[str]:
    return {
        name
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType) and str(vars(module).get("__file__")).startswith(folder)
    }


def load_all(author_folder: str) -> None:
    """Builds in what the modules from that folder may come to import."""
    reach = _Reach()
    with warnings.catch_warnings(action="ignore"):
        # A function may import another file of the author's.
        while new := _modules_in(author_folder) - reach.own_modules:
            reach.own_modules |= new
            for name in sorted(new):
                scope = vars(sys.modules[name])
                values = [value for key, value in scope.items() if not key.startswith("__")]
                reach.texts.update(_texts(values))
                reach.follow(values)
        for name in sorted(reach.names & _IMPORTED_BY_C.keys()):
            importlib.import_module(_IMPORTED_BY_C[name])
        if reach.names & _CONVERSIONS:
            reach.texts.update(_USUAL_CODECS)
        # One codec may use another.
        tried: set[str] = set()
        while untried := reach.texts - tried:
            tried |= untried
            reach.follow(part for codec in _codecs(untried) for part in codec[:2])
