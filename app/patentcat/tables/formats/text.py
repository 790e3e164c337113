"""The lines of a text file, in whatever encoding it has."""

import io
from collections.abc import Callable, Generator
from functools import partial

import chardet

from patentcat.errors import InputError, LimitError
from patentcat.tables.source import Source

# What spreadsheets and patent databases save. The fewer there are, the surer the choice on a small file.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "cp932", "gb18030", "cp949"),
)
_BLOCK = 1 << 16


def lines(source: Source, longest: int) -> Callable[[], Generator[str]]:
    """A function that starts a pass over the file's lines, each with its own line end."""
    with source.open() as stream:
        # Plain ASCII says nothing about the rest of the file, so the sample starts where it ends.
        blocks = iter(lambda: stream.read(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        sample += stream.read(_BLOCK)
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{source.name} is not a text file. If it is a workbook, end its name in .xlsx.")

    def read() -> Generator[str]:
        with source.open() as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            try:
                for number, line in enumerate(iter(partial(text.readline, longest), ""), 1):
                    if len(line) == longest:
                        raise LimitError(f"{source.name}, line {number}: past the limit of {longest:,} characters.")
                    yield line
            except UnicodeError as error:
                raise InputError(f"{source.name} is cut off or mixes encodings ({error}).") from None

    return read
