"""From a recipe with searches to one with the settings that they chose."""

from collections.abc import Mapping
from typing import Any, TypeVar

from patentcat.taxonomy.scheme import Scheme
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.ensemble import EnsembleSpec
from patentcat_training.fitting.fusions.blend import fit_calibration
from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.learner import LearnerSpec
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.search.trials import Setting, Trials, best, search_stacks

E = TypeVar("E", bound=EnsembleSpec)


def settle(recipe: Recipe, data: Dataset, scheme: Scheme, seed: int) -> Recipe:
    """The learners are settled first, since a stack is searched on what they then say."""
    trials = Trials(data, scheme, seed)
    chosen = {path: best(tried)[0] for path, tried in trials.search(searched_learners(recipe)).items()}
    recipe = with_settings(recipe, chosen)
    return _with_stacks(recipe, TrainingContext(data, trials.whole.trees, recipe.views, seed, scheme=scheme))


def searched_learners(recipe: Recipe) -> dict[str, Setting]:
    return {
        path: Setting(learner, {name: recipe.views[name] for name in learner.views})
        for path, learner in recipe.walk()
        if isinstance(learner, LearnerSpec) and learner.search
    }


def with_settings(recipe: Recipe, chosen: Mapping[str, Setting]) -> Recipe:
    """A learner whose search changed a view gets a copy, since others may share the original."""
    views = dict(recipe.views)

    def settled(member: Any, path: str) -> Any:
        if isinstance(member, EnsembleSpec):
            learners = {
                name: settled(child, f"{path}/{name}".removeprefix("/")) for name, child in member.learners.items()
            }
            return member.model_copy(update={"learners": learners})
        if path not in chosen:
            return member
        learner, tuned = chosen[path]
        names = {name: name if view == recipe.views[name] else f"{path}/{name}" for name, view in tuned.items()}
        views.update({names[name]: view for name, view in tuned.items()})
        return learner.model_copy(update={"views": {names[name]: share for name, share in learner.views.items()}})

    result: Recipe = settled(recipe, "")
    used = {name for leaf in result.leaves() for name in leaf.views}
    return result.model_copy(update={"views": {name: view for name, view in views.items() if name in used}})


def _with_stacks(ensemble: E, context: TrainingContext) -> E:
    learners = {
        name: _with_stacks(member, context) if isinstance(member, EnsembleSpec) else member
        for name, member in ensemble.learners.items()
    }
    ensemble, fusion = ensemble.model_copy(update={"learners": learners}), ensemble.fusion
    if isinstance(fusion, StackSpec) and fusion.search and (fitted := ensemble.fit_members(context, [context.rows])):
        [(_, held)] = fitted
        fusion, _ = best(search_stacks({0: (fusion, held, fit_calibration(held))}, context.seed)[0])
    return ensemble.model_copy(update={"fusion": fusion})
