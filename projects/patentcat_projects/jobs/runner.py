"""Keeps one worker's training processes at work on the projects that have changed.

What is left to do is never held here alone: a project whose last outcome is older than its revision needs training.
So any worker can take the work up again after a crash.
"""

import threading
import time
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import Any

from patentcat.errors import PatentcatError
from patentcat.service.http.errors import NO_ROOM
from patentcat.service.logs import describe, log
from patentcat_projects.jobs.process import TrainingProcess
from patentcat_projects.store.database import transaction
from patentcat_projects.store.results import needs_training
from patentcat_projects.store.shelf import Shelf
from patentcat_projects.store.state import read_state

_PROCESSES = 2
"""The second starts only when a project would otherwise wait for another."""
_IDLE_SECONDS, _LOOK_SECONDS, _BUSY_SECONDS, _RETRY_SECONDS, _TRIES = 900, 60, 0.2, 30, 3
_FAULT = "A fault in patentcat: see the log."
CRASHED = "The training process stopped, perhaps for want of memory."


class Runner:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._changed, self._stopping = shelf, threading.Condition(), False
        self._due: dict[Path, float] = {}
        self._current: set[Path] = set()
        self._processes = [TrainingProcess() for _ in range(_PROCESSES)]
        targets = [self._resume] + [self._work] * (_PROCESSES - 1)
        self._threads = [threading.Thread(target=target, daemon=True) for target in targets]
        self.trouble: dict[Path, str] = {}
        """Why a project's last training failed, where that could not be stored."""

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
            for process in self._processes:
                process.close()
        for thread in self._threads:
            thread.join(5)

    def wake(self, folder: Path) -> None:
        """Train the project, if it needs it."""
        with self._changed:
            self._due[folder] = 0
            self.trouble.pop(folder, None)
            self._changed.notify_all()

    def watch(self, folder: Path) -> None:
        """For a project that is seen to need training: the worker that was at it may be gone."""
        with self._changed:
            if folder not in self._current and folder not in self.trouble:
                self.wake(folder)

    def call(self, task: str, *arguments: Any, project: Path | None = None) -> Future[Any]:
        """Run a function of `tasks`. It goes by its name, so that this process does not import what trains."""
        with self._changed:
            if self._stopping:
                raise BrokenProcessPool
            return self._process_for(project).submit(project, task, *arguments)

    def warm_up(self, project: Path) -> None:
        """Start a process while an upload is read, so that the first sort does not wait for it."""
        with self._changed:
            if not self._stopping and not (process := self._process_for(project)).started:
                process.submit(None, "warm_up")

    def _process_for(self, project: Path | None) -> TrainingProcess:
        """The one that is at work on this project, or else the first of those with the least to do."""
        return min(self._processes, key=lambda one: (project not in one.projects(), len(one.projects())))

    def _resume(self) -> None:
        self._shelf.sweep()
        with suppress(OSError):
            for folder in self._shelf.folders().values():
                self.wake(folder)
        self._work()

    def _work(self) -> None:
        while due := self._next():
            pause = self._train(due)
            with self._changed:
                self._current.remove(due)
                if pause is not None:
                    self._due.setdefault(due, time.monotonic() + pause)

    def _next(self) -> Path | None:
        with self._changed:
            while not self._stopping:
                for process in self._processes:
                    process.end_if_idle(_IDLE_SECONDS)
                free = (folder for folder in self._due if folder not in self._current)
                folder = min(free, key=self._due.__getitem__, default=None)
                if folder and (pause := self._due[folder] - time.monotonic()) <= 0:
                    del self._due[folder]
                    self._current.add(folder)
                    return folder
                self._changed.wait(pause if folder else _LOOK_SECONDS)
        return None

    def _train(self, folder: Path) -> float | None:
        """Gives the seconds after which to look again. After a fault, only a change or a request starts another try."""
        for _ in range(_TRIES):
            try:
                with transaction(folder) as database:
                    needed = needs_training(database, read_state(database))
                self.trouble.pop(folder, None)
                # False means that another worker is training it, and may die at it.
                done = not needed or self.call("retrain", folder, project=folder).result()
                return None if done else _BUSY_SECONDS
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
