"""From labelled patents to a model, with scores from cross-validating the whole of that fitting."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from patentcat.cores import cores
from patentcat.errors import InputError
from patentcat.fusions.base import probabilities
from patentcat.model import Model, pack_codes
from patentcat.patent import Patent
from patentcat.predictions import Predictions
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat.training_labels import TrainingLabels
from patentcat_training.dataset import Dataset
from patentcat_training.folds import Fold, split
from patentcat_training.recipe import Recipe
from patentcat_training.scores import score
from patentcat_training.targets import LABELS
from patentcat_training.thresholds import tune_thresholds
from patentcat_training.workbench import CACHED, TrainingContext

FOLDS = 5
_ENOUGH_TESTED = 2500
"""With this many patents held out, an accuracy is known to within two points, and no further fold is fitted."""
_MANY_CLASSES = 100
"""From here on the classes alone keep all cores busy, and two fits at once would only double the memory."""


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: list[Predictions]
    """For each fold, the predictions of a model that was fitted from scratch without it."""


def train(
    data: Dataset,
    recipe: Recipe,
    *,
    name: str = "model",
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    progress: Callable[[int], object] = lambda total: None,
) -> Trained:
    """`progress` is called after each step, with the number of steps in all."""
    folds = split(data, np.arange(len(data)), FOLDS, seed, enough=_ENOUGH_TESTED)
    steps = (len(folds) + 1) * (len(recipe.leaves()) + 1)

    def hold_out(fold: Fold) -> Predictions | None:
        try:
            return predict_fold(data.take(fold.train), data.take(fold.held).patents, recipe, scheme, seed, tick)
        except NothingToLearnError:  # The few patents that have the recipe's fields are all in this fold.
            return None

    def tick() -> None:
        progress(steps)

    # Threads work on whole folds; a threaded BLAS would oversubscribe the cores.
    at_once = cores() if len(data.classes) < _MANY_CLASSES else 1
    with threadpool_limits(1), ThreadPoolExecutor(at_once) as threads:
        final, tested = threads.submit(fit, data, recipe, scheme, seed, tick), threads.map(hold_out, folds)
        try:
            model, held_out = final.result(), [fold for fold in tested if fold]
        finally:
            threads.shutdown(cancel_futures=True)
    if not held_out:
        raise InputError("There are too few distinct patents to test a model on. Label at least five a category.")
    scores = {"method": f"{len(held_out)} of {FOLDS} folds held out in turn", **score(held_out)}
    return Trained(model.model_copy(update={"name": name, "scores": scores, "data": data.summary()}), held_out)


class NothingToLearnError(InputError):
    """The patents have none of the fields that the recipe reads."""


def predict_fold(
    data: Dataset,
    held: Sequence[Patent],
    recipe: Recipe,
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    tick: Callable[[], object] = lambda: None,
) -> Predictions:
    """What a model fitted on `data` says of `held`. Only the fusions that those patents call for are fitted."""
    model = fit(data, recipe, scheme, seed, tick, expected=held)
    return model.predict(held, breakdown=True, backend=CACHED)


def fit(
    data: Dataset,
    recipe: Recipe,
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    tick: Callable[[], object] = lambda: None,
    expected: Sequence[Patent] | None = None,
) -> Model:
    """A model without scores."""
    symbols = {code for patent in data.patents for code in patent.cpc + patent.ipc}
    part = scheme.part_for(symbols)
    recipe = recipe.searched(data, part, seed)
    context = TrainingContext(data, CodeTrees(part), recipe.views, seed, expected, tick, scheme)
    fitted = recipe.fit_members(context, [context.rows]) if len(data) else None
    if not fitted:
        fields = sorted(
            {name for learner in recipe.leaves() for view in learner.views for name in recipe.views[view].fields}
        )
        raise NothingToLearnError(
            f"The recipe {recipe.name} reads {', '.join(fields)}, and too few of the patents have any of those."
        )
    [(members, held)] = fitted
    ensemble, thresholds = recipe.fuse(members, held, seed), (0.0,) * len(data.classes)
    if data.categories.multi_label:
        thresholds = tune_thresholds(probabilities(ensemble.fuse(held.member_scores()), True), held.targets)
    tick()
    return Model(
        name="model",
        version=0,
        categories=data.categories,
        target=data.target,
        thresholds=thresholds,
        recipe=recipe.model_dump(mode="json"),
        seed=seed,
        data={},
        scores={},
        seen=np.unique([mark for marks in data.marks for mark in marks]),
        codes=pack_codes(symbols, part),
        ensemble=ensemble,
        labelled=TrainingLabels.of(data.patents) if data.target == LABELS and expected is None else None,
    )
