"""Searching titles and abstracts for keywords. Words are read as models read them: in any case, plural or not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Ints
from patentcat.model.views.words import Words, normalise, scan, terms

_LONGEST_PHRASE = 12
_TRUNCATED = re.compile(r"[^\W_]+\*")


class Keyword(NamedTuple):
    text: str
    length: int
    """In words; 0 for the start of a word, as in `electrolys*`."""
    key: int

    @classmethod
    def of(cls, text: str) -> Self:
        if _TRUNCATED.fullmatch(text):
            return cls(text, 0, 0)
        words = scan([normalise(text)], _LONGEST_PHRASE + 1)
        length = len(words.keys)
        if "*" in text or not 1 <= length <= _LONGEST_PHRASE:
            raise InputError(
                f"The keyword {text!r:.60} cannot be searched for. Give words or short phrases with ';' between them."
                " Only a single word can end in '*', and bare numbers and words such as 'the' are not read."
            )
        return cls(text, length, int(terms(words, (length, length), 0).values[0]))


def search(keywords: Sequence[Keyword], parts: Iterable[Words]) -> Iterator[tuple[int, list[int]]]:
    """A keyword's position with the rows of patents that have it, for one part of the patents after another."""
    done = 0
    for words in parts if keywords else ():
        keys, starts = terms(words, (1, max(1, *(keyword.length for keyword in keywords))), 0)
        for number, keyword in enumerate(keywords):
            if keyword.length:
                ends = starts.searchsorted(np.flatnonzero(keys == keyword.key), "right")
            else:
                ends = words.starts.searchsorted(_starting_with(words, normalise(keyword.text[:-1])), "right")
            yield number, (np.unique(ends) - 1 + done).tolist()
        done += len(starts) - 1


def _starting_with(words: Words, start: str) -> Ints:
    begins = words.spans[:, 0]
    places = np.flatnonzero(words.spans[:, 2] - begins >= len(start))
    for offset, character in enumerate(start):
        places = places[words.points[begins[places] + offset] == ord(character)]
    return places
