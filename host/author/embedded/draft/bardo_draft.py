"""Lets `bardo dev` put newer sources into a built gamemode, which spares it a build and a compile.

The build imports the gamemode as any build does. Beside that it keeps the interpreter as it would
be with the same libraries imported, and none of the author's code run. `revise` goes back to that.
"""

import _imp
import contextlib
import importlib
import linecache
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

from bardo import _lazy_imports, _snapshot
from bardo._snapshot import AUTHOR_FOLDER
from wit_world.imports import env

# The compiler opens a file to quote a mistake in it, which the host would take for the gamemode's
# doing. This name cannot be encoded, so it gets no further than trying.
_NO_FILE = "\ud800"


class _Moment:
    """The globals of every module, and what the plain containers among them hold."""

    def __init__(self) -> None:
        modules = [it for it in sys.modules.values() if isinstance(it, ModuleType)]
        scopes = [vars(module) for module in modules if module.__name__ != __name__]
        values = [*scopes, *(value for scope in scopes for value in scope.values())]
        containers = {id(it): it for it in values if type(it) in (dict, list, set)}
        self._contents = [(it, it.copy()) for it in containers.values()]

    def restore(self) -> None:
        for container, contents in self._contents:
            if type(container) is list:
                container[:] = contents
            elif type(container) is set:
                container.intersection_update(contents)
                container.update(contents)
            else:
                # Not `clear`: this very loop needs `builtins`.
                for key in container.keys() - contents.keys():
                    del container[key]
                container.update(contents)


_connect: Callable[[], None]
_unauthored: _Moment
_search_path: list[str]
_error: BaseException
# The author's modules, and the others that the build failed to import.
_own: dict[str, ModuleSpec] = {}
_absent: set[str] = set()
_files: dict[str, bytes] = {}


def _is_own(spec: ModuleSpec) -> bool:
    places = spec.origin, *(spec.submodule_search_locations or ())
    return any(str(place).startswith(AUTHOR_FOLDER) for place in places)


class _AttemptNoter:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, *_: object) -> None:
        spec = PathFinder.find_spec(name, path)
        # A save may mend a file of the author's.
        if not spec or not _is_own(spec):
            _absent.add(name)


class _Loader(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        return _files[path] if path in _files else super().get_data(path)

    def get_code(self, fullname: str | None) -> CodeType:
        try:
            code = compile(self.get_data(self.path), _NO_FILE, "exec", dont_inherit=True)
        except SyntaxError as error:
            error.filename = self.path
            error.text = linecache.getline(self.path, error.lineno or 0)
            raise
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code


class _Finder:
    """Finds each module where the build did."""

    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if name not in _own:
            if name not in _absent:
                env.fail(f"it imports `{name}`", "")
            return None
        built = _own[name]
        loader = _Loader(name, built.origin) if built.origin else None
        spec = ModuleSpec(name, loader, origin=built.origin)
        spec.has_location = built.has_location
        spec.submodule_search_locations = built.submodule_search_locations
        return spec


def _own_specs() -> dict[str, ModuleSpec]:
    specs = {}
    for name, module in list(sys.modules.items()):
        spec = isinstance(module, ModuleType) and vars(module).get("__spec__")
        if spec and _is_own(spec):
            # A namespace package's own list would search the folders again.
            spec.submodule_search_locations = list(spec.submodule_search_locations or ()) or None
            specs[name] = spec
    return specs


def _import_all(names: list[str]) -> None:
    for name in names:
        # If a revision needs one that fails here, it asks for a full build.
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    for name in _own_specs():
        del sys.modules[name]


def prepare(connect: Callable[[], None]) -> None:
    """Takes the place of the SDK's `prepare`."""
    global _connect, _unauthored, _search_path
    _lazy_imports.codec_files()
    bare = _Moment()
    sys.meta_path.insert(0, _AttemptNoter)
    _snapshot.prepare(connect)
    sys.meta_path.remove(_AttemptNoter)
    _absent.difference_update(sys.modules)
    _own.update(_own_specs())
    libraries = [name for name in sys.modules if name not in _own]
    _connect, _search_path, built = connect, sys.path.copy(), _Moment()

    bare.restore()
    _snapshot.prepare(lambda: _import_all(libraries))
    _unauthored = _Moment()
    built.restore()


class Revising:
    def revise(self, files: list[tuple[str, bytes]]) -> bool:
        global _error
        _unauthored.restore()
        _files.update((AUTHOR_FOLDER + path, source) for path, source in files)
        for path, source in _files.items():
            lines = [line.decode(errors="replace") for line in source.splitlines(keepends=True)]
            linecache.cache[path] = len(source), None, lines, path
        sys.meta_path.remove(PathFinder)
        sys.meta_path.append(_Finder)
        try:
            _snapshot.prepare(_connect)
        except (MemoryError, RecursionError) as error:
            env.fail(f"its top level met a {type(error).__name__}", "")
        except BaseException as error:
            _error = error
            return False
        finally:
            sys.meta_path.remove(_Finder)
            if not set(sys.path) <= set(_search_path):
                env.fail("it adds to `sys.path`", "")
        # The host drops what the top level has printed, as it does a build's output.
        sys.stdout.flush()
        sys.stderr.flush()
        return True

    def explain(self) -> str:
        report = traceback.TracebackException.from_exception(_error)
        report.stack[:] = [it for it in report.stack if it.filename.startswith(AUTHOR_FOLDER)]
        text = "".join(report.format()).replace(f'File "{AUTHOR_FOLDER}', 'File "')
        return text.strip().encode(errors="replace").decode()
