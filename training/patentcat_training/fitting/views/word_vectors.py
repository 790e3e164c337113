"""Pretrained word vectors in the text form of word2vec, GloVe and fastText: on each line, a word and its numbers."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, cast

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.views.words import normalise, scan


class WordVectors:
    """An index of the file. Such files run to gigabytes, so only the lines of the wanted words are ever parsed."""

    def __init__(self, path: Path) -> None:
        self._path, self.width = path, 0
        words, offsets, offset = [], [], 0
        with self._open() as file:
            for line in file:
                parts = line.split(None, -1 if not self.width else 1)
                if not self.width and len(parts) > 2:  # A line of two, the counts of words and numbers, may come first.
                    self.width = len(self._numbers(parts[1:], parts[0]))
                if self.width and parts:
                    words.append(normalise(parts[0].decode("utf-8-sig", "replace")))
                    offsets.append(offset)
                offset += len(line)
        found = scan(words, 1)
        lines = np.flatnonzero(np.diff(found.starts))
        whole = found.spans[:, 2] - found.spans[:, 0] == np.array([len(words[line]) for line in lines])
        # Of "wheel", "Wheel" and "wheels", which have one key, the first serves: files list the commonest first.
        firsts = np.sort(np.unique(found.keys[whole], return_index=True)[1])
        self.keys: Ints = found.keys[whole][firsts]
        """The words' keys, in the file's order."""
        self._offsets = np.array(offsets, np.int64)[lines[whole][firsts]]
        if not len(self.keys):
            raise self._unreadable("it has no line with a word and its numbers")

    def of(self, vocabulary: Ints) -> tuple[Floats, Bools]:
        """A vector for each of the sorted keys, and whether the file has it. Where it does not, zeros."""
        vectors, found = np.zeros((len(vocabulary), self.width), np.float32), np.zeros(len(vocabulary), np.bool_)
        wanted = np.isin(self.keys, vocabulary)
        with self._open() as file:
            for place, offset in zip(vocabulary.searchsorted(self.keys[wanted]), self._offsets[wanted], strict=True):
                file.seek(int(offset))
                word, *numbers = file.readline().split()
                if len(numbers) < self.width:
                    raise self._unreadable(f"{_shown(word)} has {len(numbers)} numbers, not {self.width}")
                if len(numbers) == self.width:  # Otherwise it is a phrase with spaces, as GloVe has a few.
                    vectors[place], found[place] = self._numbers(numbers, word), True
        return vectors, found

    def _numbers(self, texts: list[bytes], word: bytes) -> Floats:
        try:
            return np.asarray_chkfinite(list(map(float, texts)), np.float32)
        except ValueError:
            raise self._unreadable(f"what follows {_shown(word)} is not all numbers") from None

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        try:
            with gzip.open(self._path) if self._path.suffix.lower() == ".gz" else self._path.open("rb") as file:
                yield cast(IO[bytes], file)
        except (EOFError, gzip.BadGzipFile) as error:
            raise self._unreadable(str(error)) from None

    def _unreadable(self, cause: str) -> InputError:
        return InputError(
            f"Cannot read word vectors from {self._path}: {cause}. Give the text form (.txt or .vec, gzipped or not)."
        )


def read_vectors(path: str) -> WordVectors:
    """Each fold asks for the same file, so its index is kept until the file changes."""
    if not Path(path).is_file():
        raise InputError(f"There is no file of word vectors at {path}.")
    return _indexed(path, Path(path).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _indexed(path: str, changed: int) -> WordVectors:
    return WordVectors(Path(path))


def _shown(word: bytes) -> str:
    return repr(word[:40].decode(errors="replace"))
