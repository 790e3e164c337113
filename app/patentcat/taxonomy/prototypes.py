"""Dissimilarity space embedding: a list of codes becomes its tree edit distances to fixed prototypes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Array, Floats, Ints, Ragged
from patentcat.kernels.jit import kernel
from patentcat.taxonomy.blocks import GHOST, pack
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.symbols import parse_codes, settle_codes
from patentcat.taxonomy.trees import LEVEL_BITS, LEVELS, CodeTrees, postorder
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
    """Exact tree edit distances to fixed trees, which are given and asked for as `CodeTrees.paths`."""

    def __init__(self, paths: Ragged, costs: Costs) -> None:
        self._costs = costs
        self._blocks = blocks = pack(paths)
        self._factors = factors = np.array(costs.levels, np.float64)
        self.sizes = self.sizes_of(paths)
        this, other = factors[:, None, None], factors[blocks.known_keys & LEVEL_BITS][blocks.labels]
        equal = np.repeat((costs.delete + costs.insert) * this[:, 0], LANES, axis=1)
        unequal = costs.delete * this + costs.insert * other - costs.relabel * np.maximum(this, other)
        unequal = np.where(blocks.labels == GHOST, 0, unequal.clip(0))
        self._relabels = bool(unequal.any())
        whole = (equal % 1 == 0).all() and (unequal % 1 == 0).all()
        gain = max(equal.max(), unequal.max(initial=0), 1)
        largest = _measure(*paths, factors)[0].max(initial=0)
        # Each width of lane, with the most nodes that it can take. No mapping has more pairs than the smaller tree.
        self._lanes: list[tuple[float, Array, Array]] = []
        for kind, ceiling in [(np.uint8, 0xFF), (np.uint16, 0xFFFF)] * bool(whole) + [(np.float64, np.inf)]:
            if gain <= ceiling:
                most = np.inf if largest * gain <= ceiling else float(ceiling // gain)
                self._lanes.append((most, equal.astype(kind), unequal.astype(kind)))
                if most == np.inf:
                    break

    @property
    def keys(self) -> Ints:
        """The keys of all the fixed trees' nodes, sorted."""
        return self._blocks.known_keys

    def sizes_of(self, paths: Ragged) -> Floats:
        """Each tree's nodes, weighted by level."""
        return _measure(*paths, self._factors)[1]

    def warm_up(self) -> None:
        """Compile the kernel for each width of lane that these trees can call for."""
        nothing = np.zeros(0, np.int64)
        for _, equal, unequal in self._lanes:
            best_gains(nothing, nothing, nothing, 0.0, 0.0, *self._blocks, equal, unequal, np.empty((0, 0)))

    def __call__(self, paths: Ragged) -> Floats:
        return self.with_sizes(paths)[0]

    def with_sizes(self, paths: Ragged) -> tuple[Floats, Floats]:
        """The distances, and `sizes_of(paths)`."""
        nodes, sizes = _measure(*paths, self._factors)
        if not self._relabels:  # Then a node that no fixed tree has gains nothing, and the tables can do without it.
            paths = Ragged(*_known_part(*paths, self.keys))
            nodes, _ = _measure(*paths, self._factors)
        out, left, fewest = np.empty((len(nodes), len(self.sizes))), len(nodes), 0.0
        for most, equal, unequal in self._lanes:
            if left:
                left -= best_gains(*paths, nodes, fewest, most, *self._blocks, equal, unequal, out)
            fewest = most
        _gains_to_distances(out, float(self._costs.delete), sizes, float(self._costs.insert), self.sizes)
        return out, sizes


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
def _measure(paths: Ints, starts: Ints, factors: Floats) -> tuple[Ints, Floats]:
    nodes, sizes = np.empty(len(starts) - 1, np.int64), np.zeros(len(starts) - 1)
    for tree in range(len(nodes)):
        keys, _ = postorder(paths[starts[tree] : starts[tree + 1]])
        nodes[tree] = len(keys)
        for key in keys:
            sizes[tree] += factors[key & LEVEL_BITS]
    return nodes, sizes


@kernel
def _known_part(paths: Ints, starts: Ints, known_keys: Ints) -> tuple[Ints, Ints]:
    """Each path, cut off at its first key that is not known."""
    kept, kept_starts, count = np.empty(len(paths), np.int64), np.zeros(len(starts), np.int64), 0
    for tree in range(len(starts) - 1):
        known = True
        for key in paths[starts[tree] : starts[tree + 1]]:
            known = key == 0 or (known and known_keys[np.searchsorted(known_keys[:-1], key)] == key)
            kept[count] = key
            count += known
        kept_starts[tree + 1] = count
    return kept[:count], kept_starts


@kernel
def _gains_to_distances(gains: Floats, delete: float, sizes: Floats, insert: float, other_sizes: Floats) -> None:
    for row in range(len(sizes)):
        for column in range(len(other_sizes)):
            gains[row, column] = max(delete * sizes[row] + insert * other_sizes[column] - gains[row, column], 0.0)
