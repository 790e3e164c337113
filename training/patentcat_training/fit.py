"""From labelled patents and a recipe to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Array
from patentcat.model.ensemble import Ensemble
from patentcat.model.first_pass import FirstPass
from patentcat.model.fusions.base import probabilities
from patentcat.model.model import Model, pack_codes
from patentcat.model.scope import Scope
from patentcat.model.training_labels import TrainingLabels
from patentcat.model.views.base import FeatureBatch, with_abstract
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.targets import LABELS
from patentcat_training.evaluation.thresholds import tune_thresholds
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.descriptions.fading import MEMBER, alone, say
from patentcat_training.fitting.descriptions.learner import Described, described_learner
from patentcat_training.fitting.partitions import altered
from patentcat_training.fitting.scope.fitting import fit_scope
from patentcat_training.fitting.siblings import fit_siblings
from patentcat_training.fitting.stand_ins import with_stand_ins
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.search.settle import settle

_FADED = 1e-3


class NothingToLearnError(InputError):
    """The patents have none of the fields that the recipe reads."""


@dataclass(frozen=True)
class Fitted:
    """All of a model but its name and its scores."""

    data: Dataset
    recipe: Recipe
    seed: int
    codes: Array
    ensemble: Ensemble
    thresholds: tuple[float, ...]
    scope: Scope
    first_pass: FirstPass | None = None

    def model(self, name: str = "model", scores: dict[str, Any] | None = None, *, keep_labels: bool = False) -> Model:
        """With `scores=None` it is for predicting alone. With `keep_labels`, results can show its patents' labels."""
        return Model(
            name=name,
            version=0,
            categories=self.data.categories,
            target=self.data.target,
            thresholds=self.thresholds,
            recipe=self.recipe.model_dump(mode="json"),
            seed=self.seed,
            data={} if scores is None else self.data.summary(),
            scores=scores or {},
            seen=np.unique([mark for marks in self.data.marks for mark in marks]).astype(np.int64),
            codes=self.codes,
            ensemble=self.ensemble,
            scope=self.scope,
            first_pass=self.first_pass,
            labelled=TrainingLabels.of(self.data.patents) if keep_labels and self.data.target == LABELS else None,
        )


def fit(data: Dataset, recipe: Recipe, scheme: Scheme = NO_SCHEME, seed: int = 0) -> Model:
    """A model without scores."""
    return fit_recipe(data, recipe, scheme, seed).model()


def fit_recipe(
    data: Dataset,
    recipe: Recipe,
    scheme: Scheme = NO_SCHEME,
    seed: int = 0,
    tick: Callable[[], object] = lambda: None,
    expected: Sequence[Patent] | None = None,
) -> Fitted:
    """`tick` is called after each step. With `expected`, only the fusions that those patents call for are fitted."""
    from_labels = len(data) > 0 and (data.has_contrast or not data.described)
    described = described_learner(data, scheme, seed, with_labels=not from_labels) if data.described else None
    labelled = data
    if not described:
        data = with_stand_ins(data, seed)
        from_labels |= len(data) > len(labelled)
    symbols = {code for patent in data.patents for code in patent.cpc + patent.ipc}
    part = scheme.part_for(symbols | (described.subclasses if described else set()))

    def finished(batch: FeatureBatch, ensemble: Ensemble, thresholds: tuple[float, ...]) -> Fitted:
        topic_seed = seed if recipe.off_topic == "detect" else None
        scope = fit_scope(data, batch, ensemble.views, topic_seed, any_language=recipe.reads_any_language)
        return Fitted(labelled, recipe, seed, pack_codes(symbols, part), ensemble, thresholds, scope)

    if not from_labels and data.described:
        if not described:
            raise NothingToLearnError(
                f"The names {', '.join(map(repr, data.classes[:5]))} do not say what their patents are about."
                " Give the categories a description, keywords or codes, or label some patents of each."
            )
        thresholds = (0.5 * data.categories.multi_label,) * len(data.classes)
        return finished(FeatureBatch(data.patents, CodeTrees(part)), alone(described, data.categories), thresholds)
    recipe = settle(recipe, data, part, seed) if len(data) and recipe.has_search else recipe
    context = TrainingContext(data, CodeTrees(part), recipe.views, seed, expected, tick, scheme)
    if expected is not None:
        given = FeatureBatch([with_abstract(patent) for patent in expected], context.trees)
        context.expected = fit_scope(data, context.whole, any_language=recipe.reads_any_language).read(given).patents
    fitted = _fit_ensemble(recipe, context, described) if len(data) else None
    if not fitted:
        fields = sorted(
            {name for learner in recipe.leaves() for view in learner.views for name in recipe.views[view].fields}
        )
        raise NothingToLearnError(
            f"The recipe {recipe.name} reads {', '.join(fields)}, and too few of the patents have any of those."
        )
    ensemble, thresholds = fitted
    first_pass, slow = None, any(view.slow for view in ensemble.views)
    if recipe.sure_margin and slow and not data.categories.multi_label:
        quick = _fit_ensemble(recipe, altered(context, with_slow_views=False, tick=lambda: None), described)
        first_pass = FirstPass(ensemble=quick[0], margin=recipe.sure_margin) if quick else None
    tick()
    return replace(finished(context.whole, ensemble, thresholds), first_pass=first_pass)


def _fit_ensemble(
    recipe: Recipe, context: TrainingContext, described: Described | None
) -> tuple[Ensemble, tuple[float, ...]] | None:
    """With its thresholds. None where no learner has anything to read."""
    data = context.data
    if not (fitted := recipe.fit_members(context, [context.rows])):
        return None
    [(members, held)] = fitted
    if described:
        trust, fading = say(described, context)
        members, held = {**members, MEMBER: described.learner}, held.with_member(described.learner, trust)
    ensemble, thresholds = recipe.fuse(members, held, context.seed), (0.0,) * len(data.classes)
    if data.categories.parents and (
        siblings := fit_siblings(ensemble.fuse(held.member_scores()), held.targets, data.categories)
    ):
        ensemble = ensemble.adjusted_by(siblings)
    if described and fading.shares.max() > _FADED:
        ensemble = ensemble.adjusted_by(fading)
    if data.categories.multi_label:
        thresholds = tune_thresholds(probabilities(ensemble.fuse(held.member_scores()), True), held.targets)
    return ensemble, thresholds
