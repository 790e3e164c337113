"""Runs a job over a stream of tasks on several processes: in order, and with few tasks in memory."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from patentcat.errors import Option, PatentcatError
from patentcat.system.cores import cores

R = TypeVar("R")
_FEW = 4
"""Fewer tasks than this are done before processes would have started."""
_job: Callable[..., Any]


def in_order(job: Callable[..., R], tasks: Iterator[tuple[Any, ...]], workers: int | None) -> Generator[R]:
    """`job(*task)` for each task. With `workers` of None, there is one for each core."""
    first = list(islice(tasks, _FEW if workers != 1 else 0))
    workers = 1 if len(first) < _FEW else workers or cores()
    if workers == 1:
        yield from (job(*task) for task in chain(first, tasks))
        return
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # Done here, the first task loads or compiles the kernels once for all workers.
    yield job(*first.pop(0))
    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(job,))
    waiting: deque[Future[R]] = deque()
    try:
        for task in chain(first, tasks):
            waiting.append(pool.submit(_run, task))
            if len(waiting) > 2 * workers + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise PatentcatError(
            "A worker process was killed, perhaps for want of memory.", "Try {}.", Option("workers", "1")
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[..., Any]) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    _job = job
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(task: tuple[Any, ...]) -> Any:
    return _job(*task)
