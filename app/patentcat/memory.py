"""How a process that patentcat owns allocates memory."""

import ctypes
import gc
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MOST_ARENAS = -1, -3, -8
_GLIBC = platform.libc_ver()[0] == "glibc"


def reuse_memory() -> None:
    """By default glibc gives back what each batch frees, and the page faults cost the next an eighth of its time."""
    if _GLIBC:
        for option, value in (_TRIM_THRESHOLD, 64 << 20), (_MMAP_THRESHOLD, 32 << 20), (_MOST_ARENAS, 1):
            ctypes.CDLL(None).mallopt(option, value)


def release_memory() -> None:
    """Loading a model leaves cycles, too few to set off a collection, and the one that it replaces leaves holes."""
    gc.collect(1)
    if _GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
