"""With a model: the patents that it is least sure of, and of those a varied few."""

from collections.abc import Callable, Sequence

import numpy as np

from patentcat.kernels.arrays import Floats
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.model.result_columns import categories
from patentcat.patent import Patent
from patentcat_training.labelling.pool import Pool, Suggestion

_CHUNK = 4096
_UNLIKE = "unlike any labelled patent"
_MOST_UNKNOWN = 0.1
"""Patents that the model cannot judge get their share of the picks, up to this. Most of them teach it little."""


def doubtful(
    model: Model,
    patents: Sequence[Patent],
    count: int,
    *,
    predictions: Predictions | None = None,
    seed: int = 0,
    progress: Callable[[int, float], None] = lambda patents, share: None,
) -> list[Suggestion]:
    """Up to `count` patents, most useful first. None is labelled, or kin to one that the model was trained on."""
    pool = Pool(patents, model.has_seen)
    doubt = _doubt(predictions)[pool.rows] if predictions else np.empty(len(pool.patents))
    for start in range(0, 0 if predictions else len(doubt), _CHUNK):
        doubt[start : start + _CHUNK] = _doubt(model.predict(pool.patents[start : start + _CHUNK]))
        progress(start, start / len(doubt))
    unknown = np.random.default_rng(seed).permutation(np.flatnonzero(np.isnan(doubt)))
    quota = round(count * min(len(unknown) / max(len(doubt), 1), _MOST_UNKNOWN))
    # NaN is sorted last.
    rows = pool.candidates(np.argsort(-doubt, kind="stable")[: len(doubt) - len(unknown)].tolist(), count - quota)
    quota = max(quota, count - len(rows))
    others = pool.candidates(unknown.tolist(), quota)
    others = pool.varied(others, np.ones(len(others)), quota)
    picked = [pool.patents[row] for row in pool.varied(rows, doubt[rows].clip(1e-6), count - len(others)) + others]
    found = model.predict(picked)
    return [
        Suggestion(patent, "; ".join(guess), _UNLIKE if off_topic else _why(model.classes, row))
        for patent, guess, row, off_topic in zip(
            picked, categories(found), found.probabilities, found.off_topic, strict=True
        )
    ]


def _doubt(found: Predictions) -> Floats:
    """From 0 to 1, where the model is torn; NaN where it has no evidence, or took the patent to be off topic."""
    model, given = found.model, np.where(found.off_topic[:, None], np.nan, found.probabilities)
    if model.multi_label:
        threshold = found.thresholds.clip(0.01, 0.99)
        nearness: Floats = np.minimum(given / threshold, (1 - given) / (1 - threshold)).max(axis=1)
        return nearness
    # No weights for rare classes: they would move the picks off the boundary, into the commoner class.
    second, first = np.partition(given, -2, axis=1)[:, -2:].T
    margin: Floats = first - second
    return 1 - margin


def _why(classes: Sequence[str], probabilities: Floats) -> str:
    if np.isnan(probabilities[0]):
        return _UNLIKE
    likeliest = np.argsort(-probabilities, kind="stable")[:3]
    return ", ".join(
        f"{classes[at]} {probabilities[at]:.0%}"
        for place, at in enumerate(likeliest)
        if place < 2 or probabilities[at] >= 0.1
    )
