"""Feature matrices: dense arrays, or sparse rows that cost far less to make than SciPy's for one patent."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.jit import kernel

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
    return Rows(matrix.astype(np.float32, "C").ravel(), *_dense_places(height, width), width)


@kernel
def _dense_places(height: int, width: int) -> tuple[Ints, Ints]:
    columns = np.empty((height, width), np.uint32)
    for row in range(height):
        for column in range(width):
            columns[row, column] = column
    return columns.ravel(), np.arange(height + 1) * width


@kernel
def square(vector: Floats) -> np.float32:
    """The squared length, as four sums that need not wait for each other."""
    a = b = c = d = np.float32(0)
    whole = len(vector) & -4
    for at in range(0, whole, 4):
        a, b = a + vector[at] * vector[at], b + vector[at + 1] * vector[at + 1]
        c, d = c + vector[at + 2] * vector[at + 2], d + vector[at + 3] * vector[at + 3]
    for at in range(whole, len(vector)):
        a += vector[at] * vector[at]
    return (a + b) + (c + d)


def as_scipy(matrix: Matrix) -> "csr_array[np.float32] | Floats":
    """The matrix as SciPy and scikit-learn take it. A dense one stays dense."""
    if not isinstance(matrix, Rows):
        return matrix
    from scipy.sparse import csr_array

    # Copied, since SciPy sorts a row's columns in place.
    parts = (matrix.values.copy(), matrix.columns.astype(np.int32), matrix.starts.astype(np.int32))
    return csr_array(parts, shape=(len(matrix.starts) - 1, matrix.width))


def take(matrix: Matrix, rows: Ints) -> Matrix:
    if not isinstance(matrix, Rows):
        return matrix[rows]
    return Rows(*_take(*matrix[:3], rows.astype(np.int64)), matrix.width)


@kernel
def _take(values: Floats, columns: Ints, starts: Ints, rows: Ints) -> tuple[Floats, Ints, Ints]:
    places = np.zeros(len(rows) + 1, np.int64)
    for at, row in enumerate(rows):
        places[at + 1] = places[at] + starts[row + 1] - starts[row]
    taken, taken_columns = np.empty(places[-1], values.dtype), np.empty(places[-1], columns.dtype)
    for at, row in enumerate(rows):
        for step in range(places[at + 1] - places[at]):
            to, source = np.uint64(places[at] + step), np.uint64(starts[row] + step)
            taken[to], taken_columns[to] = values[source], columns[source]
    return taken, taken_columns, places


def side_by_side(matrices: Sequence[Matrix], scales: Sequence[float]) -> Matrix:
    """Each matrix times its scale, joined so that a row holds a patent's features from all of them."""
    if len(matrices) == 1 and scales[0] == 1:
        return matrices[0]
    dense = [matrix for matrix in matrices if not isinstance(matrix, Rows)]
    if len(dense) == len(matrices):
        return np.hstack([matrix * scale for matrix, scale in zip(dense, scales, strict=True)])
    values, columns, starts, widths = zip(*map(as_rows, matrices), strict=True)
    return Rows(*_side_by_side(values, columns, starts, widths, np.array(scales, np.float32)), sum(widths))


@kernel
def _side_by_side(
    values: tuple[Floats, ...],
    columns: tuple[Ints, ...],
    starts: tuple[Ints, ...],
    widths: tuple[int, ...],
    scales: Floats,
) -> tuple[Floats, Ints, Ints]:
    all_starts = np.zeros(len(starts[0]), np.int64)
    for block_starts in starts:
        all_starts += block_starts
    all_values, all_columns = np.empty(all_starts[-1], np.float32), np.empty(all_starts[-1], np.uint32)
    filled, shift = all_starts[:-1].copy(), 0
    for part, scale in enumerate(scales):
        block, block_columns, block_starts = values[part], columns[part], starts[part]
        for row in range(len(filled)):
            first, into = np.uint64(block_starts[row]), np.uint64(filled[row])
            for at in range(np.uint64(block_starts[row + 1]) - first):
                all_values[into + at] = block[first + at] * scale
                all_columns[into + at] = block_columns[first + at] + shift
            filled[row] += block_starts[row + 1] - block_starts[row]
        shift += widths[part]
    return all_values, all_columns, all_starts
