"""The one way in which kernels are compiled."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core import caching, event

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code on disk where a folder is writable."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # numba found no writable cache folder, as on a read-only file system.
        compiled._cache = _PackageCache(function)
    return cast(F, compiled)


class _PackageCache(caching.FunctionCache):  # type: ignore[misc]
    """numba watches only a kernel's file, yet its machine code holds the kernels and constants of other files too."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        packages = "patentcat", function.__module__.partition(".")[0]
        self._cache_file._source_stamp = (self._cache_file._source_stamp, *map(_content, packages))


@cache
def _content(package: str) -> str:
    digest = hashlib.sha256()
    for folder in getattr(sys.modules[package], "__path__", ()):
        for path in sorted(Path(folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def on_first_compile(tell: Callable[[], object]) -> None:
    """Call `tell` once, when a kernel turns out not to be in the cache."""
    waiting = [tell]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if waiting:
                waiting.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())
