"""Temporary folders for users' data, which do not outlast a killed process for long."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX, _LOCK = "patentcat-scratch-", ".lock"
_SECONDS_TO_LOCK = 2
"""A newer folder may not have its lock yet."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder. The system drops its lock when the process ends, which shows others that it is abandoned."""
    sweep_scratch()
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name, FileLock(Path(name, _LOCK)):
        (folder := Path(name, "files")).mkdir()
        yield folder


def sweep_scratch() -> None:
    """Delete the folders that killed processes left."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(Timeout, OSError):  # In use, another user's, or gone already.
            if (folder / "files").exists() or time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK:
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder)
