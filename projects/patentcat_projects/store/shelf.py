"""The folder of projects. Each has a folder with a random name, so renaming never moves a database that is in use."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from patentcat.errors import ConflictError, InputError, NotFoundError, did_you_mean
from patentcat.files.labels.label_names import label_key
from patentcat.service.http.errors import past_limit
from patentcat_projects.settings import ProjectSettings
from patentcat_projects.store.database import new_database
from patentcat_projects.store.state import State, write_state

_NAME, _DRAFT, _DELETED = "name.txt", ".draft-", ".deleted-"
_FOLDERS = "[0-9a-f]" * 16


class Shelf:
    def __init__(self, root: Path, settings: ProjectSettings) -> None:
        self.root, self.settings = root, settings

    def folders(self) -> dict[str, Path]:
        """By the projects' names."""
        found = {}
        for folder in self.root.glob(_FOLDERS):
            with suppress(NotFoundError):
                found[name_of(folder)] = folder
        return found

    def find(self, name: str) -> Path:
        folders = self.folders()
        if folder := next((folders[other] for other in folders if _key(other) == _key(name)), None):
            return folder
        raise NotFoundError(f"There is no project {name[:100]!r}.{did_you_mean(name[:100], folders)}")

    def create(self, name: str) -> Path:
        with self.draft(name) as (draft, folder), new_database(draft) as database:
            write_state(database, State())
        return folder

    @contextmanager
    def draft(self, name: str) -> Iterator[tuple[Path, Path]]:
        """A folder to fill, and where it will be. It becomes the project whole, by one rename, or not at all."""
        folder = self.root / secrets.token_hex(8)
        draft = self.root / f"{_DRAFT}{folder.name}"
        with self._lock():
            self._check_free(name)
            if len(self.folders()) >= (limit := self.settings.max_projects):
                raise past_limit("There are too many projects", limit, "max_projects", "Delete one first.")
            try:
                draft.mkdir(0o700)
                yield draft, folder
                _write_name(draft, name)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            sync(self.root)

    def rename(self, folder: Path, name: str) -> None:
        with self._lock():
            self._check_free(name, folder)
            _write_name(folder, name)

    def delete(self, folder: Path) -> None:
        with self._lock():
            folder.rename(self.root / f"{_DELETED}{folder.name}")
            sync(self.root)
            self._sweep()
            for lock in self.root.glob(f".{folder.name}.*.lock"):
                with suppress(OSError):
                    lock.unlink()

    def sweep(self) -> None:
        """Finish the deletions, and drop the drafts, that a killed process left."""
        with suppress(Timeout, OSError):
            if self.root.is_dir():
                with FileLock(self.root / ".lock", timeout=0):
                    self._sweep()

    def check_room(self, folder: Path | None, more: int) -> None:
        """For `more` bytes, in a project or in a new one."""
        if (size_of(folder) if folder else 0) + more > (limit := self.settings.max_project_bytes):
            remedy = "Remove an export, or start another project."
            raise past_limit("The project would take too many bytes on disk", limit, "max_project_bytes", remedy)
        if size_of(self.root) + more > (limit := self.settings.max_projects_bytes):
            remedy = "Download and delete a project."
            raise past_limit("The projects would take too many bytes on disk", limit, "max_projects_bytes", remedy)

    def _sweep(self) -> None:
        for folder in *self.root.glob(f"{_DRAFT}{_FOLDERS}"), *self.root.glob(f"{_DELETED}{_FOLDERS}"):
            shutil.rmtree(folder, ignore_errors=True)

    def _lock(self) -> FileLock:
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
        except (PermissionError, FileExistsError, NotADirectoryError) as error:
            raise ConflictError(f"The folder of projects (PATENTCAT_PROJECTS): {error.strerror}.") from None
        return FileLock(self.root / ".lock")

    def _check_free(self, name: str, but_for: Path | None = None) -> None:
        if "/" in name or not name.strip(". "):
            raise InputError("A project's name needs some letters or digits, and cannot have a slash.")
        for other, folder in self.folders().items():
            if _key(other) == _key(name) and folder != but_for:
                raise ConflictError(f"There is a project {other!r} already. Choose another name.")


def exports_lock(folder: Path) -> FileLock:
    """Held while exports are added, removed or copied, which takes too long for a transaction."""
    return lock_in(folder, "exports")


def lock_in(folder: Path, purpose: str, seconds: float = -1) -> FileLock:
    """The system drops it when its process ends. It lies beside the folder, so it brings no deleted one back."""
    return FileLock(folder.with_name(f".{folder.name}.{purpose}.lock"), timeout=seconds)


def name_of(folder: Path) -> str:
    try:
        return (folder / _NAME).read_text("utf-8", "replace").strip()
    except (FileNotFoundError, NotADirectoryError):
        raise NotFoundError("The project has been deleted.") from None


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk. Windows cannot open a folder."""
    if path.is_file() or os.name == "posix":
        handle = os.open(path, os.O_RDWR if path.is_file() else os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _key(name: str) -> str:
    return label_key(" ".join(name.split()))


def _write_name(folder: Path, name: str) -> None:
    (draft := folder / f"{_NAME}.new").write_text(name, "utf-8")
    sync(draft)
    draft.replace(folder / _NAME)
    sync(folder)
