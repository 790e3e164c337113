"""Each head, predicting from plain arrays, against the scikit-learn estimator that it came from."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import NuSVC

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.kernels.matrix import Rows
from patentcat.model.fusions.base import probabilities
from patentcat_training.fitting.heads import LogisticSpec, NeighboursSpec, NetworkSpec, RidgeSpec, SvmSpec
from patentcat_training.fitting.heads.network import principal_components
from patentcat_training.fitting.heads.subsets import at_most

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
TRAIN, TEST = np.arange(90), np.arange(90, 120)
SPECS = [
    RidgeSpec(knee=0, tolerance=1e-5),
    LogisticSpec(c=1),
    SvmSpec(nu=0.3),
    NeighboursSpec(k=7),
    NetworkSpec(hidden=(20, 6)),
]
SINGLE, MULTI = Categories(names=()), Categories(names=(), multi_label=True)


def problem(classes, multi_label=False, sparse=False):
    """Features as a head takes them, as scikit-learn does, and the targets."""
    rng = np.random.default_rng(0)
    targets = np.eye(classes, dtype=np.float32)[np.arange(120) % classes]
    if multi_label:
        targets = (rng.random(targets.shape) < 0.4).astype(np.float32)
    dense = (targets @ rng.random((classes, 25)) * 2 + rng.random((120, 25))) * (rng.random((120, 25)) < 0.6)
    dense = dense.astype(np.float32)
    rows = csr_array(dense)
    features = Rows(rows.data, rows.indices.astype(np.uint32), rows.indptr.astype(np.int64), 25) if sparse else dense
    return features, csr_array(dense) if sparse else dense, targets


def from_both(spec, head, features, matrix, targets, multi_label):
    """The same quantity from the head and from the estimator."""
    truth = targets[TRAIN].astype(int) if multi_label else targets[TRAIN].argmax(axis=1)
    wrap = OneVsRestClassifier if multi_label else lambda estimator: estimator
    scores, dense = head.scores(features), csr_array(matrix).toarray()
    if spec.kind == "ridge":
        return scores, Ridge(spec.alpha).fit(dense[TRAIN], targets[TRAIN]).predict(dense)
    if spec.kind == "logistic":
        estimator = wrap(LogisticRegression(C=spec.c, tol=1e-8, max_iter=1000)).fit(dense[TRAIN], truth)
        return probabilities(scores, multi_label), estimator.predict_proba(dense)
    if spec.kind == "neighbours":
        shares = KNeighborsClassifier(spec.k).fit(dense[TRAIN], truth).predict_proba(dense)
        return scores, np.array(shares)[:, :, 1].T if multi_label else shares
    if spec.kind == "svm":
        margins = (
            wrap(NuSVC(nu=spec.nu, decision_function_shape="ovo")).fit(dense[TRAIN], truth).decision_function(dense)
        )
        if multi_label:
            return scores, margins
        one, other = np.triu_indices(targets.shape[1], 1)
        return head.margins(features)[:, one, other], margins if len(one) > 1 else -margins[:, None]
    axes, centre = principal_components(matrix[TRAIN], spec.components, 0)
    estimator = spec.estimator(len(TRAIN), 0).fit(matrix[TRAIN] @ axes - centre, truth)
    return probabilities(scores, multi_label), estimator.predict_proba(matrix @ axes - centre)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.kind)
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(("classes", "multi_label"), [(2, False), (4, False), (3, True)])
def test_a_head_says_what_its_estimator_says(spec, sparse, classes, multi_label):
    features, matrix, targets = problem(classes, multi_label, sparse)
    [head] = spec.fit(features, targets, [TRAIN], MULTI if multi_label else SINGLE, 0)
    own, wanted = from_both(spec, head, features, matrix, targets, multi_label)
    np.testing.assert_allclose(own[TEST], wanted[TEST], atol=0.01)


@pytest.mark.parametrize("spec", SPECS[:4], ids=lambda spec: spec.kind)
def test_a_repeated_row_counts_twice(spec):
    features, _, targets = problem(3)
    rows = np.sort(np.random.default_rng(1).choice(TRAIN, 90))
    [repeated] = spec.fit(features, targets, [rows], SINGLE, 0)
    [copied] = spec.fit(features[rows], targets[rows], [np.arange(90)], SINGLE, 0)
    np.testing.assert_allclose(repeated.scores(features[TEST]), copied.scores(features[TEST]), atol=0.03)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.kind)
@pytest.mark.parametrize("multi_label", [False, True])
@pytest.mark.parametrize("sparse", [False, True])
def test_subsets_may_lack_classes(spec, multi_label, sparse):
    features, _, targets = problem(4, sparse=sparse)
    subsets = [TRAIN[:0], TRAIN[1::4], TRAIN[:2], TRAIN[TRAIN % 4 != 2], np.r_[TRAIN[::4], 3]]
    scores = np.array(
        [head.scores(features) for head in spec.fit(features, targets, subsets, MULTI if multi_label else SINGLE, 0)]
    )
    assert scores.shape == (5, 120, 4) and np.isfinite(scores).all()
    assert (scores[1].argmax(axis=1) == 1).all()
    assert (scores[3].argmax(axis=1) == targets.argmax(axis=1))[subsets[3]].mean() > 0.8


@pytest.mark.parametrize("spec", SPECS[1:], ids=lambda spec: spec.kind)
def test_equal_features_with_different_labels_give_no_opinion(spec):
    features, targets = np.ones((20, 3), np.float32), np.eye(2, dtype=np.float32)[np.arange(20) % 2]
    [head] = spec.fit(features, targets, [np.arange(20)], SINGLE, 0)
    assert abs(probabilities(head.scores(features), False)[0, 0] - 0.5) < 0.25


def test_soft_targets_are_learnt_as_shares():
    features, targets = np.eye(2, dtype=np.float32).repeat(50, axis=0), np.zeros((100, 3), np.float32)
    targets[:50], targets[50:] = [0.6, 0.4, 0], [0, 0, 1]
    for spec in LogisticSpec(c=1e4), NetworkSpec(alpha=0):
        [head] = spec.fit(features, targets, [np.arange(100)], SINGLE, 0)
        np.testing.assert_allclose(probabilities(head.scores(features), False), targets, atol=0.06)


def test_an_infeasible_nu_is_lowered_only_for_the_uneven_pairs():
    features, _, targets = problem(3)
    rows = np.r_[TRAIN[TRAIN % 3 != 2], 2, 5]
    spec = SvmSpec(nu=0.5, gamma=0.05)
    assert spec.suits(targets, [TRAIN], SINGLE) and not spec.suits(targets, [TRAIN, rows], SINGLE)
    uneven, even = spec.fit(features, targets, [rows, rows[:-2]], SINGLE, 0)
    np.testing.assert_allclose(uneven.margins(features)[:, 0, 1], even.margins(features)[:, 0, 1], atol=1e-6)


def test_what_is_kept_is_bounded_and_small_classes_stay_whole():
    features, _, targets = problem(3)
    rows = np.r_[TRAIN[TRAIN % 3 != 2], 2, 5]
    assert targets[at_most(20, targets, rows, 0)].sum(axis=0).tolist() == [9, 9, 2]
    [near], [machine] = (
        spec(most_patents=20).fit(features, targets, [rows], SINGLE, 0) for spec in (NeighboursSpec, SvmSpec)
    )
    assert len(near.targets) == 20 and len(machine.weights) <= 20
    with pytest.raises(InputError, match="at most 100 classes"):
        SvmSpec().fit(features, np.eye(120, dtype=np.float32), [TRAIN], SINGLE, 0)


def test_neighbours_that_tie_share_the_last_places():
    features, targets = np.float32([[0], [1], [1], [-1], [9]]), np.eye(3, dtype=np.float32)[[0, 1, 1, 2, 2]]
    [head] = NeighboursSpec(k=2).fit(features, targets, [np.arange(5)], SINGLE, 0)
    np.testing.assert_allclose(head.scores(np.float32([[0]])), [[1 / 2, 1 / 3, 1 / 6]], atol=1e-6)
