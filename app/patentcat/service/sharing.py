"""One copy of a model's arrays for all workers.

They do not map the bundle's own files: a file that is overwritten would change the answers, and one that is cut
short would kill the process. They map a copy of the checked bytes, in a folder that belongs to the service.
"""

import hashlib
import mmap
import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from patentcat.kernels.arrays import Array

_ALIGNMENT = 64


def share(folder: Path, label: str, arrays: Iterator[tuple[str, Array]]) -> dict[str, Array]:
    """Each worker writes the copy; the first to finish gives it its name, and the others map that one instead."""
    folder.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as drafts:
        draft, places = Path(drafts, "arrays"), {}
        with draft.open("wb") as file:  # Closed before it is linked or mapped, as Windows requires.
            for name, array in arrays:
                file.write(bytes(_ALIGNMENT - file.tell() % _ALIGNMENT))
                places[name] = array.shape, array.dtype, file.tell()
                file.write(array.tobytes())
        # An array's name is its checksum, so equal names mean equal content.
        path = folder / hashlib.sha256(" ".join([label, *places]).encode()).hexdigest()
        with suppress(FileExistsError):
            os.link(draft, path)
    with path.open("rb") as shared:
        memory = mmap.mmap(shared.fileno(), 0, access=mmap.ACCESS_READ)
    weakref.finalize(memory, _remove, path)
    return {name: np.ndarray(shape, kind, memory, offset) for name, (shape, kind, offset) in places.items()}


def _remove(path: Path) -> None:
    """Workers that still map the file keep it until they let go."""
    with suppress(OSError):
        path.unlink()
