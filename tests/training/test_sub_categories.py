import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patentcat.categories import Categories
from patentcat.files import Reader
from patentcat.hierarchy import levels
from patentcat.patent import Patent
from patentcat_training import Category, train
from patentcat_training.data.relabelling import Relabeller, classes_among
from patentcat_training.evaluation.evaluate import evaluate
from patentcat_training.fitting.siblings import fit_siblings

TREE = {"solar": "Power > Solar", "wind": "Power > Wind", "battery": "Storage"}


def nested(patents, vague=0):
    """Every `vague`-th patent on power is labelled with the parent alone."""
    return [
        p._replace(labels=tuple(TREE[x].split(" >")[0] if vague and at % vague == 0 else TREE[x] for x in p.labels))
        for at, p in enumerate(patents)
    ]


@pytest.fixture(scope="module")
def tree_model(invent):
    return train(nested(invent(60), vague=4), None)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("A > B > C", 3),
        ("Tools>Editing", 2),
        ("Nets > 5G", 2),
        ("Power>5 kW", 1),
        ("Cells <pouch> type", 1),
        ("a->b", 1),
    ],
)
def test_names_give_the_tree(name, count):
    assert len(levels(name)) == count


def test_a_parent_is_no_class_but_has_scores(tree_model):
    assert tree_model.classes == tuple(sorted(TREE.values()))
    assert not tree_model.multi_label
    assert tree_model.scores["parents"]["Power"]["support"] == 40
    assert [row["support"] for row in tree_model.scores["classes"].values()] == [15, 15, 20]
    assert tree_model.scores["accuracy"] > 0.9


def test_a_parent_with_one_child_stays_a_class():
    assert classes_among(["Tools", "Tools > Editing"]) == ("Tools", "Tools > Editing")


def test_a_patent_of_an_unsure_kind_says_so(invent):
    patents = invent(90)
    kinds = {"wind": ["Wind > Onshore", "Wind > Offshore", "Wind > Airborne"]}
    patents = [p._replace(labels=(kinds.get(p.labels[0], p.labels * 3)[at // 3 % 3],)) for at, p in enumerate(patents)]
    results = train(patents, None).classify(invent(15, seed=1))
    unsure = [result for result in results if result.get("sure_of") == "Wind"]
    assert 3 <= len(unsure) <= 5
    for result in unsure:
        assert "surely Wind" in result["warnings"][0]
        assert result["parents"]["Wind"] == pytest.approx(sum(result["probabilities"][x] for x in kinds["wind"]))


def test_a_table_has_the_parents_and_can_be_corrected(tree_model, invent):
    frame = pd.DataFrame([{"id": p.id, "abstract": p.abstract, "cpc": p.cpc[0]} for p in invent(3, seed=1)])
    results = tree_model.annotate(frame)
    assert list(results["parent of category"].fillna("")) == ["", "Power", "Power"]
    assert results["parent probability"][1] >= results["probability"][1]
    results.loc[0, "category"] = "Power"
    assert [patent.labels for patent in Reader(results).patents()] == [("Power",), None, None]
    again = tree_model.annotate(results)
    assert list(again.columns) == list(results.columns)
    assert again["parent of category"][0] == "Power"


def test_several_labels_may_be_parents(invent, tmp_path):
    model = train(nested(invent(90, most_labels=2), vague=4), None, report=tmp_path / "report.html")
    assert model.multi_label
    assert model.scores["parents"]["Power"]["f1"] > 0.9


def test_evaluating_reads_parents_and_former_names(invent):
    model = train(invent(30), None, categories=[Category(new, former_names=[old]) for old, new in TREE.items()])
    _, scores = evaluate(model, invent(15, seed=1) + nested(invent(15, seed=2), vague=1))
    assert scores["accuracy"] > 0.9
    assert not scores["warnings"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("tools>editing",), ("Methods > Editing",)),
        (("Editing",), ("Methods > Editing",)),
        (("Tools > Vectors",), ("Methods > Vectors",)),
        (("Tools", "Methods > Editing"), ("Methods > Editing",)),
    ],
)
def test_labels_follow_the_categories(written, read):
    names = Relabeller([Category("Methods", former_names=["Tools"]), Category("Methods > Editing")])
    assert names.relabelled([Patent(labels=written)])[0].labels == read


def test_a_parent_can_be_renamed_to_a_child_of_itself():
    names = Relabeller([Category("Tools > General", former_names=["Tools"])])
    found = names.relabelled([Patent(labels=("Tools",)), Patent(labels=("Tools > Vectors",))])
    assert [patent.labels for patent in found] == [("Tools > General",), ("Tools > Vectors",)]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.floats(0.01, 1), min_size=4, max_size=4), st.booleans())
def test_a_parent_is_as_likely_as_any_child(shares, multi_label):
    categories = Categories(names=("A > B > x", "A > B > y", "A > z", "C"), multi_label=multi_label)
    row = np.array([shares]) / (1 if multi_label else sum(shares))
    [[top, middle]] = categories.of_parents(row)
    assert 1 >= top >= middle >= row[0, :2].max() - 1e-9


def test_a_class_gains_from_its_siblings_evidence():
    rng, categories = np.random.default_rng(0), Categories(names=("A > x", "A > y", "B"), multi_label=True)
    in_a = rng.random(400) < 0.3
    targets = np.column_stack([in_a, in_a & (rng.random(400) < 0.5), ~in_a]).astype(float)
    logits = np.column_stack([6 * in_a - 3, np.full(400, -2.0), 3 - 6 * in_a])
    adjusted = fit_siblings(logits, targets, categories).adjusted(logits, None)
    assert adjusted[in_a, 1].mean() > adjusted[~in_a, 1].mean() + 1
