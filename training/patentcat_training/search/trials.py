"""Cross-validating settings. Each fold has a separate vocabulary and prototypes, made without its held-out patents."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from patentcat.categories import Categories
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.ensemble import Learner, score_members
from patentcat.model.fusions.base import Calibration
from patentcat.model.views.base import FeatureBatch, pattern_of
from patentcat.taxonomy.scheme import Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.evaluation.scores import break_even
from patentcat_training.fitting.caches.distance_cache import DistanceTable, Tables
from patentcat_training.fitting.context import CachedBackend, TrainingContext
from patentcat_training.fitting.fusions.stack import StackSpec, stack_features
from patentcat_training.fitting.heads.svm import SvmSpec
from patentcat_training.fitting.learner import LearnerSpec
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.views.distances import TreesSpec
from patentcat_training.search.parallel import Progress, run_all

T = TypeVar("T")
K = TypeVar("K")


class Setting(NamedTuple):
    learner: LearnerSpec
    views: dict[str, Any]


class Trials:
    """Searches on one training set."""

    def __init__(self, data: Dataset, scheme: Scheme, seed: int) -> None:
        self.data, self.scheme, self.seed = data, scheme, seed
        self.whole, self.targets = FeatureBatch(data.patents, CodeTrees(scheme)), data.targets()

    def context(self, settings: Sequence[Setting]) -> TrainingContext:
        """On all the rows, for scoring with the learners that `fit` gives for those settings."""
        return TrainingContext(
            self.data, self.whole.trees, {}, self.seed, backend=CachedBackend(self._tables(settings))
        )

    def folds(self, count: int) -> list[Fold]:
        return split(self.data, np.arange(len(self.data)), count, self.seed, enough=np.inf)

    def readable(self, views: Mapping[str, Any]) -> Bools:
        """The patents that have one of the views' fields."""
        return self.whole.present & pattern_of(name for view in views.values() for name in view.fields) > 0

    def search(
        self, learners: Mapping[K, Setting], progress: Progress | None = None
    ) -> dict[K, list[tuple[Setting, float]]]:
        """For each learner with a `search`, the settings tried and their scores on the patents that it can read."""
        plans = {name: self._plan(*setting) for name, setting in learners.items()}
        tasks = [self._task(fold, settings) for settings, folds in plans.values() for fold in folds]
        answers, found = iter(run_all(_held_out_scores, tasks, progress)), {}
        for name, (settings, folds) in plans.items():
            scores, known = map(np.hstack, zip(*(next(answers) for _ in folds), strict=True))
            rows = np.concatenate([fold.held for fold in folds])
            asked, targets = self.readable(learners[name].views)[rows], self.targets[rows]
            found[name] = [
                (setting, break_even(scored[asked], answered[asked], targets[asked], self.data.categories))
                for setting, scored, answered in zip(settings, scores, known, strict=True)
            ]
        return found

    def fit(
        self, settings: Sequence[Setting], folds: Sequence[Fold], progress: Progress | None = None
    ) -> list[list[Learner | None]]:
        """[setting][fold]: the learner as fitted on the fold's training rows."""
        fitted = run_all(_learners, [self._task(fold, settings) for fold in folds], progress)
        return [list(by_fold) for by_fold in zip(*fitted, strict=True)]

    def _plan(self, learner: LearnerSpec, views: dict[str, Any]) -> tuple[list[Setting], list[Fold]]:
        assert learner.search
        folds, readable = self.folds(learner.search.folds), self.readable(views)
        suits = _suits(self.targets, [fold.train[readable[fold.train]] for fold in folds], self.data.categories)
        return [
            Setting(learner.model_copy(update={"head": head, "search": None}), tried_views)
            for head, tried_views in learner.search.settings(learner.head, views, suits, self.seed)
        ], folds

    def _task(self, fold: Fold, settings: Sequence[Setting]) -> tuple[Any, ...]:
        return self.data, self.scheme, self.seed, self._tables(settings), fold, settings

    def _tables(self, settings: Sequence[Setting]) -> Tables:
        views = [view for setting in settings for view in setting.views.values() if isinstance(view, TreesSpec)]
        return {
            (view.fields, view.costs): self.whole.cached(("table", view.fields, view.costs), partial(self._table, view))
            for view in views
        }

    def _table(self, view: TreesSpec) -> DistanceTable | None:
        return DistanceTable.of(self.whole.codes(view.fields), self.whole.trees, view.costs)


def search_stacks(
    stacks: Mapping[K, tuple[StackSpec, OutOfFold, Calibration]], seed: int, progress: Progress | None = None
) -> dict[K, list[tuple[StackSpec, float]]]:
    """For each stack with a `search`, the heads tried and their scores, from the members' out-of-fold scores."""
    tasks, tried = [], []
    for name, (spec, held, calibration) in stacks.items():
        assert spec.search
        features, answered = stack_features(held, calibration)
        folds = [Fold(*(rows[answered[rows]] for rows in fold)) for fold in held.split(spec.search.folds, seed)]
        suits = _suits(held.targets, [fold.train for fold in folds], held.categories)
        for head, _ in spec.search.settings(spec.head, {}, suits, seed):
            tasks.append((head, features, held.targets, folds, held.categories, seed))
            tried.append((name, StackSpec(head=head)))
    found: dict[K, list[tuple[StackSpec, float]]] = {name: [] for name in stacks}
    for (name, spec), score in zip(tried, run_all(_score_head, tasks, progress), strict=True):
        found[name].append((spec, score))
    return found


def best(tried: Sequence[tuple[T, float]]) -> tuple[T, float]:
    return max(tried, key=lambda trial: trial[1])


def _suits(targets: Floats, subsets: Sequence[Ints], categories: Categories) -> Callable[[Any], bool]:
    return lambda head: not isinstance(head, SvmSpec) or head.suits(targets, subsets, categories)


def _learners(
    data: Dataset, scheme: Scheme, seed: int, tables: Tables, fold: Fold, settings: Sequence[Setting]
) -> list[Learner | None]:
    return [*_fit_each(data, CodeTrees(scheme), seed, tables, fold, settings)]


def _held_out_scores(
    data: Dataset, scheme: Scheme, seed: int, tables: Tables, fold: Fold, settings: Sequence[Setting]
) -> tuple[Floats, Bools]:
    """Scores [setting, held patent, class], and where there is no abstention."""
    trees, shape = CodeTrees(scheme), (len(settings), len(fold.held))
    held = FeatureBatch(data.take(fold.held).patents, trees, CachedBackend(tables))
    scores, known = np.zeros((*shape, len(data.classes)), np.float32), np.zeros(shape, np.bool_)
    for at, learner in enumerate(_fit_each(data, trees, seed, tables, fold, settings)):
        if learner:
            [scores[at]], [known[at]], _ = score_members([learner], held)
    return scores, known


def _fit_each(
    data: Dataset, trees: CodeTrees, seed: int, tables: Tables, fold: Fold, settings: Sequence[Setting]
) -> Iterator[Learner | None]:
    context = TrainingContext(
        data.take(fold.train), trees, {}, seed, backend=CachedBackend(tables), key_suffix=f"-{fold.held[:1]}"
    )
    for learner, context.named_views in settings:
        fitted = learner.fit(context, [context.rows]) if len(fold.train) else None
        yield fitted[0] if fitted else None


def _score_head(
    head: Any, features: Floats, targets: Floats, folds: Sequence[Fold], categories: Categories, seed: int
) -> float:
    heads = head.fit(features, targets, [fold.train for fold in folds], categories, seed)
    scores = np.vstack([fitted.scores(features[fold.held]) for fitted, fold in zip(heads, folds, strict=True)])
    rows = np.concatenate([fold.held for fold in folds])
    return break_even(scores, np.ones(len(rows), np.bool_), targets[rows], categories)
