"""A bundle as one zip file, to hand to someone else."""

import re
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from patentcat.bundles.format import MANIFEST, read_bundle, write_bundle
from patentcat.bundles.store import Store
from patentcat.component import Component
from patentcat.errors import BundleError, InputError, LimitError
from patentcat.files.replacing import check_replaceable
from patentcat.files.writers import whole_file
from patentcat.model.model import Model
from patentcat.model.views.distances import Prototype
from patentcat.system.scratch import scratch_folder
from patentcat.system.zips import ZIP_DAMAGE

MOST_BYTES = 4 << 30
MOST_FILES = 20_000
_MOST_TEXT_BYTES = 256 << 20
_DOCUMENTS = ("README.md", "labels.csv")
_ARRAY = re.compile(r"[0-9a-f]{16}\.npy")


def export_model(store: Store, name: str, version: int, path: Path, *, with_patents: bool = False) -> None:
    """Only `with_patents` does the file say which patents the model was trained on."""
    check_replaceable(path, _is_export)
    model = store.load(name, version)
    if not with_patents:
        # Fingerprints go too, with the random sample's: there are few enough publication numbers to try them all.
        scores = {key: value for key, value in model.scores.items() if key != "sample"}
        model = _without_ids(model).model_copy(update={"seen": model.seen[:0], "labelled": None, "scores": scores})
    with scratch_folder() as folder, whole_file(path) as stream:
        write_bundle(model, folder)
        if with_patents:
            _copy_documents(store.folder(name, version), folder)
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.iterdir()):
                archive.write(file, file.name)


def import_model(
    store: Store, path: Path, name: str | None = None, add_card: Callable[[Model, Path], None] | None = None
) -> Model:
    """Publish the model as the next version of its name. `add_card` writes a card, in case it comes with none."""
    with scratch_folder() as unpacked:
        _unpack(path, unpacked)
        try:
            model = read_bundle(unpacked)
        except BundleError as error:
            raise BundleError(str(error).replace(str(unpacked), str(path))) from None

        def add_documents(model: Model, folder: Path) -> None:
            if add_card:
                add_card(model, folder)
            _copy_documents(unpacked, folder)

        return store.publish(model.model_copy(update={"name": name or model.name}), add_documents)


def _is_export(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile:
        return False
    return MANIFEST in names and all(name in (MANIFEST, *_DOCUMENTS) or _ARRAY.fullmatch(name) for name in names)


def _unpack(path: Path, folder: Path) -> None:
    """No entry can name a place outside the folder, and `zipfile` gives no more bytes than an entry declares."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
                raise LimitError(f"{path} unpacks to over {MOST_BYTES >> 30} GB, or over {MOST_FILES:,} files.")
            for entry in entries:
                text = entry.filename in (MANIFEST, *_DOCUMENTS)
                if not (text or _ARRAY.fullmatch(entry.filename)):
                    raise InputError(
                        f"{path} holds {entry.filename[:80]!r}, so it was not made by: patentcat models export"
                    )
                if text and entry.file_size > _MOST_TEXT_BYTES:
                    raise LimitError(f"{entry.filename} in {path} is over {_MOST_TEXT_BYTES >> 20} MB.")
            archive.extractall(folder)
    except InputError:
        raise
    except (*ZIP_DAMAGE, ValueError) as error:
        raise BundleError(f"{path} is damaged, or is not a zip file ({error}). Copy it again.") from None


def _copy_documents(source: Path, target: Path) -> None:
    for name in _DOCUMENTS:
        if (source / name).is_file():
            shutil.copyfile(source / name, target / name)


def _without_ids(value: Any) -> Any:
    if isinstance(value, Prototype):
        return value.model_copy(update={"id": None})
    if isinstance(value, Component):
        return value.model_copy(update={name: _without_ids(getattr(value, name)) for name in type(value).model_fields})
    if isinstance(value, dict):
        return {key: _without_ids(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_without_ids, value))
    return value
