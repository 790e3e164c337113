"""Encoder vectors kept on disk by a hash of their text, so that folds and retraining encode each text once."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np
import platformdirs

from patentcat.errors import PatentcatError
from patentcat.kernels.arrays import Floats

_SAVED_EVERY = 500
_encoding = threading.Lock()  # Folds run side by side and want the same texts.


class TextEncoder(Protocol):
    checksum: str
    width: int

    def encode(self, texts: Sequence[str], tokens: int) -> Floats: ...


def cached_vectors(encoder: TextEncoder, texts: Sequence[str], tokens: int) -> Floats:
    folder = platformdirs.user_cache_path("patentcat") / "vectors"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    keys = [hashlib.sha256(text.encode(errors="replace")).digest() for text in texts]
    path = folder / f"{encoder.checksum[:16]}-{tokens}.sqlite"
    with _encoding, _connect(path) as cache:
        cache.execute("create table if not exists vectors (key blob primary key, vector blob)")
        found = {
            key: row[0] for key in keys for row in cache.execute("select vector from vectors where key = ?", [key])
        }
        missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in found}.items())
        for start in range(0, len(missing), _SAVED_EVERY):
            new_keys, new_texts = zip(*missing[start : start + _SAVED_EVERY], strict=True)
            new = dict(zip(new_keys, map(bytes, encoder.encode(new_texts, tokens)), strict=True))
            with cache:
                cache.executemany("insert or ignore into vectors values (?, ?)", new.items())
            found |= new
    return np.frombuffer(b"".join(found[key] for key in keys), np.float32).reshape(-1, encoder.width)


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            yield cache
    except sqlite3.DatabaseError as error:
        raise PatentcatError(
            f"The cache of vectors {path} cannot be used: {error}. Free some space there, or delete that file."
        ) from None
