"""Folds that keep each family together and spread each class evenly."""

from typing import NamedTuple

import numpy as np

from patentcat.kernels.arrays import Ints
from patentcat_training.data.dataset import Dataset

ENOUGH_HELD_OUT = 1000
"""Once this many patents have been held out, further folds would add time and nothing to a fusion's few weights."""


class Fold(NamedTuple):
    train: Ints
    held: Ints


def split(data: Dataset, rows: Ints, count: int, seed: int, *, enough: float = ENOUGH_HELD_OUT) -> list[Fold]:
    """Up to `count` folds of `rows`. Classes with fewer patents than folds are simply missing from some."""
    groups, first, members = np.unique(data.groups[rows], return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(groups)), data.main[rows][first]))
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) % count
    folds: list[Fold] = []
    for fold in range(min(count, len(groups))):
        if sum(len(done.held) for done in folds) < enough:
            folds.append(Fold(rows[places[members] != fold], rows[places[members] == fold]))
    return folds
