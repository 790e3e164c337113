"""Keeps one worker's training process at work on the projects that have changed.

What is left to do is never held here alone: a project whose last outcome is older than its revision needs training.
So any worker can take the work up again after a crash.
"""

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

from patentcat.errors import PatentcatError
from patentcat.service.http.errors import NO_ROOM
from patentcat.service.logs import describe, log
from patentcat_projects.store.database import transaction
from patentcat_projects.store.results import needs_training
from patentcat_projects.store.shelf import Shelf
from patentcat_projects.store.state import read_state

_TASKS = "patentcat_projects.jobs.tasks"
_IDLE_SECONDS, _BUSY_SECONDS, _RETRY_SECONDS, _TRIES = 900, 0.2, 30, 3
_FAULT = "A fault in patentcat: see the log."
CRASHED = "The training process stopped, perhaps for want of memory."


class Runner:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._changed, self._stopping = shelf, threading.Condition(), False
        self._due: dict[Path, float] = {}
        self._current: Path | None = None
        self._pool: ProcessPoolExecutor | None = None
        self._pid: Future[int] = Future()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self.trouble: dict[Path, str] = {}
        """Why a project's last training failed, where that could not be stored."""

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
            self._close()
        self._thread.join(5)

    def wake(self, folder: Path) -> None:
        """Train the project, if it needs it."""
        with self._changed:
            self._due[folder] = 0
            self.trouble.pop(folder, None)
            self._changed.notify()

    def watch(self, folder: Path) -> None:
        """For a project that is seen to need training: the worker that was at it may be gone."""
        with self._changed:
            if folder != self._current and folder not in self.trouble:
                self.wake(folder)

    def call(self, task: str, *arguments: Any) -> Future[Any]:
        """Run a function of `tasks`. It goes by its name, so that this process does not import what trains."""
        with self._changed:
            if self._pool:
                with suppress(BrokenProcessPool):
                    return self._pool.submit(_call, task, *arguments)
                self._close()
            if self._stopping:
                raise BrokenProcessPool
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
            self._pid = self._pool.submit(os.getpid)
            return self._pool.submit(_call, task, *arguments)

    def warm_up(self) -> None:
        """Start the process while an upload is read, so that the first sort does not wait for it."""
        with self._changed:
            if not self._pool:
                self.call("warm_up")

    def _work(self) -> None:
        self._shelf.sweep()
        with suppress(OSError):
            for folder in self._shelf.folders().values():
                self.wake(folder)
        while due := self._next():
            if (pause := self._train(due)) is not None:
                with self._changed:
                    self._due.setdefault(due, time.monotonic() + pause)

    def _next(self) -> Path | None:
        with self._changed:
            self._current = None
            while not self._stopping:
                folder = min(self._due, key=self._due.__getitem__, default=None)
                if folder and (pause := self._due[folder] - time.monotonic()) <= 0:
                    del self._due[folder]
                    self._current = folder
                    return folder
                if not self._changed.wait(pause if folder else _IDLE_SECONDS) and not folder and self._pool:
                    self._pool.shutdown(wait=False)
                    self._pool = None
        return None

    def _train(self, folder: Path) -> float | None:
        """Gives the seconds after which to look again. After a fault, only a change or a request starts another try."""
        for _ in range(_TRIES):
            try:
                with transaction(folder) as database:
                    needed = needs_training(database, read_state(database))
                self.trouble.pop(folder, None)
                # False means that another worker is training it, and may die at it.
                return None if not needed or self.call("retrain", folder).result() else _BUSY_SECONDS
            except BrokenProcessPool:
                continue
            except Exception as error:
                if self._stopping or not folder.exists():
                    return None
                if isinstance(error, OSError):
                    self.trouble[folder] = NO_ROOM
                    return _RETRY_SECONDS
                log("error", "training_failed", **getattr(error, "described", describe(error)))
                self.trouble[folder] = str(error) if isinstance(error, PatentcatError) else _FAULT
                return None
        self.trouble[folder] = CRASHED
        return None

    def _close(self) -> None:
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
