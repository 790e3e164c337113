"""How many threads or processes to work with."""

from functools import cache


@cache
def cores() -> int:
    """Unlike the standard library's count, joblib's heeds a container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())
