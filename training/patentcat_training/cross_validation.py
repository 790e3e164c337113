"""Fits a model, and cross-validates the whole of that fitting."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count

import numpy as np
from threadpoolctl import threadpool_limits

from patentcat.errors import InputError
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.system.cores import cores
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.data.sample import random_sample
from patentcat_training.fit import Fitted, NothingToLearnError, fit_recipe
from patentcat_training.fitting.context import CACHED
from patentcat_training.fitting.heads.subsets import quiet_solvers
from patentcat_training.recipes.recipe import Recipe

FOLDS = 5
_ENOUGH_TESTED = 2500
"""With this many patents held out, an accuracy is known to within two points, and no further fold is fitted."""
_ENOUGH_TO_CHECK = 30_000
"""The most patents to fit a model on that only looks for doubtful labels."""
_LEAST_TESTED = 10
"""A model that rests on descriptions gets no scores from fewer labels than this."""
_MANY_CLASSES = 100
"""From here on the classes alone keep all cores busy, and two fits at once would only double the memory."""
PoolClassifier = Callable[[Model], list[list[str]]]
"""Is given the model before it is tested, and gives its labels for the patents of `Dataset.pool`."""


@dataclass(frozen=True)
class CrossValidated:
    fitted: Fitted
    held_out: list[Predictions]
    """For each fold, the predictions of a model that was fitted from scratch without it. None for a first sort."""
    folds: Sequence[Fold] = ()
    pool_labels: list[list[str]] | None = None
    """The model's labels for the unlabelled patents, if they are known."""

    @property
    def method(self) -> str:
        return f"{len(self.held_out)} of {FOLDS} folds held out in turn"


def cross_validate(
    data: Dataset,
    recipe: Recipe,
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
    classify_pool: PoolClassifier | None = None,
) -> CrossValidated:
    """`progress` is called after each step, with the steps done and those in all. What it raises ends the work."""
    if (data.described and len(data) < _LEAST_TESTED) or ((data.described or data.pool) and not data.has_contrast):
        with threadpool_limits(1), quiet_solvers():
            fitted = fit_recipe(data, recipe, scheme, seed)
        progress(1, 1)
        return CrossValidated(fitted, [], pool_labels=classify_pool(fitted.model(scores={})) if classify_pool else None)
    # Every patent of a random sample needs its out-of-fold prediction.
    enough = np.inf if random_sample(data.patents) else _ENOUGH_TESTED
    folds = split(data, np.arange(len(data)), FOLDS, seed, enough=enough)
    done, steps = count(1), (len(folds) + 1) * (len(recipe.leaves()) + 1)

    def hold_out(fold: Fold) -> Predictions | None:
        try:
            return predict_fold(data.take(fold.train), data.take(fold.held).patents, recipe, scheme, seed, tick)
        except NothingToLearnError:  # The few patents that have the recipe's fields are all in this fold.
            return None

    def tick() -> None:
        progress(next(done), steps)

    # Threads work on whole folds; a threaded BLAS would oversubscribe the cores.
    with threadpool_limits(1), quiet_solvers(), _threads(data) as threads:
        final = threads.submit(fit_recipe, data, recipe, scheme, seed, tick)
        pool_labels = classify_pool(final.result().model(scores={})) if classify_pool else None
        tested = threads.map(hold_out, folds)
        try:
            fitted, held_out = final.result(), [fold for fold in tested if fold]
        finally:
            threads.shutdown(cancel_futures=True)
    if not held_out:
        raise InputError("There are too few distinct patents to test a model on. Label at least five a category.")
    return CrossValidated(fitted, held_out, folds, pool_labels)


def predict_unscored(tested: CrossValidated) -> list[Predictions]:
    """Out-of-fold predictions for the patents of the folds that were skipped, so that every label can be checked.

    They come from the recipe `fast`, fitted twice, and count towards no score.
    """
    data, seed = tested.fitted.data, tested.fitted.seed
    rows = np.arange(len(data))
    halves = split(data, np.setdiff1d(rows, np.concatenate([f.held for f in tested.folds])), 2, seed, enough=np.inf)

    def hold_out(fold: Fold) -> Predictions | None:
        others = np.random.default_rng(seed).permutation(np.setdiff1d(rows, fold.held))[:_ENOUGH_TO_CHECK]
        train, held = data.take(np.sort(others)), data.take(fold.held).patents
        try:
            return predict_fold(train, held, Recipe.read("fast"), seed=seed)
        except NothingToLearnError:
            return None

    with threadpool_limits(1), quiet_solvers(), _threads(data) as threads:
        return [fold for fold in threads.map(hold_out, halves) if fold]


def _threads(data: Dataset) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores() if len(data.classes) < _MANY_CLASSES else 1)


def predict_fold(
    data: Dataset,
    held: Sequence[Patent],
    recipe: Recipe,
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    tick: Callable[[], object] = lambda: None,
) -> Predictions:
    """What a model fitted on `data` says of `held`. Only the fusions that those patents call for are fitted."""
    model = fit_recipe(data, recipe, scheme, seed, tick, expected=held).model()
    return model.predict(held, breakdown=True, backend=CACHED)
