"""How a process that patentcat owns allocates memory."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MOST_ARENAS = -1, -3, -8


def reuse_memory() -> None:
    """By default glibc gives back what each batch frees, and the page faults cost the next an eighth of its time."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in (_TRIM_THRESHOLD, 64 << 20), (_MMAP_THRESHOLD, 32 << 20), (_MOST_ARENAS, 1):
            ctypes.CDLL(None).mallopt(option, value)
