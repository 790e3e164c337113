"""Running the independent tasks of a search or an experiment. By default they run in turn, in this process."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from multiprocessing import parent_process
from typing import Any, Literal, TypeVar

from patentcat_training.fitting.heads.subsets import quiet_solvers

T = TypeVar("T")
Progress = Callable[[int], object]
"""Called after each task, with the number of tasks in all."""

# Not joblib's setting, which holds for one thread only: training searches from a thread for each fold.
_backends = ["sequential"]


@contextmanager
def spread_over(backend: Literal["loky", "dask"]) -> Iterator[None]:
    """Use a process for each core, or the Dask client that is connected."""
    _backends.append(backend)
    try:
        yield
    finally:
        _backends.pop()


def run_all(function: Callable[..., T], tasks: Sequence[tuple[Any, ...]], progress: Progress | None = None) -> list[T]:
    """The function's result for each tuple of arguments, in order."""
    from joblib import Parallel, delayed, parallel_config

    results = []
    with parallel_config(backend=_backends[-1]):
        parallel = Parallel(-1, batch_size=1, max_nbytes=None, return_as="generator")
        for result in parallel(delayed(_call)(function, task) for task in tasks):
            results.append(result)
            if progress:
                progress(len(tasks))
    return results


def _call(function: Callable[..., T], task: tuple[Any, ...]) -> T:
    """Within a tuple, arrays travel with their task. Bare, joblib parks them on a worker, and they die with it."""
    # In this process, the caller has done so, outside its threads.
    with quiet_solvers() if parent_process() else nullcontext():
        return function(*task)
