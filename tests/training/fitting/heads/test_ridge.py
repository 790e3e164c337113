"""Ridge with `focus` and `knee`, against the same sums done densely and scikit-learn's solver."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from patentcat.categories import Categories
from patentcat.kernels.matrix import Rows
from patentcat_training.fitting.heads.ridge import RidgeSpec


def reference(spec, features, targets, rows):
    x, y = features[rows].astype(float), targets[rows].astype(float)
    if spec.focus:
        observed, expected = (x > 0).T @ y, np.outer((x > 0).sum(axis=0), y.mean(axis=0))
        features = features * ((observed - expected) ** 2 / (expected + 2)).sum(axis=1) ** spec.focus
        squares = (features**2).sum(axis=1, keepdims=True)
        features = features / np.sqrt(squares + spec.floor * squares[rows].mean())
    scores = Ridge(spec.alpha).fit(features[rows], y).predict(features)
    knee = spec.knee / np.sqrt(y.shape[1])
    return np.arcsinh(scores / knee) / np.arcsinh(1 / knee) if knee else scores


@pytest.mark.parametrize(("focus", "knee"), [(0, 0), (0, 1), (0.3, 0), (0.3, 1), (1, 2)])
@pytest.mark.parametrize("classes", [3, 19])
@pytest.mark.parametrize("soft", [False, True])
def test_ridge_is_the_plain_one(focus, knee, classes, soft):
    rng = np.random.default_rng(classes)
    labels, eye = rng.integers(classes, size=(2, 120)), np.eye(classes, dtype=np.float32)
    targets = 0.6 * eye[labels[0]] + 0.4 * eye[labels[int(soft)]]
    present = rng.random((120, 60)) < 0.05 + 0.6 * (np.arange(60) % classes == labels[0][:, None])
    features = (present * rng.uniform(0.1, 0.5, present.shape)).astype(np.float32)
    subsets = [np.arange(120), np.arange(80), np.sort(rng.choice(120, 120))]
    spec = RidgeSpec(focus=focus, knee=knee, tolerance=1e-4)
    sparse = csr_array(features)
    terms = Rows(sparse.data, sparse.indices.astype(np.uint32), sparse.indptr.astype(np.int64), 60)
    heads = spec.fit(terms, targets, subsets, Categories(names=tuple(map(str, range(classes)))), 0)
    for head, rows in zip(heads, subsets, strict=True):
        np.testing.assert_allclose(head.scores(terms), reference(spec, features, targets, rows), atol=3e-3)
