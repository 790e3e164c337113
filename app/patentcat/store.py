"""The folder of bundles: `NAME/VERSION/`. The starter model stands behind it, unless it has one of that name."""

import errno
import re
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from patentcat.bundle import MANIFEST, Keeper, read_bundle, write_bundle
from patentcat.errors import BundleError, InputError, UnknownModelError, did_you_mean
from patentcat.model import Model
from patentcat.settings import Settings

STARTER = "biomedical"
_PIN = "PINNED"
_ABANDONED_SECONDS = 24 * 3600
_NAME = re.compile(r"\w[\w.-]{0,99}")
_VERSION = re.compile(r"[1-9][0-9]{0,8}")
_PACKAGE = Path(__file__).parent
_STARTER_HOME = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parents[1] / "models"


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a model. Use letters, digits, '_', '-' and '.', 100 at most.")


class Store:
    def __init__(self, root: Path, default: str | None = None) -> None:
        self.root, self._default = root, default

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
            raise UnknownModelError(
                f"There is no model {name!r}.{did_you_mean(name, names)} The models are: {', '.join(names)}."
            )
        if at and not (_VERSION.fullmatch(version) and int(version) in versions):
            listed = ", ".join(map(str, versions))
            raise UnknownModelError(f"{name} has no version {version!r}. Its versions are: {listed}.")
        return name, int(version) if at else self.pinned(name) or versions[-1]

    def pinned(self, name: str) -> int | None:
        try:
            version = (self.root / name / _PIN).read_text("utf-8-sig", "replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise BundleError(f"{error.filename} cannot be read: {error.strerror}.") from None
        if not (_VERSION.fullmatch(version) and int(version) in self.versions(name)):
            raise BundleError(
                f"{name} is pinned to version {version[:20]!r}, which is not there."
                f" Pin another, or run: patentcat models unpin {name}"
            )
        return int(version)

    def pin(self, name: str, version: int) -> None:
        """Make `name` mean this version, whatever is trained later. A version that cannot be opened is refused."""
        self.load(*self.resolve(f"{name}@{version}"))
        draft = self._draft(name)
        draft.write_text(f"{version}\n")
        draft.replace(self.root / name / _PIN)

    def unpin(self, name: str) -> None:
        check_name(name)
        (self.root / name / _PIN).unlink(missing_ok=True)

    def default_model(self) -> str:
        """The one that the settings name; else the user's only model; else the starter."""
        own = [] if self._default else [name for name in self.names() if name != STARTER]
        if len(own) > 1:
            raise InputError(f"Name a model, or set PATENTCAT_MODEL. The models are: {', '.join(self.names())}.")
        return self._default or (own[0] if own else STARTER)

    def load(self, name: str, version: int, keep: Keeper = dict) -> Model:
        return read_bundle(self.folder(name, version), keep).model_copy(update={"name": name, "version": version})

    def publish(self, model: Model, add_papers: Callable[[Model, Path], None] | None = None) -> Model:
        """Store the model as the next version of its name. `add_papers` writes what else goes in the folder.

        It appears by one rename, which fails if another training took that number first.
        """
        check_name(model.name)
        home, draft = self.root / model.name, self._draft(model.name)
        draft.mkdir()
        try:
            while True:
                model = model.model_copy(update={"version": max(_versions(home), default=0) + 1})
                write_bundle(model, draft)
                if add_papers:
                    add_papers(model, draft)
                try:
                    draft.rename(home / str(model.version))
                except OSError:
                    if model.version not in _versions(home):
                        raise
                else:
                    return model
        finally:
            shutil.rmtree(draft, ignore_errors=True)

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
        own = self.root / name
        return _STARTER_HOME / name if name == STARTER and not _versions(own) else own


def load(model: str | Path | None = None, models: str | Path | None = None) -> Model:
    """Open a model by `name`, by `name@version`, or by its bundle's folder. `models` is the folder of bundles."""
    if isinstance(model, Path) or (model and (Path(model).name != model or Path(model, MANIFEST).is_file())):
        return read_bundle(Path(model))
    settings = Settings.read(models=models)
    store = Store(settings.models, settings.model)
    return store.load(*store.resolve(model))


def _versions(home: Path) -> list[int]:
    return sorted(int(entry) for entry in _entries(home) if _VERSION.fullmatch(entry))


def _entries(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            return []
        raise BundleError(f"The folder {folder} cannot be read: {error.strerror}.") from None
