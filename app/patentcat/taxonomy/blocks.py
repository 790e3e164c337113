"""Prototype trees packed for the SIMD kernel: sorted by shape, and padded in blocks to one common shape."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patentcat.kernels.arrays import Ints, Ragged, starts_of
from patentcat.taxonomy.trees import postorder
from patentcat.taxonomy.zhang_shasha import LANES

GHOST = -1
Place = tuple[int, ...]
"""A node's place in its tree: which child to take at each step down, counted from the last as 0, -1, ..."""


class Blocks(NamedTuple):
    known_keys: Ints
    """Every key in the prototypes, sorted."""
    labels: Ints
    """[node, lane]: an index into `known_keys`, or GHOST. A block's nodes are in postorder."""
    node_starts: Ints
    columns: Ints
    """Per table column: its node, the column before that node's subtree (0: none), and if it opens a keyroot."""
    column_starts: Ints
    owners: Ints
    """[block, lane]: which prototype is there, or -1."""


def pack(paths: Ragged) -> Blocks:
    known_keys = np.union1d(paths.values, [0])
    trees = []
    for start, end in pairwise(paths.starts):
        keys, leftmost = postorder(paths.values[start:end])
        trees.append((_places(leftmost.tolist()), np.searchsorted(known_keys, keys)))
    order = sorted(range(len(trees)), key=lambda tree: _shape_rank(trees[tree][0]))
    # The one block that is not full takes the largest trees, whose shapes differ most.
    owners = np.array(order + [-1] * (-len(order) % LANES), np.int64).reshape(-1, LANES)
    labels, columns = [], []
    for block in owners:
        members = [trees[owner] for owner in block if owner >= 0]
        shape = sorted({place for places, _ in members for place in places}, key=lambda place: (*place, 1))
        position = {place: node for node, place in enumerate(shape)}
        labels.append(np.full((len(shape), LANES), GHOST, np.int32))
        for lane, (places, own_labels) in enumerate(members):
            labels[-1][[position[place] for place in places], lane] = own_labels
        columns.append(_columns(shape))
    return Blocks(
        known_keys,
        np.concatenate([np.empty((0, LANES), np.int32), *labels]),
        starts_of([len(block) for block in labels]),
        np.array([column for block in columns for column in block], np.int32).reshape(-1, 3),
        starts_of([len(block) for block in columns]),
        owners,
    )


def _places(leftmost: list[int]) -> list[Place]:
    places: list[Place] = [()] * len(leftmost)
    for node in reversed(range(len(leftmost))):
        child, rank = node - 1, 0
        while child >= leftmost[node]:
            places[child] = (*places[node], rank)
            child, rank = leftmost[child] - 1, rank - 1
    return places


def _shape_rank(places: list[Place]) -> list[int]:
    """Nodes at each depth from the top: trees that fork alike near the root need the fewest ghosts."""
    return np.bincount([len(place) for place in places]).tolist()  # type: ignore[no-any-return]


def _columns(shape: list[Place]) -> list[tuple[int, int, int]]:
    first_below: dict[Place, int] = {}
    leftmost = []
    for node, place in enumerate(shape):
        leftmost.append(first_below.get(place, node))
        first_below.setdefault(place[:-1], leftmost[-1])
    columns: list[tuple[int, int, int]] = []
    for keyroot in sorted({leaf: node for node, leaf in enumerate(leftmost)}.values()):
        leaf, offset = leftmost[keyroot], len(columns)
        for node in range(leaf, keyroot + 1):
            columns.append((node, 0 if leftmost[node] == leaf else offset + leftmost[node] - leaf, node == leaf))
    return columns
