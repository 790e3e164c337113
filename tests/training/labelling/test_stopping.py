import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from patentcat_training.labelling.stopping import SIGNIFICANCE, allowed_misses, at_most, expected_gains, p_value

THINNING = "1" * 40 + "10" * 10 + "0001" * 5 + "0" * 120


def answers(text):
    return np.array([mark == "1" for mark in text], bool)


@pytest.mark.parametrize(
    ("read", "patents", "recall", "expected"),
    [
        (THINNING, 300, 0.95, 0.09237149679527461),
        (THINNING, 1000, 0.9, 0.3746455330418471),
        ("1101001" + "0" * 50, 100, 0.8, 0.2110799438990182),
        ("0" * 30, 50, 0.95, 0.4),
        ("1" * 19 + "0" * 60, 100, 0.95, 0.06481481481481483),
    ],
)
def test_p_values_are_those_of_buscarpy(read, patents, recall, expected):
    """The figures are from `calculate_h0` of buscarpy 0.0.2."""
    misses = allowed_misses(read.count("1"), recall)
    assert p_value(answers(read), patents - len(read), misses) == pytest.approx(expected)


@given(st.text("001", min_size=1, max_size=60), st.integers(1, 80))
def test_the_limit_is_the_least_that_the_best_stretch_rules_out(read, unread):
    relevant = answers(read)
    hits, lengths = relevant[::-1].cumsum(), np.arange(1, len(read) + 1)
    limit = at_most(relevant, unread)
    for misses in {max(limit - 1, 0), min(limit, unread - 1)}:
        best = hypergeom.cdf(hits, unread + lengths, hits + misses + 1, lengths).min()
        assert p_value(relevant, unread, misses) == pytest.approx(best)
        assert (p_value(relevant, unread, misses) < SIGNIFICANCE) == (misses >= limit)


def test_the_rule_keeps_its_promise_with_a_weak_ranking():
    rng, kept, early = np.random.default_rng(0), [], []
    for _ in range(40):
        truth = rng.random(400) < 0.2
        order = truth[np.argsort(-truth.astype(float) - rng.normal(size=400))]
        stop = next(
            n
            for n in range(20, 401, 20)
            if p_value(order[:n], 400 - n, allowed_misses(int(order[:n].sum()), 0.9)) < SIGNIFICANCE
        )
        kept.append(order[:stop].sum() >= 0.9 * truth.sum())
        early.append(stop < 400)
    assert np.mean(kept) >= 0.95
    assert np.mean(early) > 0.9


def test_what_remains_is_estimated_only_once_the_finds_thin_out():
    order = np.random.default_rng(0).random(2000) < 1 / (1 + np.exp((np.arange(2000) - 200) / 80))
    assert expected_gains(order[:100], 1900) is None
    likely, cautious = (expected_gains(order[:340], 1660, cautious=way).sum() for way in (False, True))
    assert order[340:].sum() / 2 < likely < 2 * order[340:].sum()
    assert cautious > likely
