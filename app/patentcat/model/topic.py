"""Whether a patent is on a model's topic: a linear score of its words and one of its codes, against a threshold."""

import numpy as np

from patentcat.component import Component, Stored
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.model.heads.linear import Linear
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.terms import Terms

NO_TEXT, SHORT, LONG = range(3)
LONG_TEXT = 16
"""With fewer different words, as in a title, a score is less steady and has its own threshold."""


class TopicScore(Component):
    """About 1 for the training patents, and about 0 for patents of other fields."""

    view: Terms
    head: Linear

    def of(self, batch: FeatureBatch) -> tuple[Floats, Ints]:
        """[patent, 1], and where each patent's known terms start."""
        rows = self.view.features(batch).matrix
        return self.head.scores(rows), rows[2]


class Topic(Component):
    text: TopicScore | None
    codes: TopicScore | None
    thresholds: Stored
    """[NO_TEXT, SHORT or LONG; without or with codes]. -inf where the topic cannot be told from that much."""

    def excludes(self, batch: FeatureBatch, english: Bools) -> Bools:
        """The patents that are off topic. The background is in English, so other text has no say."""
        parts = [
            part.of(batch) if part else (np.zeros((len(batch), 1), np.float32), np.zeros(len(batch) + 1, np.int64))
            for part in (self.text, self.codes)
        ]
        return _excluded(*parts[0], *parts[1], english, self.thresholds)


@kernel
def combined(text: Floats, codes: Floats) -> Floats:
    """The higher score counts thrice, since a patent of the field may have stray codes or a vague abstract."""
    return (text + codes) / 4 + np.maximum(text, codes) / 2


@kernel
def _excluded(text: Floats, words: Ints, codes: Floats, symbols: Ints, english: Bools, thresholds: Floats) -> Bools:
    both, excluded = combined(text[:, 0], codes[:, 0]), np.zeros(len(text), np.bool_)
    for row in range(len(text)):
        count, has_codes = (words[row + 1] - words[row]) * english[row], symbols[row + 1] > symbols[row]
        length = NO_TEXT if count == 0 else SHORT if count < LONG_TEXT else LONG
        score = codes[row, 0] if length == NO_TEXT else both[row] if has_codes else text[row, 0]
        excluded[row] = score < thresholds[length, int(has_codes)]
    return excluded
