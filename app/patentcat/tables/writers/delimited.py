"""CSV that a spreadsheet opens as it was meant: UTF-8 with its mark, and no cell run as a formula."""

import codecs
from collections.abc import Iterable, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from patentcat.tables.writers import Block, Column, arrow

_FORMULA = r"^(?:[\t\r]|\s*[=+@-])"
_HARMLESS = r"^(?:-+|[+-][0-9.,]+(?:[eE][+-]?[0-9]+)?)$"


def write(stream: IO[bytes], columns: Sequence[Column], blocks: Iterable[Block]) -> list[str]:
    header = _guarded(arrow.texts([column.name for column in columns])).to_pylist()
    kinds = [pa.float64() if column.is_probability else pa.string() for column in columns]
    schema = pa.schema(zip(header, kinds, strict=True))
    stream.write(codecs.BOM_UTF8)
    with csv.CSVWriter(stream, schema) as writer:
        for block in blocks:
            arrays = [
                arrow.probabilities(values) if column.is_probability else _guarded(arrow.texts(values))
                for column, values in zip(columns, block, strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
    return []


def _guarded(texts: Any) -> Any:
    """Put an apostrophe before each cell that a spreadsheet would run. The reader takes it off again."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not risky.true_count:
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
