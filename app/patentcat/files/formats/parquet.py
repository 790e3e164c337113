"""Parquet."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from patentcat.errors import DamagedFileError, InputError
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import PIECE_SIZE, Piece, Row, Table, portions

_READ_AT_ONCE = 128
_READ_AT_MOST = 256_000_000


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    with _opened(source) as file:
        schema, total = file.schema_arrow, file.metadata.num_rows
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = [group.column(position) for group in groups for position in range(group.num_columns)]
    source.check_size(sum(chunk.total_uncompressed_size + chunk.num_values for chunk in chunks))
    # A dictionary lets each row repeat a long value at no cost in the file. Then few rows are read at once.
    at_once = min(_READ_AT_ONCE, 1 + _READ_AT_MOST // max(map(_dictionary_size, chunks), default=1))
    done = 0

    def batches() -> Iterator[pa.RecordBatch]:
        nonlocal done
        done = unpacked = 0
        with _opened(source) as file:
            for batch in file.iter_batches(batch_size=at_once, use_threads=False):
                done, unpacked = done + batch.num_rows, unpacked + batch.get_total_buffer_size()
                source.check_size(unpacked)
                yield batch

    def pieces() -> Iterator[Piece]:
        # Each batch counts as at least an eighth of a piece, which bounds a piece's rows.
        for some in portions(batches(), lambda batch: max(batch.get_total_buffer_size(), PIECE_SIZE // 8)):
            yield partial(_rows, source.name, some)

    return [Table(source.name, schema.names, pieces, lambda: done / max(total, 1), schema.types)]


def _dictionary_size(chunk: Any) -> int:
    """About how many bytes a column's dictionary takes once unpacked; 1 if it has none."""
    packed = chunk.data_page_offset - chunk.dictionary_page_offset if chunk.has_dictionary_page else 0
    return int(max(1, packed * chunk.total_uncompressed_size // max(chunk.total_compressed_size, 1)))


def _rows(name: str, batches: list[pa.RecordBatch]) -> list[Row]:
    try:
        return [row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True)]
    except (ValueError, OverflowError) as error:
        raise InputError(f"{name} holds a value that cannot be read ({error}).") from None


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    with source.open() as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise DamagedFileError(f"{source.name} is cut off or is not Parquet ({str(error).strip()}).") from None
