"""The study of the ensemble framework: each design beside its members. Every design is a recipe."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.kernels.arrays import Bools, Floats
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat_training.cross_validation import FOLDS, predict_fold
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import Fold, split
from patentcat_training.evaluation.scores import break_even, calibration_error
from patentcat_training.fit import NothingToLearnError
from patentcat_training.fitting.ensemble import EnsembleSpec
from patentcat_training.fitting.fusions.blend import BlendSpec
from patentcat_training.fitting.fusions.rules import RuleSpec
from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.heads.neural import NeuralSpec
from patentcat_training.fitting.learner import LearnerSpec
from patentcat_training.fitting.partitions import AdaBoost, Bagging, Frequency, Sections
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.search.parallel import Progress, run_all
from patentcat_training.studies.sample import check_size

NEURAL = ("bi-lstm", "neural", "neural-sections")
COUNTS = (3, 5, 7)
SINGLE = "single learner"
HORIZONTAL, HETEROGENEOUS = ("bagging", "adaboost"), ("learner-types", "architectures", "training-methods")
NESTED = (*HORIZONTAL, "label-frequency", *HETEROGENEOUS)
SOLE, RESAMPLED, SECTIONS, FREQUENCY, LEARNERS, OF_ENSEMBLES, FUSIONS, FURTHER = range(8)
Key = tuple[int, str]
"""A design's group, which is its table, and its name."""


class DesignResult(NamedTuple):
    """On all the test patents. An abstention counts as wrong."""

    score: float
    members: dict[str, float]
    on_its_classes: dict[str, float]
    """For the members of a partition by frequency: the score on the patents of the classes that each was shown."""
    calibration_error: float


class FrameworkFindings(NamedTuple):
    data: Dataset
    folds: list[Fold]
    outcomes: dict[Key, DesignResult]


class _Said(NamedTuple):
    probabilities: Floats
    """[patent, class], NaN for an abstention."""
    members: dict[str, Floats]
    rare: Bools
    confidence: Floats
    chosen: Bools
    """[patent]: whether it is in a class that a partition by frequency took as rare."""


def _on_bi_lstm(name: str, recipe: Recipe) -> Recipe:
    """The design with the paper's networks in the place of its learners."""
    neural = Recipe.read("neural")
    learners = {key: member.model_copy(update={"head": NeuralSpec()}) for key, member in recipe.learners.items()}
    if name == "learner-types":
        learners = neural.learners
    elif name == "architectures":
        learners = {f"{n}-units": LearnerSpec(views={"words": 1}, head=NeuralSpec(units=n)) for n in (100, 200)}
    return recipe.model_copy(update={"views": neural.views, "learners": learners})


def designs(further: Sequence[Recipe] = (), base: str = "ridge") -> dict[Key, Recipe]:
    """`base` is the base classifier: `ridge`, or the paper's `bi-lstm`."""
    read = {name: Recipe.read(name) for name in (*NESTED, "sections", "experts")}
    if base == "bi-lstm":
        read = {name: _on_bi_lstm(name, recipe) for name, recipe in read.items()}
    found = {(SOLE, SINGLE): read["bagging"].model_copy(update={"partition": None})}
    for name, kind in zip(HORIZONTAL, (Bagging, AdaBoost), strict=True):
        for count in COUNTS:
            update = {"partition": kind(count=count)}
            found[RESAMPLED, f"{name} of {count}"] = read[name].model_copy(update=update)
    found[SECTIONS, "sections"], found[FREQUENCY, "label-frequency"] = read["sections"], read["label-frequency"]
    found |= {(LEARNERS, name): read[name] for name in HETEROGENEOUS}
    for name in NESTED:
        inner = EnsembleSpec(**{key: getattr(read[name], key) for key in EnsembleSpec.model_fields})
        update = {"learners": {name: inner}, "partition": Sections(), "fusion": RuleSpec(kind="mean")}  # type: ignore[dict-item]
        found[OF_ENSEMBLES, name] = read[name].model_copy(update=update)
    fusions = [*(RuleSpec(kind=kind) for kind in ("mean", "median", "vote")), StackSpec(), read["experts"].fusion]
    found |= {
        (FUSIONS, fusion.kind): read["sections"].model_copy(update={"fusion": fusion})
        for fusion in [*fusions, BlendSpec()]
    }
    return found | {(FURTHER, recipe.name): recipe for recipe in further}


def without_codes(data: Dataset, scheme: Scheme) -> Dataset:
    """The framework is about text, and labels often come from the codes."""
    patents = [patent._replace(cpc=(), ipc=()) for patent in data.patents]
    if all(patent.is_empty for patent in patents):
        raise InputError("This study reads text only, and none of the patents has any.")
    return Dataset.of(patents, scheme, data.target)


def run_framework(
    data: Dataset, scheme: Scheme, seed: int, recipes: dict[Key, Recipe], tested: int, progress: Progress | None = None
) -> FrameworkFindings:
    """Folds are held out in turn until `tested` patents have been."""
    check_size(data)
    folds = split(data, np.arange(len(data)), FOLDS, seed, enough=tested)

    # The slowest designs go first, so that no core is left to finish one alone.
    order = sorted(recipes, key=lambda key: key[0] not in (FURTHER, OF_ENSEMBLES))
    tasks = [
        (data, fold, recipes[key], scheme if key[0] == FURTHER else NO_SCHEME, seed) for key in order for fold in folds
    ]
    answers = iter(run_all(_hold_out, tasks, progress))
    said = {key: [next(answers) for _ in folds] for key in order}
    targets = data.targets()[np.concatenate([fold.held for fold in folds])]
    return FrameworkFindings(data, folds, {key: _outcome(said[key], targets, data.categories) for key in recipes})


def _hold_out(data: Dataset, fold: Fold, recipe: Recipe, scheme: Scheme, seed: int) -> _Said:
    train, held = map(data.take, fold)
    in_rare: Bools = np.zeros(len(held), np.bool_)
    if isinstance(recipe.partition, Frequency):
        in_rare = held.targets() @ recipe.partition.rare(train.targets() > 0) > 0
    try:
        # The paper's designs give every patent a class.
        said = predict_fold(train, held.patents, recipe.model_copy(update={"off_topic": "ignore"}), scheme, seed)
    except NothingToLearnError:
        nothing = np.full((len(held), len(data.classes)), np.nan)
        return _Said(nothing, {}, in_rare, nothing[:, 0], nothing > 0)
    assert said.breakdown is not None
    members = np.where(said.known[:, :, None], said.breakdown, np.nan)
    by_name = dict(zip(said.model.ensemble.members, members, strict=True))
    return _Said(said.probabilities, by_name, in_rare, said.confidence, said.chosen)


def _outcome(folds: Sequence[_Said], targets: Floats, categories: Categories) -> DesignResult:
    def score(said: Floats, rows: Bools | slice = slice(None)) -> float:
        return break_even(said[rows], ~np.isnan(said[rows, 0]), targets[rows], categories)

    fused, rare = np.vstack([fold.probabilities for fold in folds]), np.concatenate([fold.rare for fold in folds])
    members = {
        name: np.vstack([fold.members.get(name, fold.probabilities * np.nan) for fold in folds])
        for name in {name: None for fold in folds for name in fold.members}
    }
    by_frequency = {name: score(said, rare == name.endswith("-rare")) for name, said in members.items() if rare.any()}
    right = (np.vstack([fold.chosen for fold in folds]) == (targets > 0)).all(axis=1)
    error = calibration_error(np.concatenate([fold.confidence for fold in folds]), right)
    return DesignResult(score(fused), {name: score(said) for name, said in members.items()}, by_frequency, error)
