"""Dissimilarity space embedding: a list of codes becomes its tree edit distances to fixed prototypes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Array, Floats, Ints, Ragged, starts_of
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.taxonomy.blocks import GHOST, pack
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.symbols import parse_codes, settle_codes
from patentcat.taxonomy.trees import LEVEL_BITS, LEVELS, CodeTrees, distinct_nodes
from patentcat.taxonomy.zhang_shasha import LANES, best_gains


@dataclass(frozen=True)
class Costs:
    """The costs of turning a tree into a prototype. Whole numbers are fastest."""

    insert: float = 1
    delete: float = 1
    relabel: float = 1
    levels: tuple[float, ...] = (1, 1, 1, 1, 1, 1)
    """Factors for root, section, class, subclass, main group and subgroup. A relabel takes the larger one."""

    def __post_init__(self) -> None:
        values = (self.insert, self.delete, self.relabel, *self.levels)
        if len(self.levels) != len(LEVELS) or not all(0 <= value < np.inf for value in values):
            raise InputError(f"Edit costs must be 0 or more, with {len(LEVELS)} levels from root to subgroup.")


class EditDistances:
    """Exact tree edit distances to fixed trees, which are given and asked for as `CodeTrees.paths` of one scheme."""

    def __init__(self, paths: Ragged, costs: Costs) -> None:
        self._costs, self._factors = costs, np.array(costs.levels, np.float64)
        nodes = Ragged(*distinct_nodes(*paths))
        self.sizes = _sizes(*nodes, self._factors)
        self._gains = (
            _Mappings(paths, nodes, costs)
            if costs.relabel < costs.delete + costs.insert
            else _SharedNodes(nodes, costs)
        )

    def warm_up(self) -> None:
        self._gains.warm_up()

    def __call__(self, paths: Ragged) -> Floats:
        return self.with_sizes(paths)[0]

    def with_sizes(self, paths: Ragged) -> tuple[Floats, Floats]:
        """The distances, and each tree's size: its nodes, weighted by level."""
        nodes = Ragged(*distinct_nodes(*paths))
        sizes, out = _sizes(*nodes, self._factors), np.zeros((len(nodes.starts) - 1, len(self.sizes)))
        self._gains.write(paths, nodes, out)
        _gains_to_distances(out, float(self._costs.delete), sizes, float(self._costs.insert), self.sizes)
        return out, sizes


class _SharedNodes:
    """The gains where relabelling saves nothing.

    All trees are cut from one ordered hierarchy, so the best mapping then pairs just the nodes that two trees share.
    """

    def __init__(self, nodes: Ragged, costs: Costs) -> None:
        keys, counts = np.unique(nodes.values, return_counts=True)
        trees = np.repeat(np.arange(len(nodes.starts) - 1, dtype=np.uint32), np.diff(nodes.starts))
        self._lookup, self._holders = Lookup(keys), Ragged(trees[nodes.values.argsort()], starts_of(counts.tolist()))
        self._gains = (costs.delete + costs.insert) * np.array(costs.levels, np.float64)[keys & LEVEL_BITS]

    def warm_up(self) -> None:
        """Any tree compiles all that this needs."""

    def write(self, paths: Ragged, nodes: Ragged, out: Floats) -> None:
        _add_shared(self._lookup.places(nodes.values), nodes.starts, *self._holders, self._gains, out)


class _Mappings:
    """The gains under any costs, by Zhang and Shasha's algorithm."""

    def __init__(self, paths: Ragged, nodes: Ragged, costs: Costs) -> None:
        self._blocks = blocks = pack(paths)
        factors = np.array(costs.levels, np.float64)
        this, other = factors[:, None, None], factors[blocks.known_keys & LEVEL_BITS][blocks.labels]
        equal = np.repeat((costs.delete + costs.insert) * this[:, 0], LANES, axis=1)
        unequal = costs.delete * this + costs.insert * other - costs.relabel * np.maximum(this, other)
        unequal = np.where(blocks.labels == GHOST, 0, unequal.clip(0))
        whole = (equal % 1 == 0).all() and (unequal % 1 == 0).all()
        gain = max(equal.max(), unequal.max(initial=0), 1)
        largest = np.diff(nodes.starts).max(initial=0)
        # Each width of lane, with the most nodes that it can take. No mapping has more pairs than the smaller tree.
        self._lanes: list[tuple[float, Array, Array]] = []
        for kind, ceiling in ([(np.uint8, 0xFF), (np.uint16, 0xFFFF)] if whole else []) + [(np.float64, np.inf)]:
            if gain <= ceiling:
                most = np.inf if largest * gain <= ceiling else float(ceiling // gain)
                self._lanes.append((most, equal.astype(kind), unequal.astype(kind)))
                if most == np.inf:
                    break

    def warm_up(self) -> None:
        """Compile the kernel for each width of lane that these trees can call for."""
        nothing = np.zeros(0, np.int64)
        for _, equal, unequal in self._lanes:
            best_gains(nothing, nothing, nothing, 0.0, 0.0, *self._blocks, equal, unequal, np.empty((0, 0)))

    def write(self, paths: Ragged, nodes: Ragged, out: Floats) -> None:
        counts, left, fewest = np.diff(nodes.starts), len(out), 0.0
        for most, equal, unequal in self._lanes:
            if left:
                left -= best_gains(*paths, counts, fewest, most, *self._blocks, equal, unequal, out)
            fewest = most


class Prototypes:
    """Exact tree edit distances to fixed lists of codes. Codes may be in any spelling that patentcat reads."""

    def __init__(
        self,
        code_lists: Iterable[str | Iterable[str]],
        costs: Costs | None = None,
        scheme: Scheme = NO_SCHEME,
    ) -> None:
        self._scheme, self._trees = scheme, CodeTrees(scheme)
        self._distances = EditDistances(self._paths(code_lists), costs or Costs())

    def __len__(self) -> int:
        return len(self._distances.sizes)

    def distances(self, code_lists: Iterable[str | Iterable[str]]) -> Floats:
        """One row for each list of codes, one column for each prototype."""
        return self._distances(self._paths(code_lists))

    def _paths(self, code_lists: Iterable[str | Iterable[str]]) -> Ragged:
        settled: list[tuple[str, ...]] = []
        for codes in code_lists:
            symbols, unread = parse_codes(codes)
            symbols, doubtful = settle_codes(symbols, symbols, self._scheme)
            if problems := unread + doubtful:
                raise InputError(f"List {len(settled) + 1} of codes: {problems[0]}")
            settled.append(symbols)
        return self._trees.paths(settled)


@kernel
def _sizes(keys: Ints, starts: Ints, factors: Floats) -> Floats:
    sizes = np.zeros(len(starts) - 1)
    for tree in range(len(sizes)):
        for at in range(starts[tree], starts[tree + 1]):
            sizes[tree] += factors[keys[at] & LEVEL_BITS]
    return sizes


@kernel
def _add_shared(places: Ints, starts: Ints, holders: Ints, holder_starts: Ints, gains: Floats, out: Floats) -> None:
    for tree in range(len(out)):
        for node in range(starts[tree], starts[tree + 1]):
            place = places[node]
            if place >= 0:
                gain = gains[place]
                for at in range(holder_starts[place], holder_starts[place + 1]):
                    out[tree, holders[np.uint64(at)]] += gain


@kernel
def _gains_to_distances(gains: Floats, delete: float, sizes: Floats, insert: float, other_sizes: Floats) -> None:
    for row in range(len(sizes)):
        for column in range(len(other_sizes)):
            gains[row, column] = max(delete * sizes[row] + insert * other_sizes[column] - gains[row, column], 0.0)
