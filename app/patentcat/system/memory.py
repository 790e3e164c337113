"""Getting along with glibc's allocator and Python's garbage collector."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_MOST_ARENAS = -8
_GLIBC = platform.libc_ver()[0] == "glibc"


@cache
def reuse_memory() -> None:
    """glibc gives back what each batch frees, and the page faults cost the next up to a fifth of its time.

    It keeps up to twice the largest block that it has seen freed, under 32 MB. This one is never touched.
    """
    bytes(31 << 20)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work whose many objects all die at its end. They would set off collections of the caller's whole heap."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def share_one_heap() -> None:
    """Among all threads, so that each does not keep memory of its own. Not for a process that is a user's."""
    if _GLIBC:
        ctypes.CDLL(None).mallopt(_MOST_ARENAS, 1)


def release_memory() -> None:
    """Loading a model leaves cycles, too few to set off a collection, and models replaced earlier left holes."""
    gc.collect(1)
    if _GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
