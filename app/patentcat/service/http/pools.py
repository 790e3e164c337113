"""Threads for work that is too long for the event loop."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from patentcat.service.http.errors import busy


class BoundedPool(ThreadPoolExecutor):
    """`slots` bounds the jobs that run or wait. Only the event loop takes and frees them."""

    def __init__(self, threads: int, slots: int) -> None:
        super().__init__(threads)
        self._free_slots = slots

    def check_capacity(self) -> None:
        """Call it before reading a large body. It holds no slot, so slow senders keep nobody out."""
        if not self._free_slots:
            raise busy()

    @contextmanager
    def slot(self) -> Iterator[None]:
        self.check_capacity()
        self._free_slots -= 1
        try:
            yield
        finally:
            self._free_slots += 1
