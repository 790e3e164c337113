"""Feature matrices: dense arrays, or sparse rows that cost far less to make than SciPy's for one patent."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from patentcat.arrays import Floats, Ints
from patentcat.jit import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Rows(NamedTuple):
    """Compressed sparse rows."""

    values: Floats
    columns: Ints
    starts: Ints
    width: int


Matrix: TypeAlias = Rows | Floats


def as_rows(matrix: Matrix) -> Rows:
    if isinstance(matrix, Rows):
        return matrix
    height, width = matrix.shape
    columns = np.tile(np.arange(width, dtype=np.uint32), height)
    return Rows(matrix.ravel(), columns, np.arange(height + 1) * width, width)


def as_scipy(matrix: Matrix) -> "csr_array[np.float32] | Floats":
    """The matrix as SciPy and scikit-learn take it. A dense one stays dense."""
    if not isinstance(matrix, Rows):
        return matrix
    from scipy.sparse import csr_array

    # Copied, since SciPy sorts a row's columns in place.
    parts = (matrix.values.copy(), matrix.columns.astype(np.int32), matrix.starts.astype(np.int32))
    return csr_array(parts, shape=(len(matrix.starts) - 1, matrix.width))


def repeat_row(matrix: Matrix, times: int) -> Matrix:
    """Of a matrix of one row."""
    if not isinstance(matrix, Rows):
        return matrix.repeat(times, axis=0)
    starts = np.arange(times + 1) * len(matrix.values)
    return Rows(np.tile(matrix.values, times), np.tile(matrix.columns, times), starts, matrix.width)


def side_by_side(matrices: Sequence[Matrix], scales: Sequence[float]) -> Matrix:
    """Each matrix times its scale, joined so that a row holds a patent's features from all of them."""
    if len(matrices) == 1 and scales[0] == 1:
        return matrices[0]
    dense = [matrix for matrix in matrices if not isinstance(matrix, Rows)]
    if len(dense) == len(matrices):
        return np.hstack([matrix * scale for matrix, scale in zip(dense, scales, strict=True)])
    parts = [as_rows(matrix) for matrix in matrices]
    starts = sum((part.starts for part in parts[1:]), parts[0].starts)
    values, columns = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.uint32)
    filled, width = starts[:-1].copy(), 0
    for part, scale in zip(parts, scales, strict=True):
        _append(part.values, part.columns, part.starts, scale, width, values, columns, filled)
        width += part.width
    return Rows(values, columns, starts, width)


@kernel
def _append(
    values: Floats,
    columns: Ints,
    starts: Ints,
    scale: float,
    shift: int,
    to: Floats,
    to_columns: Ints,
    filled: Ints,
) -> None:
    for row in range(len(filled)):
        own, own_columns = values[starts[row] : starts[row + 1]], columns[starts[row] : starts[row + 1]]
        into, into_columns = to[filled[row] :], to_columns[filled[row] :]
        for at in range(len(own)):
            into[at] = own[at] * np.float32(scale)
            into_columns[at] = own_columns[at] + shift
        filled[row] += len(own)
