"""A model on disk: `manifest.json` and the arrays that it names. No file in it can run code."""

import hashlib
import io
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from patentcat.bundles.migrations import FORMAT, migrated
from patentcat.errors import BundleError
from patentcat.kernels.arrays import Array
from patentcat.model.model import Model

MANIFEST = "manifest.json"
Keeper = Callable[[Iterator[tuple[str, Array]]], dict[str, Array]]
"""Takes a bundle's arrays by name as each is read and checked, and gives them back from where they will stay."""


def write_bundle(model: Model, folder: Path, beside: Path | None = None) -> None:
    """Write into an existing folder. Equal arrays share one file, named by its checksum.

    An array that the bundle `beside` has too is a hard link to that one's file, where the file system has such.
    """
    checksums: dict[str, str] = {}

    def save(array: Array) -> str:
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        checksum = hashlib.sha256(buffer.getbuffer()).hexdigest()
        name = f"{checksum[:16]}.npy"
        if name not in checksums:
            checksums[name] = checksum
            _write(folder / name, buffer.getbuffer(), beside / name if beside else None)
        return name

    manifest = {"format": FORMAT, **model.model_dump(mode="json", context=save), "checksums": checksums}
    entries = {**manifest, "manifest_checksum": _checksum(manifest)}
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    _write(folder / MANIFEST, f"{{\n{lines}\n}}\n".encode())


def read_manifest(folder: Path) -> dict[str, Any]:
    """The manifest in the current format, once it is known to be whole and of a format that this release reads."""
    try:
        manifest: dict[str, Any] = json.loads(_read(folder, MANIFEST))
        format_version = int(manifest["format"])
    except (ValueError, LookupError, TypeError):
        raise _damaged(folder, f"{MANIFEST} is not a patentcat manifest, or is cut short") from None
    if format_version > FORMAT:
        raise BundleError(
            f"The bundle {folder} has format {format_version}, newer than this release reads ({FORMAT})."
            " Upgrade patentcat."
        )
    if manifest.pop("manifest_checksum", None) != _checksum(manifest):
        raise _damaged(folder, f"{MANIFEST} does not match its checksum")
    try:
        return migrated(manifest)
    except KeyError as error:
        raise _damaged(folder, f"{MANIFEST} lacks {error}") from None


def read_bundle(folder: Path, keep: Keeper = dict) -> Model:
    """The model holds copies of what was checked, so nothing that later befalls the folder can touch it."""
    manifest = read_manifest(folder)
    arrays = keep((name, _read_array(folder, name, checksum)) for name, checksum in manifest.pop("checksums").items())
    del manifest["format"]
    try:
        return Model.model_validate(manifest, context=arrays)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise BundleError(
            f"The bundle {folder} has a part that this release does not know"
            f" ({'.'.join(map(str, first['loc']))}: {first['msg']}). Upgrade patentcat."
        ) from None


def _read_array(folder: Path, name: str, checksum: str) -> Array:
    content = _read(folder, name)
    if hashlib.sha256(content).hexdigest() != checksum:
        raise _damaged(folder, f"{name} does not match its checksum")
    try:
        array: Array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError):
        raise _damaged(folder, f"{name} is not a plain array") from None
    array.flags.writeable = False
    return array


def _read(folder: Path, name: str) -> bytes:
    try:
        return (folder / Path(name).name).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise _damaged(folder, f"{name} is missing") from None
    except OSError as error:
        raise BundleError(f"The bundle {folder} cannot be read: {name}: {error.strerror}.") from None


def _checksum(manifest: dict[str, Any]) -> str:
    """Over the content, not the bytes, so that a change of line ends in transit does no harm."""
    return hashlib.sha256(json.dumps(manifest).encode()).hexdigest()


def _damaged(folder: Path, cause: str) -> BundleError:
    return BundleError(f"The bundle {folder} is damaged: {cause}. Copy it again, or retrain.")


def _write(path: Path, content: bytes | memoryview, twin: Path | None = None) -> None:
    with suppress(OSError):
        if twin and twin.read_bytes() == bytes(content):
            path.hardlink_to(twin)
            return
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
