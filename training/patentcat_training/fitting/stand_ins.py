"""Learning from relevant patents alone: unlabelled ones stand in for the irrelevant, until enough are labelled."""

from dataclasses import replace

import numpy as np

from patentcat.families import connected
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.sample import random_sample
from patentcat_training.fitting.term_table import tfidf

_ENOUGH_LABELLED = 20
_SAMPLE, _MOST_RELEVANT = 400, 1000
_EACH, _LEAST = 2, 20
_SUSPECT = 0.4
"""This share of the unlabelled patents, those most like the relevant ones, may be relevant and never stands in."""


def with_stand_ins(data: Dataset, seed: int) -> Dataset:
    """For fitting only: the stand-ins are never scored, and a model does not record them as labelled."""
    rest = data.categories.rest
    if rest is None or len(data.classes) != 2 or data.categories.multi_label or not data.pool:
        return data
    column = data.categories.columns[rest]
    relevant = [patent for patent, main in zip(data.patents, data.main, strict=True) if main != column]
    others = len(data) - len(relevant)
    if 3 * others >= len(relevant) or others >= _ENOUGH_LABELLED or (others and random_sample(data.patents)):
        return data
    taken = {mark for marks in data.marks for mark in marks}
    drawn = (data.pool[row] for row in np.random.default_rng(seed).permutation(len(data.pool))[:_SAMPLE])
    sample = [patent for patent in drawn if taken.isdisjoint(patent.fingerprints())]
    vectors = tfidf([*sample, *relevant[:_MOST_RELEVANT]])
    likeness = vectors[: len(sample)] @ vectors[len(sample) :].mean(axis=0)
    unlike = np.sort(np.argsort(likeness, kind="stable")[: round((1 - _SUSPECT) * len(sample))])
    added = [sample[row]._replace(labels=(rest,)) for row in unlike[: max(_EACH * len(relevant), _LEAST)]]
    marks = data.marks + [patent.fingerprints() for patent in added]
    main = np.concatenate([data.main, np.full(len(added), column)])
    return replace(data, patents=data.patents + added, main=main, groups=connected(marks), marks=marks)
