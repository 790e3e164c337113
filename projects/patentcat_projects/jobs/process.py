"""A training process, which starts when it is first needed and again after a crash."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from patentcat.service.logs import describe

_TASKS = "patentcat_projects.jobs.tasks"


class TrainingProcess:
    """It does one task at a time. Its caller keeps threads from using it at once."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._pid: Future[int] = Future()
        self._tasks: dict[Future[Any], Path | None] = {}
        self._used = time.monotonic()

    @property
    def started(self) -> bool:
        return self._pool is not None

    def projects(self) -> list[Path]:
        """The project of each task that is not yet done."""
        self._tasks = {task: folder for task, folder in self._tasks.items() if not task.done()}
        return [folder for folder in self._tasks.values() if folder]

    def submit(self, project: Path | None, task: str, *arguments: Any) -> Future[Any]:
        future = None
        if self._pool:
            with suppress(BrokenProcessPool):
                future = self._pool.submit(_call, task, *arguments)
        if future is None:
            self.close()
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
            self._pid = self._pool.submit(os.getpid)
            future = self._pool.submit(_call, task, *arguments)
        self._tasks[future], self._used = project, time.monotonic()
        return future

    def end_if_idle(self, seconds: float) -> None:
        if self.projects():
            self._used = time.monotonic()
        elif self._pool and time.monotonic() - self._used > seconds:
            self._pool.shutdown(wait=False)
            self._pool = None

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(wait=False, cancel_futures=True)
            with suppress(Exception):  # It has ended already.
                pid = self._pid.result(10)
                for child in multiprocessing.active_children():
                    if child.pid == pid:
                        child.kill()


def _prepare() -> None:
    """The process gives way to requests, leaves Ctrl-C to its parent, and does not outlive it."""

    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _call(task: str, *arguments: Any) -> Any:
    try:
        return getattr(import_module(_TASKS), task)(*arguments)
    except Exception as error:
        error.__dict__["described"] = describe(error)  # Its stack does not cross to the parent.
        raise
