"""Result files. One module a format, imported on demand: see `TableFormat`."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, cast

from patentcat.errors import InputError

TABLE_FORMATS = {".csv": "delimited", ".xlsx": "workbook", ".parquet": "parquet"}


class Column(NamedTuple):
    name: str
    is_probability: bool = False
    arrow_type: Any = None
    """The type that the column had, where it came from Parquet."""
    choices: tuple[str, ...] = ()
    """What a workbook offers in a drop-down list."""
    width: int = 0
    """If set, a workbook gives the column this width, and wraps its text."""


Block = Sequence[Sequence[Any]]
"""Some rows, as a sequence of cells for each column. Probabilities are an array, with NaN for none."""


class TableFormat(Protocol):
    def encode(self, columns: Sequence[Column], block: Block) -> Any:
        """The share of the writing that any process can do."""

    def write(self, stream: IO[bytes], columns: Sequence[Column], encoded: Iterable[Any]) -> list[str]:
        """Write the encoded blocks, and return notes for the user."""


def table_format(name: str | Path) -> TableFormat:
    return cast(TableFormat, import_module(f"{__name__}.{TABLE_FORMATS[Path(name).suffix.lower()]}"))


def write_table(name: str | Path, stream: IO[bytes], columns: Sequence[Column], blocks: Iterable[Block]) -> list[str]:
    """Write a table in the format that `name` ends in, and return notes for the user."""
    form = table_format(name)
    return form.write(stream, columns, (form.encode(columns, block) for block in blocks))


def write_lines(stream: IO[bytes], records: Iterable[Any]) -> None:
    from pydantic_core import to_json

    stream.writelines(to_json(record, inf_nan_mode="null") + b"\n" for record in records)


def check_output(path: Path, inputs: Iterable[Path], suffixes: Sequence[str]) -> None:
    """Refuse, before any work is done, an output that could not be written or would replace an input."""
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path} is also an input, and is never replaced. Choose another name.")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell what to write to {path}. Its name must end in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a file.")


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears at `path` complete, or not at all."""
    target = path.resolve()
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
