"""From a bundle to a model that is fit to take traffic."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from patentcat.bundles.store import Store
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat.service.logs import log
from patentcat.service.sharing import share

Stamp = frozenset[tuple[str, int, int, int]]
_QUICK_SECONDS = 0.003
_SAMPLE = Patent(
    title="Apparatus and method",
    abstract="A system with a sensor and a control unit, which sends a signal to a device. " * 10,
    cpc=("A61B5/055", "G01R33/48", "H04L9/32"),
    ipc=("A61B5/055", "G06F17/00"),
)


@dataclass(eq=False)
class Loaded:
    model: Model
    stamp: Stamp
    """Of the folder, when it was read."""
    quick: bool
    """Whether one patent takes so little time that the event loop can do the work itself."""
    used: float = 0


def stamp_of(folder: Path) -> Stamp:
    """Changes when any file in the folder does."""
    with suppress(OSError), os.scandir(folder) as files:
        found = ((file.path, file.stat()) for file in files)
        return frozenset((path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in found)
    return frozenset()


def load(store: Store, name: str, version: int, shared: Path | None) -> Loaded:
    """Read, check and warm up. `shared` is the folder through which workers share arrays."""
    stamp = stamp_of(store.folder(name, version))
    try:
        model = store.load(name, version, partial(share, shared, f"{name}@{version}") if shared else dict)
    except OSError as error:
        log("warning", "not_shared", message=f"This worker keeps its own copy of {name}@{version}: {error}")
        model = store.load(name, version)
    model.warm_up()
    model.predict([_SAMPLE], explain=True)
    slow = any(view.slow for view in model.ensemble.views)
    return Loaded(model, stamp, not slow and any(_seconds(model) < _QUICK_SECONDS for _ in range(5)))


def _seconds(model: Model) -> float:
    """This thread's own time, which the load on the machine does not stretch."""
    start = time.thread_time()
    model.predict([_SAMPLE], breakdown=True).results()
    return time.thread_time() - start
