"""CSV that a spreadsheet opens as it was meant: UTF-8 with its mark, and no cell run as a formula."""

import codecs
from collections.abc import Iterable, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from patentcat.files.writers import Block, Column, arrow

_FORMULA = r"^(?:[\t\r]|\s*[=+@-])"
_HARMLESS = r"^(?:-+|[+-][0-9.,]+(?:[eE][+-]?[0-9]+)?)$"


def encode(columns: Sequence[Column], block: Block) -> Any:
    arrays = [
        arrow.probabilities(values) if column.is_probability else _guarded(arrow.texts(values))
        for column, values in zip(columns, block, strict=True)
    ]
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.record_batch(arrays, [""] * len(arrays)), sink, csv.WriteOptions(include_header=False))
    return sink.getvalue()


def write(stream: IO[bytes], columns: Sequence[Column], encoded: Iterable[Any]) -> list[str]:
    stream.write(codecs.BOM_UTF8)
    stream.write(encode([Column("")] * len(columns), [[column.name] for column in columns]))
    stream.writelines(encoded)
    return []


def _guarded(texts: Any) -> Any:
    """Put an apostrophe before each cell that a spreadsheet would run. The reader takes it off again."""
    risky = pc.match_substring_regex(texts, _FORMULA)
    if not risky.true_count:
        return texts
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _HARMLESS))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
