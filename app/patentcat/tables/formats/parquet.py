"""Parquet."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from patentcat.errors import InputError
from patentcat.tables.table import Row, Source, Table


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    with _opened(source) as file:
        schema, total = file.schema_arrow, file.metadata.num_rows
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        done = 0
        with _opened(source) as file:
            for batch in file.iter_batches(batch_size=1024):
                done += batch.num_rows
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    return [Table(source.name, schema.names, rows, lambda: done / max(total, 1), schema.types)]


@contextmanager
def _opened(source: Source) -> Iterator[pq.ParquetFile]:
    with source.open() as stream:
        try:
            yield pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{source.name} is cut off or is not Parquet ({str(error).strip()}).") from None
