"""Excel and OpenDocument workbooks: a table a visible sheet."""

import io
import pickle
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from patentcat.errors import InputError, LimitError
from patentcat.files.tables import cells
from patentcat.files.tables.limits import LARGEST_DOCUMENT
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import HEADER_ROWS, PIECE_SIZE, Piece, Row, Table, find_header


class _Spool(tempfile.SpooledTemporaryFile[bytes]):
    """Large workbooks wait on disk, so that memory does not grow with their number."""

    def __del__(self) -> None:
        self.close()


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    store = _Spool(PIECE_SIZE // 4)
    places: dict[str, list[int]] = {}
    for sheet, piece in _unpacked(source):
        places.setdefault(sheet, []).append(store.tell())
        pickle.dump(piece, store)
        source.check_document(store.tell())
    if not places:
        raise InputError(f"{source.name} is empty.")
    return [
        _table(source.name + (f" [{name}]" if len(places) > 1 else ""), store, at, wanted)
        for name, at in places.items()
    ]


def _unpacked(source: Source) -> Iterator[tuple[str, bytes]]:
    """Each pickled piece, with the name of its sheet."""
    content = io.BytesIO()
    with source.open() as stream:
        while block := stream.read(PIECE_SIZE):
            content.write(block)
            source.check_document(content.tell())
    size = content.tell()
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(content) as archive:
        size = sum(member.file_size for member in archive.infolist())
    source.check_document(size)
    # A sheet takes 32 bytes for each cell up to its last, so one stray cell can ask for gigabytes.
    memory = int(min(400e6 + 60 * size, 250e6 + 3 * min(source.limits.size, LARGEST_DOCUMENT)))
    command = [sys.executable, "-P", "-m", f"{__package__}.sheets", str(memory), str(30 + size // 1_000_000)]
    with tempfile.TemporaryFile() as output:
        run = subprocess.run(command, input=content.getvalue(), stdout=output, stderr=subprocess.PIPE, check=False)
        problem = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if run.returncode < 0 or "MemoryError" in problem or "limit exceeded" in problem:
            raise LimitError(
                f"{source.name} is past the limit for opening a workbook ({memory / 1e9:.1f} GB of memory)."
                " Delete any stray cells far from its table, or save it as CSV."
            )
        if run.returncode:
            raise InputError(
                f"{source.name} is cut off, is locked or is not a workbook ({problem}). Save it again as .xlsx or .csv."
            )
        end = output.seek(0, io.SEEK_END)
        output.seek(0)
        while output.tell() < end:
            yield pickle.load(output)


def _table(name: str, store: IO[bytes], places: list[int], wanted: Collection[str]) -> Table:
    def stored(place: int) -> bytes:
        store.seek(place)
        piece: bytes = pickle.load(store)
        return piece

    head = pickle.loads(stored(places[0]))()[:HEADER_ROWS]
    position, _ = find_header([list(map(cells.shown, row)) for row in head], wanted)
    header, done = head[position], 0

    def pieces() -> Iterator[Piece]:
        nonlocal done
        for done, place in enumerate(places, 1):
            yield partial(_rows, stored(place), header, position if done == 1 else 0)

    title = "\n".join(" ".join(map(cells.shown, row)) for row in head[:position])
    return Table(name, [cells.shown(cell).strip() for cell in header], pieces, lambda: done / len(places), title=title)


def _rows(piece: bytes, header: Row, skipped: int) -> list[Row]:
    return [row for row in pickle.loads(piece)()[skipped:] if row != header]
