import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from patentcat.kernels.matrix import as_scipy, side_by_side
from patentcat.model.views.words import normalise, scan
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.heads.centroid import CentroidSpec
from patentcat_training.fitting.views.terms import CodesSpec, TextSpec


@pytest.fixture(scope="module")
def context(invent):
    return TrainingContext(Dataset.of(invent(40), NO_SCHEME), CodeTrees(NO_SCHEME), {}, 0)


def words(*texts):
    found = scan([normalise(text) for text in texts], 1000)
    return [own.tolist() for own in np.split(found.keys, found.starts[1:-1])]


@pytest.mark.parametrize("norm", ["l1", "l2", "none"])
@pytest.mark.parametrize("runs", [(1, 1), (1, 2), (3, 3)])
@pytest.mark.parametrize("plain", [True, False])
def test_tf_idf_is_scikit_learns(context, norm, runs, plain):
    view = context.view(TextSpec(words=runs, norm=norm, idf=1, sublinear=not plain, smooth_idf=plain))
    ours = as_scipy(context.whole.features(view).matrix)
    vectorizer = TfidfVectorizer(
        ngram_range=runs, norm=None if norm == "none" else norm, sublinear_tf=not plain, smooth_idf=plain
    )
    theirs = vectorizer.fit_transform(context.whole.texts(view.fields))
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), rtol=1e-4)


@pytest.mark.parametrize("size", [2**15, 2**15 + 1])
def test_every_term_of_a_large_vocabulary_is_found(size):
    patents = [Patent(title=" ".join(f"w{n}" for n in range(at, size, 64)), labels=(str(at % 2),)) for at in range(64)]
    context = TrainingContext(Dataset.of(patents, NO_SCHEME), CodeTrees(NO_SCHEME), {}, 0)
    features = context.whole.features(context.view(TextSpec(most_terms=size)))
    assert sorted(features.matrix.columns) == list(range(size))


def test_case_width_plurals_and_reference_signs_change_no_word():
    plain, *others = words("battery cell", "The BATTERIES (12) of a cells", "ｂａｔｔｅｒｙ-cell.")
    assert others == [plain, plain]
    assert len(set(plain)) == 2


@given(st.lists(st.text(), min_size=1))
def test_texts_do_not_run_into_each_other(texts):
    assert words(*texts) == [words(text)[0] for text in texts]


def test_joined_views_and_their_centroids(context):
    sparse = [context.whole.features(context.view(spec)).matrix for spec in (TextSpec(), CodesSpec())]
    dense = np.random.default_rng(0).random((40, 3), np.float32)
    joined = side_by_side([*sparse, dense], [1, 2, 3])
    expected = np.hstack([as_scipy(sparse[0]).toarray(), 2 * as_scipy(sparse[1]).toarray(), 3 * dense])
    np.testing.assert_allclose(as_scipy(joined).toarray(), expected)
    [head] = CentroidSpec().fit(joined, context.targets(), [np.arange(30)], False, 0)
    means = context.targets()[:30].T @ expected[:30]
    np.testing.assert_allclose(head.scores(joined), expected @ means.T / np.linalg.norm(means, axis=1), rtol=1e-4)
