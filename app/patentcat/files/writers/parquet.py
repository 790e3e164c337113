"""Parquet. Columns that came from Parquet keep their types, and others are text."""

from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from patentcat.files.writers import Block, Column, arrow

_ROW_GROUP = 16_000_000


def encode(columns: Sequence[Column], block: Block) -> pa.RecordBatch:
    arrays = [_array(column, values) for column, values in zip(columns, block, strict=True)]
    return pa.record_batch(arrays, schema=_schema(columns))


def write(stream: IO[bytes], columns: Sequence[Column], encoded: Iterable[pa.RecordBatch]) -> list[str]:
    # Dictionaries and statistics of running text take half the time, and save nothing.
    with pq.ParquetWriter(stream, _schema(columns), use_dictionary=False, write_statistics=False) as writer:
        group, size = [], 0
        for batch in encoded:
            group.append(batch)
            size += batch.get_total_buffer_size()
            if size > _ROW_GROUP:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))
    return []


def _schema(columns: Sequence[Column]) -> pa.Schema:
    # Parquet's readers cannot tell two columns of one name apart.
    kinds: dict[str, Any] = {}
    for column in columns:
        spellings = chain([column.name], (f"{column.name} ({number})" for number in count(2)))
        name = next(name for name in spellings if name not in kinds)
        kinds[name] = pa.float64() if column.is_probability else column.arrow_type or pa.string()
    return pa.schema(kinds)


def _array(column: Column, values: Sequence[Any]) -> Any:
    if column.is_probability:
        return arrow.probabilities(values)
    return arrow.texts(values) if column.arrow_type is None else pa.array(values, column.arrow_type)
