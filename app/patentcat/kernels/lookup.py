"""Finding many 64-bit keys in a fixed array, by cuckoo hashing.

A key can only be in one of two slots, so a search has no branch for the processor to mispredict.
"""

import numpy as np

from patentcat.kernels.arrays import Ints
from patentcat.kernels.jit import kernel

_MOST_MOVES = 500


class Lookup:
    def __init__(self, keys: Ints) -> None:
        self._keys, bits = keys.view(), int(2.15 * len(keys)).bit_length()
        self._keys.flags.writeable = False  # As stored arrays are, so that the kernels are compiled once.
        while not len(slots := _placed(self._keys, bits)):
            bits += 1
        # A free slot may name any key, since a search compares keys. Narrow slots stay in the processor's cache.
        self._slots: Ints = slots.clip(0).astype(np.uint16 if len(keys) <= 1 << 16 else np.uint32)

    def places(self, wanted: Ints) -> Ints:
        """Where each key stands in the array (first), or -1."""
        return _places(wanted, self._keys, self._slots)


@kernel
def _two_slots(key: int, size: int) -> tuple[np.uint64, np.uint64]:
    mixed = (np.uint64(key) ^ np.uint64(key) >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    last = np.uint64(size - 1)
    return mixed >> np.uint64(38) & last, mixed >> np.uint64(14) & last


@kernel
def _placed(keys: Ints, bits: int) -> Ints:
    """Each slot's place in `keys`, or -1. No slots if they are too few."""
    slots = np.full(1 << bits, -1, np.int32)
    for place in range(len(keys)):
        slot, other = _two_slots(keys[place], len(slots))
        taken = slots[slot], slots[other]
        if (taken[0] >= 0 and keys[taken[0]] == keys[place]) or (taken[1] >= 0 and keys[taken[1]] == keys[place]):
            continue
        for _ in range(_MOST_MOVES):
            slots[slot], place = place, np.int64(slots[slot])  # type: ignore[assignment]
            if place < 0:
                break
            one, other = _two_slots(keys[place], len(slots))
            slot ^= one ^ other
        else:
            return slots[:0]
    return slots


@kernel
def _places(wanted: Ints, keys: Ints, slots: Ints) -> Ints:
    if not len(keys):
        return np.full(len(wanted), -1, np.int32)
    places = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        key = wanted[at]
        one, other = _two_slots(key, len(slots))
        first, second = slots[one], slots[other]
        # With masks, since the compiler turns `max` and `if` into branches.
        found = np.int64(first) + 1 & -np.int64(keys[first] == key)
        places[at] = (found | np.int64(second) + 1 & -np.int64(keys[second] == key)) - 1
    return places
