"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code on disk where a folder is writable."""
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # numba found no writable cache folder, as on a read-only file system.
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))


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
