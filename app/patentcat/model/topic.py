"""Whether a patent is on a model's topic: the sum of linear scores of its words and its codes, against a threshold."""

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
_DOUBT = 0.05
"""What is left of an off-topic patent's probabilities. It keeps such patents in order, for whoever ranks them."""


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
        (text, words), (codes, symbols) = [
            part.of(batch) if part else (np.zeros((len(batch), 1), np.float32), np.zeros(len(batch) + 1, np.int64))
            for part in (self.text, self.codes)
        ]
        return _excluded(text, words, codes, symbols, english, self.thresholds)


@kernel
def _excluded(text: Floats, words: Ints, codes: Floats, symbols: Ints, english: Bools, thresholds: Floats) -> Bools:
    excluded = np.zeros(len(text), np.bool_)
    for row in range(len(text)):
        count, has_codes = (words[row + 1] - words[row]) * english[row], symbols[row + 1] > symbols[row]
        length = NO_TEXT if count == 0 else SHORT if count < LONG_TEXT else LONG
        score = text[row, 0] * (count > 0) + codes[row, 0] * has_codes
        excluded[row] = score < thresholds[length, int(has_codes)]
    return excluded


@kernel
def to_the_rest(probabilities: Floats, off_topic: Bools, rest: int, multi_label: bool) -> None:
    """In place: give off-topic patents the class in column `rest`, or no label if that is -1."""
    for row in np.flatnonzero(off_topic):
        shares = probabilities[row]
        if rest < 0:
            shares[:] = np.nan
            continue
        kept = 0 if multi_label or np.isnan(shares[0]) else _DOUBT
        for column in range(len(shares)):
            shares[column] = (shares[column] * kept if kept else 0) + (1 - kept) * (column == rest)
