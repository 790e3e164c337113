"""The lines of a text file, in whatever encoding it has."""

import io
from collections.abc import Callable, Generator
from functools import partial

import chardet

from patentcat.errors import InputError, LimitError
from patentcat.files.tables.source import Source

_SAMPLE = 16_000_000


def lines(source: Source, longest: int) -> Callable[[], Generator[str]]:
    """A function that starts a pass over the file's lines, each with its own line end."""
    with source.open() as stream:
        sample = stream.read(_SAMPLE)
    encoding = chardet.detect(sample, max_bytes=_SAMPLE)["encoding"]
    if encoding is None:
        raise InputError(f"{source.name} is not a text file. If it is a workbook, end its name in .xlsx.")
    codec = encoding.replace("ascii", "utf-8")

    def read() -> Generator[str]:
        with source.open() as stream, io.TextIOWrapper(stream, codec, newline="") as text:
            try:
                for number, line in enumerate(iter(partial(text.readline, longest), ""), 1):
                    if len(line) == longest:
                        raise LimitError(f"{source.name}, line {number}: past the limit of {longest:,} characters.")
                    yield line
            except UnicodeError as error:
                raise InputError(f"{source.name} is cut off or mixes encodings ({error}). Save it as UTF-8.") from None

    return read
