"""Cells as Arrow arrays, from which CSV and Parquet are written."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from patentcat.files.tables import cells


def texts(values: Sequence[Any]) -> "pa.Array[Any]":
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowTypeError, pa.ArrowInvalid):
        return pa.array(list(map(cells.shown, values)), pa.string())


def probabilities(values: Sequence[Any]) -> "pa.Array[Any]":
    return pa.array(values, pa.float64(), from_pandas=True)
