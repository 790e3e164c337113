import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.bundles.format import write_bundle
from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import split
from patentcat_training.evaluation.scores import score


@pytest.mark.parametrize("recipe", ["default", "fast", "codes-only"])
def test_a_recipe_learns(invent, train_on, recipe):
    model, fresh = train_on(invent(45), recipe).model, invent(60, seed=1)
    assert model.scores["accuracy"] > 0.9
    assert score([model.predict(fresh)])["accuracy"] > 0.9
    assert recipe != "codes-only" or model.predict([fresh[0]._replace(cpc=(), ipc=())]).label == [None]


def test_the_same_data_and_seed_give_the_same_files(invent, train_on, model, tmp_path):
    def files(name, one):
        (tmp_path / name).mkdir()
        write_bundle(one, tmp_path / name)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("first", model) == files("again", train_on(invent(60)).model)


def test_random_labels_score_chance_even_where_each_patent_has_a_twin(invent, train_on):
    """Any leak from a test fold, through prototypes, fusion or a twin, would show as skill."""
    rng = random.Random(0)
    patents = [patent._replace(labels=(rng.choice("ab"),)) for patent in invent(150)]
    twins = [patent._replace(id=None) for patent in patents]
    scores = train_on(patents + twins).model.scores
    assert scores["accuracy"] < 0.6
    assert scores["calibration_error"] < 0.15


@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from("ab")), min_size=2), st.integers(0, 9))
def test_folds_part_the_patents_and_keep_families_whole(members, seed):
    members += [(20, "a"), (21, "b")]
    patents = [Patent(title=f"t{at}", family=f"F{family}", labels=(own,)) for at, (family, own) in enumerate(members)]
    folds = split(Dataset.of(patents, NO_SCHEME), np.arange(len(patents)), 5, seed)
    assert sorted(row for fold in folds for row in fold.held) == list(range(len(patents)))
    for train, held in folds:
        assert not {patents[row].family for row in train} & {patents[row].family for row in held}


def test_five_a_class_train_and_smaller_classes_are_named(invent, train_on):
    patents = [*invent(15), Patent(title="Bread oven", labels=("bakery",))]
    assert "'bakery' (1)" in Dataset.of(patents, NO_SCHEME).warnings(patents)[0]
    model = train_on(patents).model
    assert model.classes == ("bakery", "battery", "solar", "wind")
    assert score([model.predict(invent(30, seed=1))])["accuracy"] > 0.9


def test_a_model_trained_on_cpc_reads_ipc(invent, train_on):
    model = train_on([patent._replace(ipc=()) for patent in invent(45)]).model
    only_ipc = [Patent(ipc=patent.ipc, labels=patent.labels) for patent in invent(30, seed=1)]
    assert score([model.predict(only_ipc)])["accuracy"] > 0.9


def test_one_category_against_none(invent, train_on):
    patents = [p._replace(labels=p.labels * (p.labels == ("wind",))) for p in invent(45)]
    model = train_on(patents).model
    assert model.predict(invent(3, seed=1)).labels == [[], [], ["wind"]]


@pytest.mark.parametrize(
    ("change", "recipe", "message"),
    [
        (lambda p: p._replace(labels=("a",)), "default", "nothing to tell apart"),
        (lambda p: p._replace(labels=None), "default", "No patent has both"),
        (lambda p: p._replace(labels=(p.id,)), "default", "the right column"),
        (lambda p: p._replace(family="one"), "default", "too few distinct"),
        (lambda p: p._replace(cpc=(), ipc=()), "codes-only", "reads cpc, ipc"),
    ],
)
def test_data_that_cannot_be_learned_is_refused(invent, train_on, change, recipe, message):
    with pytest.raises(InputError, match=message):
        train_on(list(map(change, invent(30))), recipe)


def test_claims_are_learned_from_where_enough_patents_have_them(invent, train_on):
    patents = [p._replace(title=p.id, abstract="A frame.", claims=p.abstract, cpc=(), ipc=()) for p in invent(45)]
    assert train_on(patents).model.scores["accuracy"] > 0.9
    assert "full-text" not in train_on(invent(45, seed=1) + patents[:3]).model.ensemble.members
