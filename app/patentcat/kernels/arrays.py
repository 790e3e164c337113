"""Names for the array types that cross module boundaries."""

from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


class Ragged(NamedTuple):
    """Rows of unequal length: row `i` is `values[starts[i]:starts[i + 1]]`."""

    values: Ints
    starts: Ints


def starts_of(lengths: list[int]) -> Ints:
    """Where each row starts, and where the last one ends."""
    return np.array([0, *accumulate(lengths)], np.int64)
