"""The study of taxonomic graphs: twelve base learners, and ensembles of the best and the worst of them.

A quarter of the patents is set aside for testing. All else is fitted, searched and ranked on the rest.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

from patentcat.errors import InputError
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.ensemble import Learner, score_members
from patentcat.model.fusions.base import Calibration
from patentcat.model.fusions.tempered import Tempered
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.evaluation.scores import break_even
from patentcat_training.fitting.fusions.blend import fit_calibration
from patentcat_training.fitting.fusions.rules import RuleSpec
from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.heads.logistic import LogisticSpec
from patentcat_training.fitting.heads.neighbours import NeighboursSpec
from patentcat_training.fitting.heads.network import NetworkSpec
from patentcat_training.fitting.heads.svm import SvmSpec
from patentcat_training.fitting.out_of_fold import OutOfFold
from patentcat_training.fitting.search_space import Search
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.search.parallel import Progress
from patentcat_training.search.trials import Setting, Trials, best, search_stacks
from patentcat_training.studies.sample import LEAST_PATENTS, check_size

Stages = Callable[[str], AbstractContextManager[Progress]]
"""Given a stage's name, what to tell of the progress within it."""
FEATURES = TEXT, IPC, CPC = "text", "ipc", "cpc"
RULES: tuple[Literal["sum", "product", "min", "max"], ...] = ("sum", "product", "min", "max")
STACKERS = SvmSpec(), NeighboursSpec(k=25), LogisticSpec(c=1), NetworkSpec()
_TEST_PARTS = 4


@dataclass(frozen=True, eq=False)
class Base:
    """A base learner, with the settings that its search chose."""

    name: str
    feature: str
    setting: Setting
    tried: list[tuple[Setting, float]]
    cross_validated: float
    fitted: Learner
    tested: float
    test_patents: int
    """Those that have its feature. Both of its scores are on such patents only."""


class Fused(NamedTuple):
    members: tuple[Base, Base]
    fusion: StackSpec | RuleSpec
    tried: list[tuple[StackSpec, float]]
    cross_validated: float
    tested: float
    alone: tuple[float, ...]
    """The members' test scores on the same patents as the ensemble's: those that have a feature of either."""


class TaxonomyFindings(NamedTuple):
    train: Dataset
    test: Dataset
    search: Search
    ranked: dict[str, list[Base]]
    """For each feature that enough patents have, its learners from best to worst."""
    ensembles: list[Fused]
    codes_alone: list[Fused]


def run_taxonomy(data: Dataset, scheme: Scheme, seed: int, search: Search, stages: Stages) -> TaxonomyFindings:
    check_size(data)
    part = scheme.part_for({code for patent in data.patents for code in patent.cpc + patent.ipc})
    train, test = map(data.take, split(data, np.arange(len(data)), _TEST_PARTS, seed)[0])
    trials, tests = Trials(train, part, seed), Trials(test, part, seed)
    ranked = _base_learners(trials, tests, search, stages)
    ends = {feature: (bases[-1], bases[0]) for feature, bases in ranked.items()}
    pairs = [*product(ends.get(TEXT, ()), ends.get(IPC, ()) + ends.get(CPC, ()))]
    codes = [(ranked[IPC][0], ranked[CPC][0])] if IPC in ranked and CPC in ranked else []
    fused = _ensembles(pairs + codes, trials, tests, search, stages)
    with_text = [one for one in fused if one.members in pairs]
    return TaxonomyFindings(train, test, search, ranked, with_text, fused[len(with_text) :])


def _base_learners(trials: Trials, tests: Trials, search: Search, stages: Stages) -> dict[str, list[Base]]:
    recipe, learners = Recipe.read("paper-learners"), {}
    for name, learner in recipe.learners.items():
        [view], feature = learner.views, name.partition("-")[0]  # type: ignore[union-attr]
        views = {feature: recipe.views[view]}
        if len(np.unique(trials.data.groups[trials.readable(views)])) >= LEAST_PATENTS // 2:
            searched: Any = learner.model_copy(update={"views": {feature: 1}, "search": search})
            learners[name] = Setting(searched, views)
    if not learners:
        raise InputError("Too few of the patents have a title, an abstract or codes for this study.")
    with stages("Base learners") as progress:
        tried = trials.search(learners, progress)
    chosen, rows = {name: best(results) for name, results in tried.items()}, np.arange(len(trials.data))
    fitted = trials.fit([setting for setting, _ in chosen.values()], [Fold(rows, rows[:0])])
    ranked: dict[str, list[Base]] = {}
    for (name, (setting, score)), [whole] in zip(chosen.items(), fitted, strict=True):
        if whole:
            [feature], member_scores = setting.views, score_members([whole], tests.whole)
            tested = _score(tests, setting.views, member_scores.scores[0], member_scores.known[0])
            base = Base(name, feature, setting, tried[name], score, whole, tested, tests.readable(setting.views).sum())
            ranked.setdefault(feature, []).append(base)
    return {feature: sorted(group, key=lambda base: -base.cross_validated) for feature, group in ranked.items()}


def _ensembles(
    pairs: list[tuple[Base, Base]], trials: Trials, tests: Trials, search: Search, stages: Stages
) -> list[Fused]:
    bases, folds = list({base: None for pair in pairs for base in pair}), trials.folds(search.folds)
    with stages("Out-of-fold scores") as progress:
        by_fold = dict(zip(bases, trials.fit([base.setting for base in bases], folds, progress), strict=True))
    context, kept = trials.context([base.setting for base in bases]), {}
    for pair in pairs:
        members: list[Any] = [by_fold[base] for base in pair]
        if all(map(all, members)):
            held = OutOfFold(context, [fold.held for fold in folds], members, np.ones(2))
            kept[pair] = held, fit_calibration(held)
    stacks = {(pair, head): (StackSpec(head=head, search=search), *kept[pair]) for pair in kept for head in STACKERS}
    with stages("Stacking") as progress:
        tried = search_stacks(stacks, trials.seed, progress)
    fusions = {pair: [tried[pair, head] for head in STACKERS] for pair in kept}
    return [one for pair in kept for one in _fuse(pair, *kept[pair], fusions[pair], trials, tests)]


def _fuse(
    pair: tuple[Base, Base],
    held: OutOfFold,
    calibration: Calibration,
    stacks: list[list[tuple[StackSpec, float]]],
    trials: Trials,
    tests: Trials,
) -> list[Fused]:
    views = pair[0].setting.views | pair[1].setting.views
    inner, outer = held.member_scores(), score_members([base.fitted for base in pair], tests.whole)
    alone = tuple(_score(tests, views, outer.scores[at], outer.known[at]) for at in (0, 1))
    fused, asked = [], trials.readable(views)[held.rows]

    def tested(fusion: Tempered) -> float:
        return _score(tests, views, fusion.logits(outer, calibration), outer.patterns > 0)

    for tried in stacks:
        stack, score = best(tried)
        fitted = stack.fit(held, held.trust, calibration, trials.seed)
        # A stack is searched on the patents that some member answered. Here the others count as wrong.
        score *= np.count_nonzero(inner.patterns) / asked.sum()
        fused.append(Fused(pair, stack, tried, score, tested(fitted), alone))
    for spec in (RuleSpec(kind=kind) for kind in RULES):
        rule = spec.fit(held, held.trust, calibration, trials.seed)
        logits, known = rule.logits(inner, calibration), inner.patterns > 0
        score = break_even(logits[asked], known[asked], held.targets[asked], held.categories)
        fused.append(Fused(pair, spec, [], score, tested(rule), alone))
    return fused


def _score(tests: Trials, views: Mapping[str, Any], scores: Floats, known: Bools) -> float:
    asked = tests.readable(views)
    return break_even(scores[asked], known[asked], tests.targets[asked], tests.data.categories)
