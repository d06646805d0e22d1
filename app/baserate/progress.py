"""Progress and cancelling for slow work, without a callback in every signature."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")

Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda fraction: None)


class Cancelled(BaseException):
    """Raised by a watcher to abandon the work that it watches."""


def report_progress(fraction: float) -> None:
    """Say how much of the current stage is done, from 0 to 1. May raise `Cancelled`."""
    _watcher.get()(fraction)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def stage(start: float, end: float) -> AbstractContextManager[None]:
    """Count the work inside as this part of the enclosing stage."""
    outer = _watcher.get()
    return watching(lambda fraction: outer(start + (end - start) * fraction))


def map_stages(
    work: Callable[[Item], Output], items: Sequence[Item], sizes: Sequence[float] = ()
) -> list[Output]:
    """Do the work for each item in a stage of its own, all equally long unless given `sizes`."""
    sizes = sizes or [1] * len(items)
    total, done, outputs = sum(sizes), 0.0, []
    for item, size in zip(items, sizes, strict=True):
        with stage(done / total, (done + size) / total):
            report_progress(0)
            outputs.append(work(item))
        done += size
    return outputs
