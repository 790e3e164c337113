"""Work that is too long for the event loop. Each lane has threads of its own, so a batch holds up no single patent."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from patentcat.service.refusals import busy

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Lane:
    def __init__(self, threads: int, places: int) -> None:
        self._threads, self._free = ThreadPoolExecutor(threads), places

    @contextmanager
    def place(self) -> Iterator[None]:
        """Hold one of the lane's places, or refuse with a 503. Take it before reading a large body."""
        if not self._free:
            raise busy()
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
