"""Fitting the gate of a mixture of experts (Jacobs and others, 1991) to out-of-fold probabilities."""

from typing import Literal

import numpy as np
from pydantic import PositiveFloat
from scipy.optimize import minimize

from patentcat.kernels.arrays import Floats
from patentcat.model.fusions.base import Calibration
from patentcat.model.fusions.experts import Experts, cues, gated
from patentcat.model.fusions.tempered import calibrated
from patentcat_training.fitting.fusions.temperature import fit_temperature
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.spec import Spec


class ExpertsSpec(Spec):
    kind: Literal["experts"] = "experts"
    shrink: PositiveFloat = 1
    """How strongly the gate is drawn toward trusting all members alike."""

    def fit(self, held: OutOfFold, trust: Floats, calibration: Calibration, seed: int) -> Experts:
        beliefs, known = calibrated(held.member_scores(), calibration, held.categories.multi_label)
        seen = cues(beliefs, known)
        # [member, patent, question]: the probability that the member gave to the right answer.
        if held.categories.multi_label:
            right = np.where(held.targets > 0, beliefs, 1 - beliefs)
        else:
            right = (beliefs * held.targets).sum(axis=2, keepdims=True)

        def loss(gate: Floats) -> tuple[float, Floats]:
            shares = gated(seen, gate.reshape(-1, len(known)), known).T[:, :, None]
            mixed = (shares * right).sum(axis=0)
            slopes = (shares * (1 - right / mixed)).sum(axis=2) @ seen
            return self.shrink * gate @ gate / 2 - np.log(mixed).sum(), slopes.T.ravel() + self.shrink * gate

        gate = minimize(loss, np.zeros(seen.shape[1] * len(known)), jac=True, method="L-BFGS-B").x
        experts = Experts(gate=gate.reshape(-1, len(known)), multi_label=held.categories.multi_label)
        return experts.model_copy(update={"temperature": fit_temperature(held, calibration, experts.evidence)})
