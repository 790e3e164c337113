"""Code trees: a patent's codes under one root, as arrays.

A node's label is its symbol packed into an integer *key*. Keys sort as siblings do: main groups as numbers,
subgroups as digit strings. Bundles store keys, so the packing is part of the bundle format.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from patentcat.kernels.arrays import Ints, Ragged
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.taxonomy.scheme import Scheme

ROOT, SECTION, CLASS, SUBCLASS, MAIN_GROUP, SUBGROUP = LEVELS = range(6)
LEVEL_BITS = 7
"""The mask of a key's level."""
_MAIN_DIGITS = 0x110000
"""A subgroup's digits are stored plus one, four bits each: these are those of `/00`."""
_DEEPEST = 24


class CodeTrees:
    """Writes lists of codes as trees, under one scheme. The symbols must be in normal form."""

    def __init__(self, scheme: Scheme) -> None:
        @lru_cache(maxsize=1 << 16)
        def titles(symbol: str) -> list[str]:
            line = scheme.lineage(symbol)
            return [scheme.title(node) for node in line[MAIN_GROUP - 1 :] or line[-1:]]

        self.scheme, self._titles = scheme, titles

    def titles(self, codes: Iterable[str]) -> str:
        """The titles of the codes and of the groups above them, each once."""
        return "\n".join(dict.fromkeys(chain.from_iterable(map(self._titles, sorted(codes)))))

    def paths(self, code_lists: Iterable[Iterable[str]]) -> Ragged:
        """For each list, its codes' paths in order, end to end. Each path starts with the root's key, 0."""
        (keys, starts), (children, parents, parent_places) = _symbol_keys(_spelled(code_lists)), self._parents
        return Ragged(*_paths(keys, starts, children.places(keys), parents, parent_places))

    @cached_property
    def _parents(self) -> tuple[Lookup, Ints, Ints]:
        """The symbols that the scheme gives a parent, those parents' keys, and their places among the former."""
        pairs = self.scheme.parents
        keys, parents = _symbol_keys(_spelled([pairs, pairs.values()]))[0].reshape(2, -1)
        children = Lookup(keys)
        return children, parents, children.places(parents)


def _spelled(code_lists: Iterable[Iterable[str]]) -> Ints:
    """Bytes for the kernels: a line for each list, with spaces between its symbols."""
    return np.frombuffer("\n".join([*map(" ".join, code_lists), ""]).encode(), np.uint8)


@kernel
def _symbol_keys(text: Ints) -> tuple[Ints, Ints]:
    keys, starts = np.empty(len(text), np.int64), np.empty(len(text) + 1, np.int64)
    starts[0] = count = rows = begin = 0
    for end in range(len(text)):
        if text[end] <= ord(" "):
            if end > begin:
                keys[count] = _symbol_key(text[begin:end])
                count += 1
            if text[end] == ord("\n"):
                rows += 1
                starts[rows] = count
            begin = end + 1
    return keys[:count], starts[: rows + 1]


@kernel
def _symbol_key(symbol: Ints) -> np.int64:
    """A byte for each part of the subclass, then group, subgroup and level."""
    key = np.int64(symbol[0]) << 56
    if len(symbol) < 3:
        return key | SECTION
    key |= (np.int64(symbol[1] & 15) * 10 + np.int64(symbol[2] & 15)) << 49
    if len(symbol) == 3:
        return key | CLASS
    key |= np.int64(symbol[3]) << 42
    group, digits, at = np.int64(0), np.int64(0), 4
    while at < len(symbol) and symbol[at] != ord("/"):
        group, at = group * 10 + np.int64(symbol[at] & 15), at + 1
    if at == len(symbol):
        return key | SUBCLASS
    for place, digit in enumerate(symbol[at + 1 : at + 7]):
        digits |= (np.int64(digit & 15) + 1) << 20 - 4 * place
    return key | group << 27 | digits << 3 | (MAIN_GROUP if digits == _MAIN_DIGITS else SUBGROUP)


@kernel
def _implied_parent(key: int) -> int:
    level = key & LEVEL_BITS
    if level == SUBGROUP:
        return key >> 27 << 27 | _MAIN_DIGITS << 3 | MAIN_GROUP
    shift = 70 - 7 * level
    return key >> shift << shift | level - 1 if level > SECTION else 0


@kernel
def _paths(keys: Ints, starts: Ints, places: Ints, parents: Ints, parent_places: Ints) -> tuple[Ints, Ints]:
    """`places` are those of the keys in the scheme's table of `parents`, or -1."""
    lines, depths = np.empty((len(keys), _DEEPEST + 1), np.int64), np.empty(len(keys), np.int64)
    for code, key in enumerate(keys):  # Each line is written from its code up, and then turned round.
        depth, place = 0, places[code]
        while key and depth < _DEEPEST:
            lines[code, depth], depth = key, depth + 1
            if place >= 0 and key & LEVEL_BITS == SUBGROUP:
                key, place = parents[place], parent_places[place]
            else:
                key = _implied_parent(key)
        for at in range(depth // 2):
            lines[code, at], lines[code, depth - 1 - at] = lines[code, depth - 1 - at], lines[code, at]
        lines[code, depth], depths[code] = 0, depth
    paths, path_starts = np.empty(depths.sum() + len(keys), np.int64), np.zeros(len(starts), np.int64)
    order, count = np.empty(len(keys), np.int64), 0
    for row in range(len(starts) - 1):
        for code in range(starts[row], starts[row + 1]):
            place = code
            while place > starts[row]:
                other, at = order[place - 1], 0
                while lines[code, at] and lines[code, at] == lines[other, at]:
                    at += 1
                if lines[code, at] >= lines[other, at]:
                    break
                order[place], place = other, place - 1
            order[place] = code
        for code in order[starts[row] : starts[row + 1]]:
            paths[count] = 0
            for at in range(depths[code]):
                paths[count + 1 + at] = lines[code, at]
            count += depths[code] + 1
        path_starts[row + 1] = count
    return paths, path_starts


@kernel
def postorder(paths: Ints) -> tuple[Ints, Ints]:
    """One tree's nodes in postorder, from its sorted paths: their keys, and each one's leftmost leaf."""
    room = len(paths) + 1
    keys, leftmost = np.empty(room, np.int64), np.empty(room, np.int64)
    open_keys, open_leftmost = np.zeros(room, np.int64), np.zeros(room, np.int64)
    count, height, depth = 0, 1, 0
    for at in range(len(paths) + 1):
        key = paths[at] if at < len(paths) else -1
        depth = 0 if key <= 0 else depth + 1
        if depth < height and open_keys[depth] == key:
            continue
        while height > depth:
            height -= 1
            keys[count], leftmost[count] = open_keys[height], open_leftmost[height]
            count += 1
        open_keys[depth], open_leftmost[depth] = key, count
        height += 1
    return keys[:count], leftmost[:count]


@kernel
def distinct_nodes(paths: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """The keys of each tree's nodes, from its sorted paths. A tree without codes is its root."""
    keys, key_starts, count = np.zeros(len(paths) + len(starts), np.int64), np.zeros(len(starts), np.int64), 0
    last, depth = np.zeros(_DEEPEST + 1, np.int64), 0
    for row in range(len(starts) - 1):
        last[:], keys[count], count = 0, 0, count + 1
        for at in range(starts[row], starts[row + 1]):
            key = keys[count] = paths[at]
            depth = (depth + 1) * (key != 0)
            count += last[depth] != key
            last[depth] = key
        key_starts[row + 1] = count
    return keys[:count], key_starts


@kernel
def ancestors(paths: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """The nodes on each path but the root, and each subgroup's first one and two digits.

    Subgroups that start alike are usually neighbours in the scheme, so those digits stand in for its hierarchy.
    """
    keys, key_starts, count = np.empty(3 * len(paths), np.int64), np.zeros(len(starts), np.int64), 0
    for row in range(len(starts) - 1):
        for key in paths[starts[row] : starts[row + 1]]:
            keys[count] = key
            count += key != 0
            if key & LEVEL_BITS == SUBGROUP:
                keys[count], keys[count + 1] = key >> 23 << 23 | LEVEL_BITS, key >> 19 << 19 | LEVEL_BITS
                count += 2
        key_starts[row + 1] = count
    return keys[:count], key_starts
