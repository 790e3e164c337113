"""Which language a text is in, from its script, its function words and its share of English words.

It works on the words that the views have already split, so it costs next to nothing. A set of languages is a mask,
with a bit for each of `NAMES`. Bundles store masks, so that order is part of the format.
"""

from functools import cached_property

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Ints
from patentcat.kernels.jit import kernel
from patentcat.kernels.lookup import Lookup
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.vector_table import FIRST_WORDS
from patentcat.model.views.words import is_ascii

LATIN = ("French", "German", "Spanish", "Portuguese", "Italian", "Dutch")
_SCRIPTS = {
    "Chinese": [(0x3400, 0x9FFF)],
    "Japanese": [(0x3041, 0x30FF)],
    "Korean": [(0xAC00, 0xD7AF)],
    "Cyrillic script": [(0x400, 0x52F)],
    "Greek": [(0x370, 0x3FF)],
    "Hebrew": [(0x590, 0x5FF)],
    "Arabic script": [(0x600, 0x6FF)],
    "Indic script": [(0x900, 0xDFF)],
    "Thai": [(0xE00, 0xE7F)],
}
NAMES = ("English", "another language", *LATIN, *_SCRIPTS)
ENGLISH, OTHER = 1, 2
ANY_LATIN = (4 << len(LATIN)) - OTHER
"""Latin letters, but not English, and no function word says more."""
_COUNT, _CHINESE, _JAPANESE = len(NAMES), NAMES.index("Chinese"), NAMES.index("Japanese")
_SCRIPT_OF = np.zeros(0x10000, np.uint8)
for _name, _ranges in _SCRIPTS.items():
    for _first, _last in _ranges:
        _SCRIPT_OF[_first : _last + 1] = NAMES.index(_name)
_SAMPLE = 30
"""A field's first words are enough to tell."""


class Languages(Component):
    english: Stored
    """The keys of English words."""
    function_words: Stored
    masks: Stored
    """The languages of each function word."""

    def of(self, batch: FeatureBatch, field: str) -> Ints:
        """The languages that each patent's field may be in. 0 where it is empty, or too short to tell."""
        return batch.cached(("languages", field), lambda: self._of(batch, field))

    def _of(self, batch: FeatureBatch, field: str) -> Ints:
        fields, limit = (("title", "abstract"), FIRST_WORDS) if field in ("title", "abstract") else ((field,), _SAMPLE)
        words, heads = batch.words(fields, limit), batch.words(fields[:1], limit)
        places = batch.cached(("language words", fields), lambda: [one.places(words.keys) for one in self._lookups])
        english, function_words = places
        found = (words.points, words.spans, english, function_words, words.starts)
        return _identify(*found, heads.starts, field == "abstract", self.masks, _SCRIPT_OF)

    @cached_property
    def _lookups(self) -> tuple[Lookup, Lookup]:
        return Lookup(self.english), Lookup(self.function_words)


def language_name(mask: int) -> str:
    """Where the mask has several languages, the name fits them all."""
    names = [name for bit, name in enumerate(NAMES) if mask >> bit & 1]
    return " or ".join(names) if len(names) <= 2 else NAMES[1]


@kernel
def _identify(
    points: Ints,
    spans: Ints,
    english: Ints,
    function_words: Ints,
    starts: Ints,
    head_starts: Ints,
    tail: bool,
    masks: Ints,
    script_of: Ints,
) -> Ints:
    """Of each text's head, which has as many words as `head_starts` says, or of the tail after it.

    `english` and `function_words` hold each word's place in those lists, or -1.
    """
    found, votes = np.zeros(len(starts) - 1, np.int64), np.zeros(_COUNT, np.int64)
    for text in range(len(found)):
        middle = starts[text] + head_starts[text + 1] - head_starts[text]
        first, last = (middle, starts[text + 1]) if tail else (starts[text], middle)
        last = min(last, first + _SAMPLE)
        votes[:], known, marked, accented = 0, 0, 0, 0
        for word in range(first, last):
            # By its last letter, "μm" is no Greek word.
            script = script_of[np.minimum(np.int64(points[spans[word, 2] - 1]), 0xFFFF)]
            place = function_words[word]
            if script:
                votes[script] += 1
            elif place >= 0:
                marked += 1
                for bit in range(_CHINESE):
                    votes[bit] += masks[place] >> bit & 1
            elif english[word] >= 0:
                known += 1
            else:
                accented += not is_ascii(points, spans[word, 0], spans[word, 2])
        found[text] = _verdict(votes, last - first, known, marked, accented)
    return found


@kernel
def _verdict(votes: Ints, words: int, english: int, marked: int, accented: int) -> int:
    in_scripts = votes[_CHINESE:].sum()
    if 10 * in_scripts > 3 * words:
        if 10 * votes[_JAPANESE] > in_scripts:
            return 1 << _JAPANESE
        script = _CHINESE + int(votes[_CHINESE:].argmax())
        # A Japanese title may have no kana.
        return 1 << script | int(script == _CHINESE and in_scripts < 20) << _JAPANESE
    has_signs = marked + accented > 0 and 2 * english < words
    if has_signs or (marked > 1 and 4 * marked >= words) or (words > 5 and 4 * english < words):
        most = mask = 0
        for bit in range(_CHINESE):
            most = max(most, votes[bit])
        for bit in range(_CHINESE):
            mask |= int(votes[bit] == most) << bit
        return mask if most else ANY_LATIN
    return ENGLISH if english else 0
