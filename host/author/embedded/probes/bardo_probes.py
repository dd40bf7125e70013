"""Makes each of the author's lines and branches report itself once, as an item to look up.

The interpreter's own monitoring does this, so the code is unchanged. It is set up during the build,
whose snapshot every instance starts from. The build imports this before the gamemode.
"""

import json
import sys
from pathlib import Path
from types import CodeType

from wit_world.imports import items

_AUTHOR_FOLDER = "/0/"
_TOOL = sys.monitoring.COVERAGE_ID
_EVENTS = sys.monitoring.events
_BRANCHES = _EVENTS.BRANCH_LEFT, _EVENTS.BRANCH_RIGHT

# Each line's probe, by file. One that runs at import has 0.
_lines: dict[str, dict[int, int]] = {}
_codes: dict[CodeType, int] = {}


def _watch(code: CodeType) -> None:
    _codes[code] = len(_codes)
    sys.monitoring.set_local_events(_TOOL, code, _EVENTS.LINE | sum(_BRANCHES))
    lines = _lines.setdefault(code.co_filename, {})
    for _, _, line in code.co_lines():
        if line and line not in lines:
            lines[line] = sum(map(len, _lines.values())) + 1
    for inner in code.co_consts:
        # Annotations are compiled as functions, which hardly ever run.
        if isinstance(inner, CodeType) and inner.co_name != "__annotate__":
            _watch(inner)


def _discover(code: CodeType, _offset: int) -> object:
    if code.co_name == "<module>" and code.co_filename.startswith(_AUTHOR_FOLDER):
        _watch(code)
    return sys.monitoring.DISABLE


def _note_import(code: CodeType, line: int) -> object:
    if line:
        _lines[code.co_filename][line] = 0
    return sys.monitoring.DISABLE


def _report_line(code: CodeType, line: int) -> object:
    items.value(f"\x01{_lines[code.co_filename].get(line, 0)}")
    return sys.monitoring.DISABLE


def _report_branch(code: CodeType, source: int, target: int) -> object:
    items.value(f"\x01{_codes[code]}:{source}:{target}")
    return sys.monitoring.DISABLE


def finish() -> None:
    """Ends the time of importing, and writes lines.json beside this file."""
    sys.monitoring.set_events(_TOOL, _EVENTS.NO_EVENTS)
    sys.monitoring.register_callback(_TOOL, _EVENTS.LINE, _report_line)
    for event in _BRANCHES:
        sys.monitoring.register_callback(_TOOL, event, _report_branch)
    by_file = {file.removeprefix(_AUTHOR_FOLDER): lines for file, lines in _lines.items()}
    Path(__file__).with_name("lines.json").write_text(json.dumps(by_file))


sys.monitoring.use_tool_id(_TOOL, "bardo")
sys.monitoring.register_callback(_TOOL, _EVENTS.PY_START, _discover)
sys.monitoring.register_callback(_TOOL, _EVENTS.LINE, _note_import)
sys.monitoring.set_events(_TOOL, _EVENTS.PY_START)
