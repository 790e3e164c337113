"""The models that a worker holds, kept in step with the folder of bundles.

A reference, `NAME` or `NAME@VERSION`, maps to a model that is loaded and warm. Requests only read that map.
A change is a new model loaded whole beside the old one, and then one assignment.
"""

import threading
import time
from pathlib import Path
from typing import NamedTuple

from patentcat.bundles.store import STARTER, Store
from patentcat.errors import BundleError, PatentcatError, UnknownModelError
from patentcat.model.model import Model
from patentcat.service.loading import Loaded, Stamp, load, stamp_of
from patentcat.service.logs import describe, log
from patentcat.system.memory import release_memory
from patentcat.taxonomy.scheme import installed_path, installed_scheme

_RETRY_SECONDS = 60
"""Before an unchanged bundle that failed is tried again: the cause may have lain outside it."""


class _Fault(NamedTuple):
    message: str
    stamp: Stamp
    when: float


class Catalog:
    def __init__(self, store: Store, most: int, shared: Path | None = None) -> None:
        self.store, self._most, self._shared = store, most, shared
        self.ready = False
        self.default = ""
        """The reference for requests that give none. Empty at first."""
        self._serving: dict[str, Loaded] = {}
        self._faults: dict[tuple[str, int], _Fault] = {}
        self._unusable: set[str] = set()
        self._said: dict[str, str] = {}
        self._scheme_stamp = 0
        self._changing = threading.Lock()

    def find(self, reference: str | None) -> Loaded | None:
        """The model, if it is at hand. Never waits."""
        if loaded := self._serving.get(reference or self.default):
            loaded.used = time.monotonic()
        return loaded

    def fetch(self, reference: str | None) -> Loaded:
        """The model, loaded if need be."""
        reference = reference or self.default or self.store.default_model()
        self.store.resolve(reference)  # A wrong name need not wait for the lock.
        with self._changing:
            return self.find(reference) or self._serve(reference, time.monotonic())

    def candidates(self, reference: str) -> tuple[str, list[int]]:
        """The versions that may answer to a reference, best first."""
        name, version = self.store.resolve(reference)
        exact = "@" in reference or self.store.pinned(name)
        return name, [version, *(v for v in self.store.versions(name)[::-1] if v < version and not exact)]

    def serving(self) -> dict[str, Model]:
        return {reference: loaded.model for reference, loaded in self._serving.copy().items()}

    def faults(self) -> dict[tuple[str, int], str]:
        """Why each version that was tried could not be loaded."""
        return {key: fault.message for key, fault in self._faults.copy().items()}

    def watch(self, stopping: threading.Event, seconds: float) -> None:
        while not stopping.is_set():
            self._follow_scheme()
            try:
                self.refresh()
            except Exception as error:  # The models in memory go on serving, and so must this thread.
                self._say("/", f"The folder of models cannot be followed: {error}")
            stopping.wait(seconds)

    def _follow_scheme(self) -> None:
        """Read the CPC scheme whenever it is installed anew, and here, or else some request would wait for it."""
        try:
            stamp = installed_path().stat().st_mtime_ns
        except OSError:
            stamp = 0
        if stamp != self._scheme_stamp:
            self._scheme_stamp = stamp
            with self._changing:
                installed_scheme.cache_clear()
                try:
                    installed_scheme()
                except (PatentcatError, OSError) as error:
                    log("error", "scheme_unusable", message=str(error))

    def refresh(self) -> None:
        """Follow new versions, pins and removals, and load new names while there is room."""
        self._choose_default()
        default = self.default
        # The default comes first. It waits for a request only if it was unloaded to make room.
        if default and (default in self._serving or default in self._unusable or not self.ready):
            self._follow(default)
        for reference in dict.fromkeys([*self._serving.copy(), *self.store.names()]):
            self._update_ready()
            if reference != default and (reference in self._serving or len(self._held()) < self._most):
                self._follow(reference)
        self._update_ready()
        with self._changing:
            for (name, version), fault in self._faults.copy().items():
                folder = self.store.folder(name, version)
                if not folder.exists() or stamp_of(folder) != fault.stamp:
                    del self._faults[name, version]

    def _choose_default(self) -> None:
        """A user's model gives way only to a default that was chosen: clients must never get classes by accident."""
        wanted = self.store.default_model()
        free = self.default in ("", STARTER) or self.store.stored_default()
        if not self.default or (free and wanted != self.default and self._follow(wanted)):
            self.default = wanted

    def _update_ready(self) -> None:
        was_ready = self.ready
        self.ready = self.default not in self._unusable
        if self.ready and not was_ready:
            log("info", "ready", message="Ready.")

    def _follow(self, reference: str) -> bool:
        """Whether the reference leads to a model."""
        with self._changing:
            old = self._serving.get(reference)
            try:
                self._serve(reference, old.used if old else 0)
            except PatentcatError as error:
                self._say(reference, str(error))
                if isinstance(error, UnknownModelError):
                    self._serving.pop(reference, None)
            else:
                self._said.pop(reference, None)
            if reference in self._serving:
                self._unusable.discard(reference)
                return True
            self._unusable.add(reference)
            return False

    def _serve(self, reference: str, used: float) -> Loaded:
        name, versions = self.candidates(reference)
        loaded = next(filter(None, (self._open(name, version) for version in versions)), None)
        if not loaded:
            raise BundleError(self._faults[name, versions[0]].message)
        loaded.used = max(loaded.used, used)
        if self._serving.get(reference) is not loaded:
            self._serving[reference] = loaded
            log("info", "serving", reference=reference, version=loaded.model.version)
            default = self._serving.get(self.default)
            others = sorted(self._held() - {loaded}, key=lambda held: (held is default, held.used))
            dropped = others[: max(0, len(others) + 1 - self._most)]
            self._serving = {key: held for key, held in self._serving.items() if held not in dropped}
            release_memory()
        return loaded

    def _open(self, name: str, version: int) -> Loaded | None:
        """A version in memory goes on serving if its folder is damaged, and gives way if the folder is replaced."""
        key, stamp = (name, version), stamp_of(self.store.folder(name, version))
        held = {loaded.stamp: loaded for loaded in self._held() if (loaded.model.name, loaded.model.version) == key}
        if stamp in held:
            return held[stamp]
        fault = self._faults.get(key)
        if not fault or fault.stamp != stamp or time.monotonic() - fault.when > _RETRY_SECONDS:
            try:
                loaded = load(self.store, name, version, self._shared)
            except Exception as error:  # Whatever is wrong with one bundle, the others go on serving.
                known = isinstance(error, PatentcatError)
                message = str(error) if known else f"{name}@{version} cannot be loaded: {error!r}."
                self._faults[key] = _Fault(message, stamp, time.monotonic())
                if not fault or fault.message != message:
                    details = {} if known else describe(error)
                    log("error", "bundle_refused", model=name, version=version, message=message, **details)
            else:
                self._faults.pop(key, None)
                return loaded
        return next(iter(held.values()), None)

    def _held(self) -> set[Loaded]:
        return set(self._serving.copy().values())

    def _say(self, subject: str, message: str) -> None:
        """Log a lasting trouble once."""
        if self._said.get(subject) != message:
            self._said[subject] = message
            log("warning", "models", message=message)
