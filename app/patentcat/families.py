"""Which patents are one family."""

from collections.abc import Sequence

import numpy as np

from patentcat.kernels.arrays import Ints
from patentcat.patent import Patent


def families(patents: Sequence[Patent], *, by_text: bool = True) -> Ints:
    """A number for each patent's family, from 0 in order of first appearance.

    Patents are one family if they share a family id or a number, also through others. With `by_text` the same text
    is enough, which suits keeping near copies apart; a count of families should rest on what the export says.
    """
    return connected([patent.fingerprints(text=by_text) for patent in patents])


def connected(fingerprints: Sequence[Sequence[int]]) -> Ints:
    """As `families`, from each patent's `Patent.fingerprints`."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[int, int] = {}
    pairs = [(row, first.setdefault(mark, row)) for row, marks in enumerate(fingerprints) for mark in marks]
    links, size = np.array(pairs, np.int64).reshape(-1, 2), len(fingerprints)
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(size, size))
    return connected_components(graph, directed=False)[1]
