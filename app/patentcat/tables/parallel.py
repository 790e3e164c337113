"""Runs a job over a stream of tasks on several processes: in order, and with few tasks in memory."""

import io
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from patentcat.cores import cores
from patentcat.errors import PatentcatError

R = TypeVar("R")
_FEW = 4
"""Fewer tasks than this are done before processes would have started."""
_FORKS = sys.platform == "linux"
"""Forked workers share the parent's memory. Elsewhere they start afresh, with a pickled copy of the job."""
_job: Callable[..., Any]


def in_order(job: Callable[..., R], tasks: Iterator[tuple[Any, ...]], workers: int | None) -> Generator[R]:
    """`job(*task)` for each task. With `workers` of None, there is one for each core."""
    first = list(islice(tasks, _FEW if workers != 1 else 0))
    workers = 1 if len(first) < _FEW else workers or cores()
    if workers == 1:
        yield from (job(*task) for task in chain(first, tasks))
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    given = job if _FORKS else _pickled(job)
    # Done here, the first task loads or compiles the kernels once for all workers.
    yield job(*first.pop(0))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork" if _FORKS else "spawn"), _start, (given,))
    waiting: deque[Future[R]] = deque()
    try:
        for task in chain(first, tasks):
            waiting.append(pool.submit(_run, task))
            if len(waiting) > 2 * workers + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise PatentcatError("A worker process was killed, perhaps for want of memory. Try --workers 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _pickled(value: object) -> bytes:
    """For another process. A model's parts go as their fields alone, without the tables that they have built."""
    from patentcat.part import Component

    class Pickler(pickle.Pickler):
        def reducer_override(self, item: object) -> Any:
            if not isinstance(item, Component):
                return NotImplemented
            kind = type(item)
            return partial(kind.model_construct, **{name: getattr(item, name) for name in kind.model_fields}), ()

    packed = io.BytesIO()
    Pickler(packed, protocol=5).dump(value)  # This protocol keeps arrays read-only, as the kernels expect.
    return packed.getvalue()


def _start(job: Callable[..., Any] | bytes) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    _job = pickle.loads(job) if isinstance(job, bytes) else job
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
