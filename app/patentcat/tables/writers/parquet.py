"""Parquet. Columns that came from Parquet keep their types, and others are text."""

from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from patentcat.tables.writers import Block, Column, arrow


def write(stream: IO[bytes], columns: Sequence[Column], blocks: Iterable[Block]) -> list[str]:
    # Parquet's readers cannot tell two columns of one name apart.
    kinds: dict[str, Any] = {}
    for column in columns:
        spellings = chain([column.name], (f"{column.name} ({number})" for number in count(2)))
        name = next(name for name in spellings if name not in kinds)
        kinds[name] = pa.float64() if column.is_probability else column.arrow_type or pa.string()
    schema = pa.schema(kinds)
    with pq.ParquetWriter(stream, schema) as writer:
        for block in blocks:
            arrays = [_array(column, values) for column, values in zip(columns, block, strict=True)]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
    return []


def _array(column: Column, values: Sequence[Any]) -> Any:
    if column.is_probability:
        return arrow.probabilities(values)
    return arrow.texts(values) if column.arrow_type is None else pa.array(values, column.arrow_type)
