"""Text to terms: words, runs of words and character n-grams, each hashed to a 64-bit key.

A word is a run of letters and digits, without its plural ending. Stop words, single letters and bare numbers
(mostly reference signs) are left out. In scripts written without spaces, and in Korean, where particles stick
to words, each pair of neighbouring characters is a word. Bundles store keys, so all this is part of the format.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from patentcat.kernels.arrays import Ints, Ragged, starts_of
from patentcat.kernels.jit import kernel

WHOLE_WORD = 7
"""The low bits of a whole word's key. They are 0 for other terms."""

_STOP_WORDS = """
about above according across after again against all along also among an and another any are around as at be
because been before being below between both but by can claim claimed comprise comprises comprising could
disclosed do does during each either embodiment etc first for from further had has have having herein how however
if in include includes including into invention is it its itself least may more most much must no nor not of off on
once one only onto or other our out over own per plurality present provide provided provides relates said same
second should so some such than that the their them then there thereby therefore therefrom therein thereof thereon
thereto these they third this those through thus to toward two under until up upon via was we well were what when
where whereby wherein whether which while whose will with within without would
"""
_GAP, _DIGIT, _LETTER, _PAIRED = range(4)
_KINDS = np.full(0x10000, _LETTER, np.uint8)
for _kind, _ranges in {
    _GAP: [(0, 0x60), (0x7B, 0xBF), (0xD7, 0xD7), (0xF7, 0xF7), (0x2000, 0x303F), (0xD800, 0xFFFF)],
    _DIGIT: [(0x30, 0x39)],
    _PAIRED: [(0xE00, 0xE7F), (0x3041, 0x30FA), (0x30FC, 0x30FF), (0x3400, 0x9FFF), (0xAC00, 0xD7AF)],
}.items():
    for _first, _last in _ranges:
        _KINDS[_first : _last + 1] = _kind


class Words(NamedTuple):
    points: Ints
    """The code points of all the texts, end to end."""
    spans: Ints
    """For each word: where it begins, where its stem ends, and where it ends."""
    keys: Ints
    starts: Ints
    """Each text's first word."""


def normalise(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def scan(texts: Sequence[str], limit: int, stop_keys: Ints | None = None) -> Words:
    """The first `limit` words of each normalised text."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    starts = starts_of([len(text) for text in texts])
    return Words(points, *_scan(points, starts, limit, _KINDS, _stop_keys() if stop_keys is None else stop_keys))


def terms(words: Words, runs: tuple[int, int], characters: int) -> Ragged:
    """The keys of each run of `runs[0]` to `runs[1]` words, and of each n-gram of `characters` within a word."""
    return Ragged(*_terms(*words, *runs, characters))


@cache
def _stop_keys() -> Ints:
    """A table with each stop word's key in the slot `key % size`, of a size at which none collide."""
    keys = np.unique(scan([_STOP_WORDS], len(_STOP_WORDS), np.zeros(1, np.int64)).keys)
    size = next(1 << bits for bits in range(8, 64) if len(np.unique(keys >> 3 & (1 << bits) - 1)) == len(keys))
    table = np.zeros(size, np.int64)
    table[keys >> 3 & size - 1] = keys
    return table


@kernel
def _mix(state: int | np.int64, value: int) -> int:
    mixed = (np.uint64(state) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(mixed ^ mixed >> np.uint64(29))  # type: ignore[return-value]


@kernel
def _kind_at(points: Ints, at: int, kinds: Ints) -> int:
    """Unsigned indices spare numba its check for negative ones."""
    return int(kinds[np.uint64(min(points[np.uint64(at)], 0xFFFF))])


@kernel
def _rolled(state: int, points: Ints, at: int) -> int:
    """Unsigned, since the compiler takes a signed product never to overflow."""
    return np.int64(np.uint64(state) * np.uint64(0x100000001B3) + points[np.uint64(at)])  # type: ignore[return-value]


@kernel
def _ending(points: Ints, begin: int, end: int) -> int:
    """How many letters a word's stem lacks: 3 for -ies, and 1 for -y or a plural's -s."""
    last, before, third = points[np.uint64(end - 1)], points[np.uint64(end - 2)], points[np.uint64(max(end - 3, 0))]
    plural = (last == ord("s")) & (before != ord("s")) & (before != ord("u")) & (before != ord("i"))
    ies = plural & (before == ord("e")) & (third == ord("i")) & (end - begin > 5)
    return int((end - begin > 3) * ((plural | (last == ord("y"))) + 2 * ies))


@kernel
def _scan(points: Ints, starts: Ints, limit: int, kinds: Ints, stop_keys: Ints) -> tuple[Ints, Ints, Ints]:
    spans, keys = np.empty((len(points), 3), np.int64), np.empty(len(points), np.int64)
    firsts, count = np.zeros(len(starts), np.int64), 0
    for text in range(len(starts) - 1):
        at, last = starts[text], starts[text + 1]
        while at < last and count - firsts[text] < limit:
            begin, kind = at, _kind_at(points, at, kinds)
            at += 1
            if kind == _GAP:
                continue
            key = _rolled(1, points, begin)
            if kind == _PAIRED:
                paired = at < last and _kind_at(points, at, kinds) == _PAIRED
                if not paired and begin > starts[text] and _kind_at(points, begin - 1, kinds) == _PAIRED:
                    continue
                stem = end = at + paired
                key = _rolled(key, points, at) if paired else key
            else:
                less_one = less_two = less_three = key  # The hashes of the word without its last letters.
                while at < last:
                    following = _kind_at(points, at, kinds)
                    if following not in (_DIGIT, _LETTER):
                        break
                    less_three, less_two, less_one, key = less_two, less_one, key, _rolled(key, points, at)
                    kind, at = max(kind, following), at + 1
                if kind == _DIGIT or at - begin < 2:
                    continue
                end, ending = at, _ending(points, begin, at)
                stem, key = end - ending, less_three if ending == 3 else less_one if ending else key
            key = _mix(key, 0) | WHOLE_WORD
            spans[count, 0], spans[count, 1], spans[count, 2], keys[count] = begin, stem, end, key
            count += stop_keys[key >> 3 & len(stop_keys) - 1] != key
        firsts[text + 1] = count
    return spans[:count], keys[:count], firsts


@kernel
def _terms(
    points: Ints, spans: Ints, words: Ints, firsts: Ints, shortest: int, longest: int, characters: int
) -> tuple[Ints, Ints]:
    room = len(words) * (longest - shortest + 1) + (len(points) + 2 * len(words)) * (characters > 0)
    keys, starts, count = np.empty(room + 1, np.int64), np.zeros(len(firsts), np.int64), 0
    window_bits = np.int64(-1) if characters >= 4 else (np.int64(1) << 16 * characters) - 1
    for text in range(len(firsts) - 1):
        for word in range(firsts[text], firsts[text + 1]):
            key = words[word]
            for length in range(1, min(longest, firsts[text + 1] - word) + 1):
                if length > 1:
                    key = _mix(key * 31, words[word + length - 1]) & ~WHOLE_WORD
                keys[count] = key
                count += length >= shortest
            if characters:  # The last four characters fill a window of 16 bits each. A space marks each end.
                window, seen = ord(" "), 1
                for at in range(spans[word, 0], spans[word, 1]):
                    window, seen = window << 16 | points[np.uint64(at)], seen + 1
                    keys[np.uint64(count)] = _mix(window & window_bits, 1) & ~WHOLE_WORD
                    count += seen >= characters
                keys[count] = _mix((window << 16 | ord(" ")) & window_bits, 1) & ~WHOLE_WORD
                count += 1
        starts[text + 1] = count
    return keys[:count], starts


@kernel
def is_ascii(points: Ints, begin: int, end: int) -> bool:
    """A loop, since numba takes far longer to compile an array's `max`."""
    bits = 0
    for at in range(begin, end):
        bits |= points[np.uint64(at)]
    return bits < 128
