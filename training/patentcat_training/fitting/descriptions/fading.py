"""How much say the descriptions have: all of it with no labels, and less with each label."""

import numpy as np

from patentcat.categories import Categories
from patentcat.kernels.arrays import Floats
from patentcat.model.adjustments import Fading
from patentcat.model.ensemble import Ensemble
from patentcat.model.fusions.base import Calibration, probabilities
from patentcat.model.fusions.blend import Blend
from patentcat_training.fitting.context import ALL_FIELDS, TrainingContext
from patentcat_training.fitting.descriptions.learner import SCALE, Described

MEMBER = "descriptions"
_WORTH = 2.5
"""In the fusion, descriptions that agree with the labels weigh as much as this many labels a class."""
_DIRECT = 1.5
"""With this many labels, a class's direct share has fallen to 1/e."""


def alone(described: Described, categories: Categories) -> Ensemble:
    """An ensemble of this one learner."""
    cases, zeros = np.zeros(ALL_FIELDS + 1, np.int64), np.zeros((1, len(categories.names)))
    scale, biases = np.full((1, 1), SCALE), zeros - SCALE / 2 * categories.multi_label
    return Ensemble(
        members={MEMBER: described.learner},
        calibration=Calibration(cases=cases, scales=scale, biases=biases[None]),
        fusion=Blend(cases=cases, weights=scale, biases=biases, neutral=zeros.astype(np.float32)),
    )


def say(described: Described, context: TrainingContext) -> tuple[float, Fading]:
    """The learner's trust, where the other members together have 1, and its direct share of each class."""
    targets, said = context.targets(), probabilities(SCALE * described.learner.scores(context.whole), False)
    sizes, agreement = np.array(list(context.data.class_sizes().values())), _agreement(said, targets)
    # A class that nobody has labelled is in the pool as far as the learner finds it more there than among the labelled.
    elsewhere = said.sum(axis=0) / (len(said) + 5)
    present = (1.25 * (1 - elsewhere / described.mix)).clip(0.1, 1)
    shares = np.where(sizes > 0, agreement * np.exp(-sizes / _DIRECT), present)
    ceded = (targets.sum(axis=0) > 0) * np.where(sizes > 0, 1 - shares, 1)
    fading = Fading(multi_label=context.data.categories.multi_label, scale=SCALE, shares=shares, ceded=ceded)
    return agreement * _WORTH / max(float(np.median(sizes[ceded > 0])), 1), fading


def _agreement(said: Floats, targets: Floats) -> float:
    """Cohen's kappa with the labels, which the learner has not seen, as if two more had agreed."""
    best = np.eye(said.shape[1])[said.argmax(axis=1)]
    hits, chance = (best * (targets > 0)).sum(), best.sum(axis=0) @ (targets > 0).mean(axis=0)
    return float(np.clip((hits - chance + 2) / (len(said) - chance + 2), 0.01, 1))
