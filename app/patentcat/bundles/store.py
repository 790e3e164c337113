"""The folder of bundles: `NAME/VERSION/`. The starter model stands behind it, unless it has one of that name."""

import errno
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from patentcat.bundles.format import MANIFEST, Keeper, read_bundle, write_bundle
from patentcat.errors import BundleError, InputError, Option, PatentcatError, UnknownModelError, did_you_mean
from patentcat.model.model import Model
from patentcat.model.views.vector_table import SHIPPED
from patentcat.settings import Settings

STARTER = "biomedical"
_PIN = "PINNED"
_DEFAULT = ".default"
_ISSUED = ".issued"
"""Has an empty file `NAME/VERSION` for each number ever given, and outlives the model's folder."""
_PROBE_BYTES = 4 << 20
_ABANDONED_SECONDS = 24 * 3600
_NAME = re.compile(r"\w[\w.-]{0,99}")
_VERSION = re.compile(r"[1-9][0-9]{0,8}")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a model. Use letters, digits, '_', '-' and '.', 100 at most.")


class Store:
    def __init__(self, root: Path, default: str | None = None) -> None:
        self.root, self._default = root, default

    @classmethod
    def open(cls, settings: Settings, *, writing: bool = False) -> Self:
        """A folder that was named must be there, unless it is about to be written to."""
        if "models" in settings.model_fields_set and not (writing or settings.models.is_dir()):
            raise InputError(
                f"There is no folder of models {settings.models}.",
                "Check PATENTCAT_MODELS or {}.",
                Option("models", "DIR"),
            )
        return cls(settings.models, settings.model)

    def names(self) -> list[str]:
        """A folder that may not be read counts as a model, so that no other quietly becomes the default."""
        names = []
        for name in sorted({*_entries(self.root), STARTER}):
            try:
                names += [name] if self.versions(name) else []
            except BundleError:
                names.append(name)
        return names

    def versions(self, name: str) -> list[int]:
        return _versions(self._home(name)) if _NAME.fullmatch(name) else []

    def folder(self, name: str, version: int) -> Path:
        return self._home(name) / str(version)

    def resolve(self, reference: str | None) -> tuple[str, int]:
        """`NAME@VERSION`; `NAME` for its pinned version, or else its newest; None for the default model."""
        name, at, version = (reference or self.default_model()).partition("@")
        versions = self.versions(name)
        if not versions:
            names = self.names()
            if not self._default and name == self.stored_default():
                raise UnknownModelError(
                    f"The default model {name!r} is gone. The models are: {', '.join(names)}."
                    " Choose one with: patentcat models default NAME"
                )
            raise UnknownModelError(
                f"There is no model {name!r}.{did_you_mean(name, names)} The models are: {', '.join(names)}."
            )
        if at and not (_VERSION.fullmatch(version) and int(version) in versions):
            listed = ", ".join(map(str, versions))
            raise UnknownModelError(f"{name} has no version {version!r}. Its versions are: {listed}.")
        return name, int(version) if at else self.pinned(name) or versions[-1]

    def pinned(self, name: str) -> int | None:
        if (version := _read_line(self.root / name / _PIN)) is None:
            return None
        if not (_VERSION.fullmatch(version) and int(version) in self.versions(name)):
            raise BundleError(
                f"{name} is pinned to version {version[:20]!r}, which is not there."
                f" Pin another, or run: patentcat models unpin {name}"
            )
        return int(version)

    def pin(self, name: str, version: int) -> None:
        """Make `name` mean this version, whatever is trained later. A version that cannot be opened is refused."""
        self.load(*self.resolve(f"{name}@{version}"))
        self._write_line(self.root / name / _PIN, version)

    def unpin(self, name: str) -> None:
        check_name(name)
        (self.root / name / _PIN).unlink(missing_ok=True)

    def default_model(self) -> str:
        """The one that the settings name; else the stored default; else the user's first model; else the starter."""
        return self._default or self.stored_default() or self._first() or STARTER

    def stored_default(self) -> str | None:
        return _read_line(self.root / _DEFAULT) or None

    def set_default(self, name: str) -> None:
        """A model that cannot be opened is refused."""
        self.load(*self.resolve(name))
        self._write_line(self.root / _DEFAULT, name)

    def load(self, name: str, version: int, keep: Keeper = dict) -> Model:
        return read_bundle(self.folder(name, version), keep).model_copy(update={"name": name, "version": version})

    def check_writable(self, name: str) -> None:
        """Find out before a long training, by a trial, that the folder is read-only or the disk full."""
        check_name(name)
        with self._writing():
            self.root.mkdir(parents=True, exist_ok=True)
            for folder in filter(Path.exists, [self.root, self.root / name, self.root / _ISSUED]):
                with tempfile.TemporaryFile(prefix=".probe-", dir=folder) as probe:
                    probe.write(os.urandom(_PROBE_BYTES))

    def publish(self, model: Model, write_extras: Callable[[Model, Path], None] | None = None) -> Model:
        """Store the model as the next version of its name. `write_extras` writes what else goes in the folder.

        It appears by one rename. The first model becomes the default, and stays so when others join it.
        """
        check_name(model.name)
        with self._writing():
            draft, first = self._draft(model.name), self._first() or model.name
            claim = self._claim_version(model.name)
            model = model.model_copy(update={"version": int(claim.name)})
            try:
                draft.mkdir()
                write_bundle(model, draft)
                if write_extras:
                    write_extras(model, draft)
                if first != STARTER and not self.stored_default():
                    self._write_line(self.root / _DEFAULT, first)
                draft.rename(self.root / model.name / claim.name)
            except Exception:
                claim.unlink()
                raise
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return model

    def _claim_version(self, name: str) -> Path:
        """A number above all that the name has had. Of two trainings at once, only one can create its file."""
        issued = self.root / _ISSUED / name
        issued.mkdir(parents=True, exist_ok=True)
        while True:
            claim = issued / str(max([0, *self.versions(name), *_versions(issued)]) + 1)
            with suppress(FileExistsError):
                claim.touch(exist_ok=False)
                return claim

    def _first(self) -> str | None:
        """The user's model with the oldest version. One that may not be read could be that, and so counts as it."""

        def made(name: str) -> float:
            try:
                return min(self.folder(name, version).stat().st_mtime for version in self.versions(name))
            except (BundleError, OSError, ValueError):
                return 0

        return min((name for name in self.names() if name != STARTER), key=made, default=None)

    def _write_line(self, path: Path, line: object) -> None:
        with self._writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".draft-{uuid.uuid4().hex}")
            draft.write_text(f"{line}\n", "utf-8")
            draft.replace(path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            remedy = "Free some space" if error.errno == errno.ENOSPC else "Make it writable"
            raise PatentcatError(
                f"The folder of models {self.root} cannot be written to: {error.strerror or error}.",
                remedy + ", or name another with {}.",
                Option("models", "DIR"),
            ) from None

    def _draft(self, name: str) -> Path:
        """A free path beside the versions, which no reader looks at. Clears away what killed trainings left."""
        home = self.root / name
        home.mkdir(parents=True, exist_ok=True)
        for old in home.glob(".draft-*"):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                    shutil.rmtree(old)
        return home / f".draft-{uuid.uuid4().hex}"

    def _home(self, name: str) -> Path:
        stored = self.root / name
        return SHIPPED / name if name == STARTER and not _versions(stored) else stored


def load(model: str | Path | None = None, models: str | Path | None = None) -> Model:
    """Open a model by `name`, `name@version`, its folder or one version's folder. `models` is the folder of bundles."""
    if model and Path(model, MANIFEST).is_file():
        return read_bundle(Path(model))
    if model and is_path(model):
        models, model = split_path(Path(model))
    store = Store.open(Settings.read(models=models))
    return store.load(*store.resolve(str(model or "")))


def is_path(model: str | Path) -> bool:
    return isinstance(model, Path) or Path(model).name != model


def split_path(path: Path) -> tuple[Path, str]:
    """The folder of bundles and the reference that `DIR/NAME`, `DIR/NAME@VERSION` or `DIR/NAME/VERSION` means."""
    whole = path.absolute()
    if _versions(whole.parent / whole.name.partition("@")[0]):
        return whole.parent, whole.name
    if _VERSION.fullmatch(whole.name) and _versions(whole.parent):
        return whole.parent.parent, f"{whole.parent.name}@{whole.name}"
    raise UnknownModelError(f"There is no model at {path}. To list the models, run: patentcat models")


def _read_line(path: Path) -> str | None:
    try:
        return path.read_text("utf-8-sig", "replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BundleError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _versions(home: Path) -> list[int]:
    return sorted(int(entry) for entry in _entries(home) if _VERSION.fullmatch(entry))


def _entries(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return []
        raise BundleError(f"The folder {folder} cannot be read: {error.strerror}.") from None
