"""Every head, fusion and partition: trained, bundled, reloaded and classifying with its breakdown."""

import random

import numpy as np
import pytest

from patentcat.bundles.format import read_bundle, write_bundle
from patentcat.model.ensemble import score_members
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.evaluation.scores import score
from patentcat_training.fit import fit
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.recipes.recipe import Recipe

HEADS = ("logistic", "svm", "neighbours", "network")
VIEWS = {"text": {"kind": "text"}, "ipc": {"kind": "trees", "fields": ["ipc"]}}
PAIR = {"text": {"views": {"text": 1}}, "ipc": {"views": {"ipc": 1}, "head": {"kind": "neighbours", "k": 3}}}
DESIGNS = {
    **{kind: {"fusion": {"kind": kind}} for kind in ("mean", "product", "min", "max", "median", "vote", "experts")},
    **{f"stack-{kind}": {"fusion": {"kind": "stack", "head": {"kind": kind}}} for kind in (*HEADS, "ridge")},
    **{kind: {"learners": {view: {"views": {view: 1}, "head": {"kind": kind}} for view in VIEWS}} for kind in HEADS},
    **{kind: {"partition": {"kind": kind}, "fusion": {"kind": "mean"}} for kind in ("bagging", "adaboost", "sections")},
    "frequency": {"partition": {"kind": "frequency", "threshold": 15}, "fusion": {"kind": "stack"}},
    "nested": {
        "partition": {"kind": "bagging", "count": 2},
        "learners": {"pair": {"learners": PAIR, "fusion": {"kind": "stack"}, "folds": 2}, "ipc": PAIR["ipc"]},
    },
}


def recipe(**changes):
    return Recipe.model_validate({"name": "own", "views": VIEWS, "learners": PAIR, "folds": 3} | changes)


def fitted(patents, recipe, target="labels"):
    return fit(Dataset.of(patents, NO_SCHEME, target), recipe)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("most_labels", [1, 2])
def test_a_design_is_trained_bundled_and_served(design, most_labels, invent, tmp_path):
    patents = [p._replace(ipc=()) if at % 4 == 0 else p for at, p in enumerate(invent(60, most_labels=most_labels))]
    patents.append(patents[1]._replace(id="XX9", abstract="tidal barrage sluice", title="Tide", labels=("tide",)))
    model = fitted(patents, recipe(**DESIGNS[design]))
    write_bundle(model, tmp_path)
    loaded, new = read_bundle(tmp_path), invent(30, seed=1, most_labels=most_labels)
    assert score([loaded.predict(new)])["micro_f1"] > 0.75
    asked = [new[0], new[1]._replace(ipc=()), new[2]._replace(title="", abstract=""), {"title": "qqq zzz"}]
    whole, text, codes, nothing = results = loaded.classify(asked)
    assert results == model.classify(asked)
    assert loaded.classify(asked[:1], explain=True)[0]["probabilities"] == pytest.approx(
        whole["probabilities"], abs=1e-4
    )
    assert new[1].labels[0] in text["labels"] and new[2].labels[0] in codes["labels"] and nothing["label"] is None
    assert all(own["probabilities"] for own in whole["learners"].values())
    assert all(own["probabilities"] is None for name, own in text["learners"].items() if name.startswith("ipc"))
    assert most_labels > 1 or sum(text["probabilities"].values()) == pytest.approx(1)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_design_is_fitted_on_three_patents(design, invent):
    [result] = fitted(invent(3), recipe(**DESIGNS[design])).classify(invent(1))
    assert sum(result["probabilities"].values()) == pytest.approx(1)


@pytest.mark.parametrize("design", ["product", "vote", "max", "experts", "stack-neighbours", "stack-network"])
def test_probabilities_are_honest_where_a_third_of_the_labels_are_drawn_at_random(design, invent):
    rng = random.Random(0)
    patents = [
        p._replace(labels=(rng.choice(["battery", "solar", "wind"]),)) if rng.random() < 1 / 3 else p
        for p in invent(900)
    ]
    said = fitted(patents[:300], recipe(**DESIGNS[design])).predict(patents[300:])
    assert said.probabilities.max(axis=1).mean() == pytest.approx(score([said])["accuracy"], abs=0.07)


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("paper", 2),
        ("paper-published", 2),
        ("paper-codes", 2),
        ("paper-learners", 12),
        ("bagging", 5),
        ("adaboost", 5),
        ("sections", 2),
        ("experts", 2),
        ("label-frequency", 2),
        ("learner-types", 4),
        ("architectures", 2),
        ("training-methods", 2),
        ("ensemble-of-ensembles", 2),
    ],
)
def test_the_papers_recipes(name, members, invent):
    patents = [p for at, p in enumerate(invent(60, most_labels=2)) if at % 3 or at < 24]
    model = fitted(patents, Recipe.read(name).model_copy(update={"folds": 2}), "main-label")
    assert len(model.ensemble.members) == members
    assert score([model.predict(invent(30, seed=1))])["accuracy"] > 0.7


class Spy:
    """A member that notes the rows that it is fitted on."""

    def __init__(self):
        self.rows = []

    def fit(self, context, subsets):
        self.rows.append(subsets[0])
        return recipe().learners["text"].fit(context, subsets)


def partitioned(patents, **partition):
    own, spy = recipe(partition=partition), Spy()
    context = TrainingContext(Dataset.of(patents, NO_SCHEME), CodeTrees(NO_SCHEME), own.views, 0)
    return own.partition.fit(spy, context, [context.rows[:-9]]), spy.rows, context


def test_bagging_resamples_within_the_subset(invent):
    _, (one, other), _ = partitioned(invent(69), kind="bagging", count=2)
    assert len(one) == 60 > len(set(one)) and max(*one, *other) < 60 and set(one) != set(other)


def test_adaboost_gives_half_of_the_next_sample_to_the_mistakes(invent):
    patents = [p._replace(labels=("wind",)) if at % 5 == 0 else p for at, p in enumerate(invent(609))]
    variants, (_, second), context = partitioned(patents, kind="adaboost", count=2)
    wrong = score_members(variants["1"].versions, context.whole).scores[0].argmax(axis=1) != context.data.main
    assert wrong[second].mean() == pytest.approx(0.5, abs=0.07) and second.max() < 600
    assert variants["1"].weights == pytest.approx([np.log(1 / wrong[:600].mean() - 1)])


def test_sections_read_one_field_each_and_only_its_first_words(invent):
    variants, _, _ = partitioned(invent(30), kind="sections", first_words=7)
    views = {name: own.versions[0].views[0] for name, own in variants.items() if own.versions}
    assert {name: (view.fields, view.source.limit) for name, view in views.items()} == {
        "title": (("title",), 7),
        "abstract": (("abstract",), 7),
    }


def test_frequency_parts_rare_classes_from_common_ones(invent):
    _, (rare, common), context = partitioned(
        [p for at, p in enumerate(invent(90)) if at % 3 or at < 15], kind="frequency"
    )
    assert set(context.data.main[rare]) == {0} and set(context.data.main[common]) == {1, 2}
