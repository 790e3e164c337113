"""A learner that needs no labels. The descriptions pseudo-label a sample of the pool, and a ridge learns from that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from scipy.special import softmax

from patentcat.kernels.arrays import Floats
from patentcat.model.ensemble import Learner, joined, recognised
from patentcat.model.heads.linear import LANES, Linear
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.context import TrainingContext, ViewSpec
from patentcat_training.fitting.descriptions.meanings import Meaning, hits, unit
from patentcat_training.fitting.heads.ridge import RidgeSpec
from patentcat_training.fitting.views.terms import CodesSpec, TextSpec
from patentcat_training.fitting.views.vectors import VectorsSpec

SCALE = 4.0
"""From the learner's scores to logits."""
_SAMPLE, _SMALL_POOL, _LEAST_POOL = 2000, 200, 10
_SUBCLASSES = 12
"""The model keeps the whole scheme of so many of the pool's commonest subclasses."""
_ROUNDS, _TYPICAL = 3, 0.2
"""In each round, a class moves toward this part of an even share of the sample."""
_HIT, _SHARPNESS = 3.0, 2.5
"""A matching keyword in standard deviations of the cosines, and from those to the pseudo-labels' logits."""
_EXAMPLE_WEIGHT, _LABEL_WEIGHT = 2, 4
_VIEWS: dict[str, ViewSpec] = {
    "vectors": VectorsSpec(),
    "words": TextSpec(idf=1, most_terms=10_000),
    "codes": CodesSpec(),
}
_SHARES = {"vectors": 1.0, "words": 1.0, "codes": 0.5}
_ALPHA, _COSINE, _LIKENESS_OF_REST = 2.0, 2.0, 0.25
_lock = Lock()


@dataclass(frozen=True)
class Described:
    learner: Learner
    subclasses: set[str]
    """Those whose part of the scheme it reads."""
    mix: Floats
    """[class]: its mean probabilities in the pool."""


def described_learner(data: Dataset, scheme: Scheme, seed: int, *, with_labels: bool) -> Described | None:
    """None where no category says anything. Without labels, all the folds of a data set with a pool share one."""
    if with_labels and len(data):
        return _fit(data, scheme, seed, data.pool, data.patents)
    if len(data.pool) < _SMALL_POOL:
        return _fit(data, scheme, seed, [*data.pool, *_sample(data.patents, 2 * _SMALL_POOL, seed)], [])
    with _lock:
        if (key := ("descriptions", seed, id(scheme))) not in data.shared:
            data.shared[key] = _fit(data, scheme, seed, data.pool, [])
        found: Described | None = data.shared[key]
        return found


def _fit(data: Dataset, scheme: Scheme, seed: int, pool: Sequence[Patent], labelled: list[Patent]) -> Described | None:
    # A handful of patents may all be of one class, and would teach only their stray words.
    categories, sample = data.categories, _sample(pool, _SAMPLE * (len(pool) >= _LEAST_POOL), seed)
    meanings, rest = Meaning.of_classes(categories, data.described), categories.columns.get(categories.rest or "")
    spoken = [column for column, meaning in enumerate(meanings) if column != rest and not meaning.is_blank]
    if not spoken:
        return None
    examples = [(column, patent) for column in spoken for patent in meanings[column].examples()]
    patents = [*sample, *(patent for _, patent in examples), *labelled]
    common = Counter(code[:4] for patent in sample for code in patent.cpc + patent.ipc).most_common(_SUBCLASSES)
    subclasses = {name for name, _ in common} | {code[:4] for _, patent in examples for code in patent.cpc}
    trees = CodeTrees(scheme.part_for(subclasses))
    context = TrainingContext(replace(data, patents=patents), trees, {}, seed, key_suffix="-described")
    views = {name: view for name, spec in _VIEWS.items() if (view := context.view(spec))}
    if not views:
        return None

    given = np.eye(len(meanings), dtype=np.float32)[[column for column, _ in examples]]
    given = np.vstack([given, data.targets()[: len(labelled)]])
    directions = np.array([meanings[column].vector(trees) for column in spoken])
    vectors = np.zeros((len(patents), directions.shape[1]), np.float32)
    if "vectors" in views:
        vectors = np.asarray(context.whole.features(views["vectors"]).matrix)
    if labelled:
        directions = unit(directions + data.targets()[:, spoken].T @ vectors[-len(labelled) :] / 2)
    found = hits(meanings, sample)
    guesses = _pseudo_labels(vectors[: len(sample)], directions, found, spoken, rest) if sample else found

    scales = tuple((_SHARES[name] / sum(map(_SHARES.__getitem__, views))) ** 0.5 for name in views)
    features = joined(context.whole, list(views.values()), scales)
    weights = np.repeat([1, _EXAMPLE_WEIGHT, _LABEL_WEIGHT], [len(sample), len(examples), len(labelled)])
    rows = np.repeat(np.arange(len(patents)), weights * (recognised(context.whole, list(views.values())) > 0))
    ridge = RidgeSpec(alpha=_ALPHA * min(1, 0.1 + len(sample) / _SMALL_POOL))
    [head] = ridge.fit(features, np.vstack([guesses, given]).astype(np.float32), [rows], categories, seed)
    if not sample and "vectors" in views:
        head = _nearest_direction(head, directions, spoken, rest)
    mix = softmax(SCALE * head.scores(features)[: len(sample) or None], axis=1).mean(axis=0)
    learner = Learner.model_validate({"views": list(views.values()), "scales": scales, "head": head})
    return Described(learner, subclasses, mix)


def _nearest_direction(head: Linear, directions: Floats, spoken: list[int], rest: int | None) -> Linear:
    """With no pool, the ridge knows little but the descriptions' very words. This adds the cosine to each class."""
    weights, bias = head.weights[:-LANES].reshape(-1, len(head.bias)).copy(), np.zeros(len(head.bias))
    weights[: directions.shape[1], spoken] += _COSINE * directions.T
    if rest is not None:
        bias[rest] = _LIKENESS_OF_REST
    return Linear.of(weights, bias)


def _pseudo_labels(vectors: Floats, directions: Floats, found: Floats, spoken: list[int], rest: int | None) -> Floats:
    """[patent, class]. Each class's direction is moved toward the patents that are most surely in it (Rocchio)."""
    # A few patents may all be of one class, so their mean says little of the field's.
    centring = len(vectors) / (len(vectors) + 10)
    vectors = unit(vectors - centring * vectors.mean(axis=0))

    def likeness(directions: Floats) -> Floats:
        cosines = vectors @ directions.T
        cosines -= centring * cosines.mean(axis=0)
        return np.asarray(cosines / max(float(np.sqrt(np.mean(cosines**2))), 0.05))

    matched = _HIT * np.sqrt(found)
    first = logits = likeness(directions)
    for _ in range(_ROUNDS * (len(vectors) >= 10 * len(spoken))):
        sure = logits + matched[:, spoken]
        sure = sure - np.log(np.exp(sure).sum(axis=1, keepdims=True) + 1)
        typical = sure >= np.quantile(sure, 1 - _TYPICAL / max(len(spoken), 2), axis=0)
        logits = 0.6 * (first + likeness(unit(typical.T @ vectors)))
    whole = np.full(found.shape, -np.inf)
    whole[:, spoken] = logits
    if rest is not None:
        # The rest has no subject. It takes the patents that are least like any class, the more so if few match.
        share = max(1 / (len(spoken) + 1), 0.25)
        share = (share + np.mean(~found[:, spoken].any(axis=1))) / 2 if found[:, spoken].any() else share
        whole[:, rest] = centring * np.quantile((whole + matched).max(axis=1), share)
    return np.asarray(softmax(_SHARPNESS * (whole + matched), axis=1))


def _sample(patents: Sequence[Patent], count: int, seed: int) -> list[Patent]:
    return [patents[row] for row in np.random.default_rng(seed).permutation(len(patents))[:count]]
