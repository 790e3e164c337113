"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code on disk where a folder is writable."""
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # numba found no writable cache folder, as on a read-only file system.
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))
