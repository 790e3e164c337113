"""Result files. One module a format, imported on demand: see `TableFormat`."""

import errno
import glob
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, cast

from patentcat.errors import InputError

TABLE_FORMATS = {".csv": "delimited", ".xlsx": "workbook", ".parquet": "parquet"}
_ABANDONED_SECONDS = 600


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
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: the folder is read-only.")
    _check_closed(path)


def _check_closed(path: Path) -> None:
    """Excel and LibreOffice keep a lock file beside an open one. Windows also refuses to open it again."""
    locks = (path.with_name(f"~${path.name}"), path.with_name(f".~lock.{path.name}#"))
    if path.exists() and (lock := next(filter(os.path.exists, locks), None)):
        raise InputError(
            f"{path} is open in a spreadsheet. Close it, or choose another name. If not, delete {lock.name}."
        )
    try:
        path.open("r+b").close()
    except FileNotFoundError:
        pass
    except PermissionError:
        raise InputError(
            f"{path} is open in another program, or is read-only. Close it, or choose another name."
        ) from None


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears at `path` complete, or not at all. It has no name until then, so a kill leaves nothing."""
    target, before = path.resolve(), _stamp(path)
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    for old in target.parent.glob(f".{glob.escape(target.name[:40])}.*.part"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink()
    try:
        with tempfile.TemporaryFile(dir=target.parent) as stream:
            yield stream
            stream.seek(0)
            with partial.open("xb") as copy:
                if before:
                    shutil.copymode(target, partial)
                shutil.copyfileobj(stream, copy, 1 << 20)
                copy.flush()
                os.fsync(copy.fileno())
        if before and _stamp(path) not in (before, None):
            raise InputError(f"{path} was saved by someone else meanwhile, and is not replaced. Choose another name.")
        _check_closed(path)
        partial.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
