"""Zhang-Shasha tree edit distance from one tree to a block of prototypes at once, one in each SIMD lane.

The table holds *gains*, not distances. Mapping node a to node b saves `delete(a) + insert(b) - relabel(a, b)`
over deleting one tree and inserting the other, and the distance is that total less the best mapping's gain.
So borders are zero, a cell costs one addition and two maxima, and small trees fit lanes of one byte.

The prototypes of a block are padded to one shape with ghost nodes that gain nothing, so they share all control
flow. The forest tables of the block's keyroots lie side by side as the *columns* of one table. The query's
keyroots advance together, a node at a time, so only a few rows are alive, however large the trees are.
"""

import numpy as np

from patentcat.kernels.arrays import Array, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.simd import add, aligned_zeros, loader, maximum, store, where_equal
from patentcat.taxonomy.trees import LEVEL_BITS, postorder

LANES = 32
_load = loader(LANES, stride=LANES)


@kernel
def _plan(leftmost: Ints) -> tuple[Ints, int]:
    """The order of table rows for one query, and how many rows are alive at once.

    A step is (node, row above, row before the node's subtree, row to write). Row 0 is all zeros. A node's first
    step is in the table of its own keyroot, marked by -1; the others are in the tables of enclosing keyroots.
    """
    size = len(leftmost)
    top = np.empty(size, np.int64)  # For each leaf, the highest node of which it is the leftmost leaf.
    for node in range(size):
        top[leftmost[node]] = node
    depth = deepest = count = 0
    for node in range(size):
        depth += leftmost[node] == node
        deepest, count = max(deepest, depth), count + depth
        depth -= top[leftmost[node]] == node
    # rows[p, q]: the newest row of the p-th open keyroot's table, from when q + 1 keyroots were open.
    rows = np.empty((deepest, deepest), np.int64)
    alive = 1
    for outer in range(deepest):
        for inner in range(outer, deepest):
            rows[outer, inner] = alive
            alive += 1
    steps = np.empty((count, 4), np.int64)
    inner, count = -1, 0
    for node in range(size):
        leaf = leftmost[node] == node
        inner += leaf
        for outer in range(inner, -1, -1):
            before = -1 if outer == inner else rows[outer, inner - 1]
            steps[count, 0], steps[count, 2], steps[count, 3] = node, before, rows[outer, inner]
            steps[count, 1] = max(before, 0) if leaf else rows[outer, inner]
            count += 1
        if top[leftmost[node]] == node:
            for outer in range(inner):
                rows[outer, inner - 1], rows[outer, inner] = rows[outer, inner], rows[outer, inner - 1]
            inner -= 1
    return steps, alive


@kernel
def best_gains(
    paths: Ints,
    starts: Ints,
    sizes: Ints,
    fewest: float,
    most: float,
    known_keys: Ints,
    labels: Ints,
    node_starts: Ints,
    columns: Ints,
    column_starts: Ints,
    owners: Ints,
    equal_gain: Array,
    unequal_gain: Array,
    out: Floats,
) -> int:
    """Write the gain of the best mapping to each prototype into `out`, and count the rows written.

    They are those of the trees that have over `fewest` nodes, and no more than `most`.
    The blocks are laid out as `blocks.Blocks` describes. `equal_gain[level]` and `unequal_gain[level, node]`
    are the lanes of gains for mapping a query's node of that level. Their type must hold any total.
    """
    width, nodes = 0, len(labels)
    for block in range(len(owners)):
        width = max(width, column_starts[block + 1] - column_starts[block] + 1)
    subtrees = aligned_zeros(width * LANES, equal_gain)  # The query's current subtree against each of the block's.
    table, zero = aligned_zeros(width * LANES, equal_gain), _load(subtrees, 0)
    queries = np.flatnonzero((sizes > fewest) & (sizes <= most))
    for query in queries:
        keys, leftmost = postorder(paths[starts[query] : starts[query + 1]])
        steps, alive = _plan(leftmost)
        if len(table) < alive * width * LANES:
            table = aligned_zeros(alive * width * LANES, equal_gain)
        own_labels = np.empty((len(keys), LANES), np.int32)
        for node in range(len(keys)):
            found = min(int(np.searchsorted(known_keys, keys[node])), len(known_keys) - 1)
            own_labels[node] = found if known_keys[found] == keys[node] else -2
        for block in range(len(owners)):
            first, spec = node_starts[block], columns[column_starts[block] : column_starts[block + 1]]
            for step in range(len(steps)):
                node = steps[step, 0]
                above, before, row = (
                    steps[step, 1] * width + 1,
                    steps[step, 2] * width,
                    steps[step, 3] * width + 1,
                )
                left = diagonal = zero
                if before < 0:
                    level = keys[node] & LEVEL_BITS
                    label, equal = _load(own_labels, node), _load(equal_gain, level)
                    for column in range(len(spec)):
                        other, back, opens = spec[column, 0], spec[column, 1], spec[column, 2]
                        if opens:
                            left = diagonal = zero
                        up = _load(table, above + column)
                        if back == 0:  # Both are whole subtrees: their roots may be mapped to each other.
                            unequal = _load(unequal_gain, level * nodes + first + other)
                            gain = where_equal(label, _load(labels, first + other), equal, unequal)
                            left = maximum(left, maximum(up, add(diagonal, gain)))
                            store(subtrees, other, left)
                        else:
                            left = maximum(left, maximum(up, _load(subtrees, other)))
                        store(table, row + column, left)
                        diagonal = up
                else:
                    for column in range(len(spec)):
                        other, back, opens = spec[column, 0], spec[column, 1], spec[column, 2]
                        best = add(_load(table, before + back), _load(subtrees, other))
                        best = maximum(best, _load(table, above + column))
                        left = best if opens else maximum(left, best)
                        store(table, row + column, left)
            root = (node_starts[block + 1] - first - 1) * LANES
            for lane in range(LANES):
                if owners[block, lane] >= 0:
                    out[query, owners[block, lane]] = subtrees[root + lane]
    return len(queries)
