"""Code trees: a patent's codes under one root, as arrays.

A node's label is its symbol packed into an integer *key*. Keys sort as siblings do: main groups as numbers,
subgroups as digit strings. Bundles store keys, so the packing is part of the bundle format.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from patentcat.arrays import Ints, Ragged, starts_of
from patentcat.jit import kernel
from patentcat.taxonomy.scheme import Scheme

ROOT, SECTION, CLASS, SUBCLASS, MAIN_GROUP, SUBGROUP = LEVELS = range(6)
LEVEL_BITS = 7
"""The mask of a key's level."""


def symbol_key(symbol: str) -> int:
    """Pack a symbol in normal form: a byte for each part of the subclass, then group, subgroup and level."""
    group, slash, subgroup = symbol[4:].partition("/")
    key = ord(symbol[0]) << 56
    if len(symbol) == 1:
        return key | SECTION
    key |= int(symbol[1:3]) << 49
    if len(symbol) == 3:
        return key | CLASS
    key |= ord(symbol[3]) << 42
    if not slash:
        return key | SUBCLASS
    digits = int("".join(f"{int(digit) + 1:x}" for digit in subgroup[:6]).ljust(6, "0"), 16)
    return key | int(group) << 27 | digits << 3 | (MAIN_GROUP if subgroup == "00" else SUBGROUP)


class CodeTrees:
    """Writes lists of codes as trees, under one scheme."""

    def __init__(self, scheme: Scheme) -> None:
        @lru_cache(maxsize=1 << 17)
        def path(symbol: str) -> bytes:
            return bytes(8) + b"".join(symbol_key(node).to_bytes(8) for node in scheme.lineage(symbol))

        @lru_cache(maxsize=1 << 16)
        def titles(symbol: str) -> list[str]:
            line = scheme.lineage(symbol)
            return [scheme.title(node) for node in line[MAIN_GROUP - 1 :] or line[-1:]]

        self.scheme, self._path, self._titles = scheme, path, titles

    def titles(self, codes: Iterable[str]) -> str:
        """The titles of the codes and of the groups above them, each once."""
        return "\n".join(dict.fromkeys(title for code in sorted(codes) for title in self._titles(code)))

    def paths(self, code_lists: Iterable[Iterable[str]]) -> Ragged:
        """For each list, its codes' paths in order, end to end. Each path starts with the root's key, 0."""
        rows = [b"".join(sorted(map(self._path, codes))) for codes in code_lists]
        keys = np.frombuffer(b"".join(rows), ">i8").astype(np.int64)
        return Ragged(keys, starts_of([len(row) >> 3 for row in rows]))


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
