import asyncio
import inspect
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any

from ._error import log

# The loop itself keeps only weak references.
_tasks: set[asyncio.Future[Any]] = set()


def run_aside(work: Awaitable[object], complaint: str) -> None:
    """Runs it as a task, and logs its failure."""

    def finish(task: asyncio.Future[Any]) -> None:
        _tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s: %s", complaint, error, exc_info=error)

    task = asyncio.ensure_future(work)
    _tasks.add(task)
    task.add_done_callback(finish)


class Listeners:
    def __init__(self) -> None:
        self._by_name: defaultdict[str, list[Callable[[Any], object]]] = defaultdict(list)

    def add(self, name: str, listener: Callable[[Any], object]) -> None:
        self._by_name[name].append(listener)

    def remove(self, listener: Callable[[Any], object]) -> None:
        for listeners in self._by_name.values():
            listeners[:] = [other for other in listeners if other != listener]

    def tell(self, name: str, value: object) -> bool:
        """A listener that fails costs no other its turn. Returns whether there is any."""
        listeners = tuple(self._by_name.get(name, ()))
        for listener in listeners:
            try:
                if inspect.isawaitable(result := listener(value)):
                    run_aside(result, f"a listener for `{name}` failed")
            except Exception:
                log.exception("a listener for `%s` failed", name)
        return bool(listeners)
