"""When screening can stop, from nothing but the answers in the order in which the patents were offered.

`relevant` is those answers, and `unread` is how many patents are left.
"""

import math
from bisect import bisect_left

import numpy as np

from patentcat.kernels.arrays import Bools, Floats

SIGNIFICANCE = 0.05
_LEAST_READ, _DROPPED_TO = 40, 0.5
"""No curve is fitted to fewer answers, or while more than this share of the last quarter of them is relevant."""


def allowed_misses(found: int, recall: float) -> int:
    return math.floor(found / recall + 1e-9) - found


def p_value(relevant: Bools, unread: int, misses: int) -> float:
    """Of the hypothesis that more than `misses` relevant patents are unread.

    This is the hypergeometric test of Callaghan and Müller-Hansen. Each stretch of answers up to the last is taken as a
    random sample of what was unread when it began, which is cautious if the likeliest came first. The best one counts.
    """
    from scipy.stats import hypergeom

    if misses >= unread:
        return 0.0
    # Of the stretches with a given number of relevant patents, only the longest can be the best.
    lengths = np.append(np.flatnonzero(relevant[::-1]), len(relevant))
    hits = np.arange(len(lengths))
    return float(np.min(hypergeom.cdf(hits, unread + lengths, hits + misses + 1, lengths)))


def at_most(relevant: Bools, unread: int) -> int:
    """The upper confidence limit that the same test gives for the relevant patents among the unread."""
    return bisect_left(range(unread), True, key=lambda misses: p_value(relevant, unread, misses) < SIGNIFICANCE)


def expected_gains(relevant: Bools, unread: int, *, cautious: bool = False) -> Floats | None:
    """For each patent still to be offered, the chance that it is relevant. None until the finds have thinned out.

    It is a logistic curve through the answers, with more weight on the later ones. Its tail is exponential, or if
    `cautious` a power law, which mostly expects too many.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    read = len(relevant)
    if read < _LEAST_READ or relevant[-(read // 4) :].mean() > _DROPPED_TO:
        return None
    places = np.arange(1, read + unread + 1) / read
    terms = np.column_stack([np.ones(len(places)), np.log(places) if cautious else places - 1])
    known, weights = terms[:read], places[:read]

    def loss(line: Floats) -> tuple[float, Floats]:
        logits, penalty = known @ line, line / 30
        value = weights @ (np.logaddexp(0, logits) - relevant * logits) + penalty @ line / 2
        return float(value), known.T @ (weights * (expit(logits) - relevant)) + penalty

    line = minimize(loss, np.zeros(2), jac=True, bounds=[(None, None), (None, 0)]).x
    gains: Floats = expit(terms[read:] @ line)
    return gains
