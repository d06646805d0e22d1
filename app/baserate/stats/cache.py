"""The one bounded cache of the engine, keyed on the numbers that go in."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")

_MOST_ENTRIES = 512
_entries: OrderedDict[bytes, Any] = OrderedDict()
_lock = threading.Lock()


def _digest(value: object) -> bytes:
    if isinstance(value, np.ndarray):
        return repr(value.shape).encode() + hashlib.blake2b(value.tobytes()).digest()
    if isinstance(value, tuple):
        return hashlib.blake2b(b"|".join(map(_digest, value))).digest()
    return repr(value).encode()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember results by a digest of the arguments, so that large arrays are not kept alive."""

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        key = _digest((function.__qualname__, args, tuple(kwargs.items())))
        with _lock:
            if key in _entries:
                _entries.move_to_end(key)
                return cast(T, _entries[key])
        result = function(*args, **kwargs)
        with _lock:
            _entries[key] = result
            if len(_entries) > _MOST_ENTRIES:
                _entries.popitem(last=False)
        return result

    return remembering


def clear_cache() -> None:
    with _lock:
        _entries.clear()
