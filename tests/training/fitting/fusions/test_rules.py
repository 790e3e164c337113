import numpy as np
import pytest

from patentcat.model.fusions.base import Calibration, MemberScores, probabilities
from patentcat.model.fusions.experts import Experts
from patentcat.model.fusions.rules import Rule
from patentcat.model.fusions.stack import stacked

BELIEFS = np.array([[0.5, 0.4, 0.1], [0.45, 0.15, 0.4], [0.01, 0.9, 0.09], [0.0001, 0.0001, 0.9998]])[:, None]
KNOWN = np.array([[True], [True], [True], [False]])
AS_THEY_ARE = Calibration(cases=np.zeros(64, int), scales=np.ones((4, 1)), biases=np.zeros((4, 1, 3)))


def fused(fusion):
    return probabilities(fusion.logits(MemberScores(np.log(BELIEFS), KNOWN, np.ones(1, int)), AS_THEY_ARE), False)[0]


@pytest.mark.parametrize(
    ("rule", "formula"),
    [
        ("sum", np.sum),
        ("mean", np.mean),
        ("product", lambda values, axis: np.prod(values, axis) ** (1 / 3)),
        ("min", np.min),
        ("max", np.max),
        ("median", np.median),
    ],
)
def test_a_rule_is_its_formula_over_the_members_that_answer(rule, formula):
    wanted = formula(BELIEFS[:3, 0], axis=0)
    np.testing.assert_allclose(fused(Rule(rule=rule, weights=np.ones(4), multi_label=False)), wanted / wanted.sum())


@pytest.mark.parametrize(("weights", "winner"), [([1, 1, 1, 9], 0), ([1, 1, 3, 9], 1), ([1, 1, 2, 9], 1)])
def test_votes_are_weighted_and_the_mean_settles_a_tie(weights, winner):
    assert fused(Rule(rule="vote", weights=np.array(weights, float), multi_label=False)).argmax() == winner


def test_a_stack_sees_an_abstainer_as_the_mean_of_the_others():
    np.testing.assert_allclose(stacked(BELIEFS, KNOWN)[0], [*BELIEFS[:3].ravel(), *BELIEFS[:3, 0].mean(axis=0)], 1e-6)


def test_a_gate_can_follow_the_surest_member_but_never_an_abstainer():
    gate = np.vstack([np.zeros((3 + 4, 4)), 100 * np.eye(4)])
    np.testing.assert_allclose(fused(Experts(gate=gate, multi_label=False)), BELIEFS[2, 0], atol=1e-6)
