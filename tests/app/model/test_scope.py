"""Off-topic patents, other languages and made-up codes, from training to results."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.bulk.summary import Summary
from patentcat.model.languages import language_name
from patentcat.model.result_columns import ResultColumns
from patentcat.model.scope import CODES_ALONE, OFF_TOPIC
from patentcat.model.views.base import FeatureBatch
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.fit import fit
from patentcat_training.recipes.recipe import Recipe

SHOE = {
    "title": "Shoe with a removable insole",
    "abstract": "A shoe has an upper, laces and a sole with a heel. A foam layer cushions the foot of a runner.",
    "cpc": ["A43B13/18"],
}
WIND = {"title": "Rotor blade", "abstract": "A turbine tower carries a nacelle with a gearbox.", "cpc": ["F03D7/02"]}
FRENCH = "Une cathode et une anode de lithium, avec electrolyte et separator pour la cell."


def fitted(patents, **settings):
    return fit(Dataset.of(patents, NO_SCHEME), Recipe.read("fast").model_copy(update=settings))


@pytest.fixture(scope="module")
def with_rest(invent):
    return fitted([p._replace(labels=("other",)) if p.labels == ("solar",) else p for p in invent(60)])


@pytest.mark.parametrize("fields", [("title", "abstract", "cpc"), ("title", "abstract"), ("title",), ("cpc",)])
def test_a_stranger_is_off_topic_and_gets_no_label(model, fields):
    stranger, own = model.classify([{name: patent[name] for name in fields} for patent in (SHOE, WIND)], explain=True)
    assert (stranger["off_topic"], stranger["label"], stranger["labels"]) == (True, None, [])
    assert stranger["warnings"][0] == OFF_TOPIC
    assert (own["off_topic"], own["label"]) == (False, "wind")


def test_a_stranger_gets_the_class_for_the_rest(with_rest):
    [result] = with_rest.classify([SHOE], explain=True)
    assert (result["off_topic"], result["labels"], result["explanation"]) == (True, ["other"], None)
    assert sum(result["probabilities"].values()) == pytest.approx(1)


def test_new_patents_of_the_topic_are_kept_across_chunks(model, invent):
    patents = [*invent(600, seed=7), Patent.from_fields(SHOE)]
    assert np.flatnonzero(model.predict(patents).off_topic).tolist() == [600]


def test_a_recipe_can_ignore_the_topic(invent):
    [result] = fitted(invent(30), off_topic="ignore").classify([SHOE])
    assert not result["off_topic"] and OFF_TOPIC not in result["warnings"]


def test_tables_and_summaries_show_it(model, multi_label_model):
    for one, category in ((model, ""), (multi_label_model, "none of these")):
        predictions = one.predict([Patent.from_fields(SHOE), Patent.from_fields({"cpc": "F03D7/02"})])
        columns = ResultColumns(one)
        table = dict(zip((c.name for c in columns.header([])), columns.cells(predictions, [0, 1], []), strict=True))
        assert (table["off topic"], table["category"]) == (["yes", "no"], [category, "wind"])
        assert table["note"] == [OFF_TOPIC, CODES_ALONE]
        summary = Summary.of(predictions, [0, 1], {})
        assert (summary.off_topic, summary.remarks) == (1, {CODES_ALONE: 1})


def test_cross_validation_refuses_a_stranger_among_the_labels(invent, train_on):
    stranger = Patent.from_fields({**SHOE, "id": "shoe", "labels": ["wind"]})
    held_out = train_on([*invent(60), stranger], "fast").held_out
    assert [fold.patents[row].id for fold in held_out for row in np.flatnonzero(fold.off_topic)] == ["shoe"]


@pytest.mark.parametrize("code", ["F03D999/99", "F03D77/99"])
def test_a_made_up_code_gives_no_class(model, code):
    [result] = model.classify([{"cpc": [code]}])
    assert result["label"] is None and code in result["warnings"][1]


def test_a_made_up_code_does_not_vote_beside_real_ones(model):
    real, both = model.classify([{"cpc": ["H01M4/02"]}, {"cpc": ["H01M4/02", "F03D999/99"]}])
    assert both["probabilities"] == real["probabilities"]


@pytest.mark.parametrize(
    ("text", "language"),
    [({"abstract": FRENCH}, "French"), ({"title": "리튬 전지의 음극 재료 (lithium cathode)"}, "Korean")],
)
def test_text_in_a_language_that_was_not_learned_does_not_vote(model, text, language):
    codes, both, alone = model.classify([{"cpc": "F03D7/02"}, {"cpc": "F03D7/02", **text}, text], explain=True)
    assert both["probabilities"] == codes["probabilities"] and both["explanation"]["words"] == []
    assert language in both["warnings"][0] and both["warnings"][1] == CODES_ALONE
    assert (alone["label"], alone["off_topic"]) == (None, False)


def test_a_few_unread_patents_among_many_get_the_same_results(model):
    odd = [{"abstract": FRENCH, "cpc": "F03D7/02"}, {"cpc": "F03D999/99"}]
    for alone, among in zip(model.classify(odd), model.classify([WIND] * 30 + odd)[30:], strict=True):
        assert (among["label"], among["warnings"]) == (alone["label"], alone["warnings"])
        assert among["learners"]["words"] == {"probabilities": None}


def test_an_english_title_still_votes_beside_a_foreign_abstract(model):
    title, both = model.classify(
        [{"title": "Turbine rotor blade"}, {"title": "Turbine rotor blade", "abstract": FRENCH}]
    )
    assert both["probabilities"] == title["probabilities"]
    assert title["warnings"][0] == "no abstract or codes, which the model leans on"


def test_a_language_is_learned_from_enough_patents(invent):
    french = [p._replace(abstract=" pour la ".join(p.abstract.split())) for p in invent(30, seed=1)]
    for patents, settings, label in (
        (french, {}, "battery"),
        (french[:2], {}, None),
        ([], {"languages": "any"}, "battery"),
    ):
        assert fitted(invent(30) + patents, **settings).classify([{"abstract": FRENCH}])[0]["label"] == label


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("De novo synthesis of 5 μm particles in a die", "English"),
        ("Verfahren zum Betrieb einer Windenergieanlage", "German"),
        ("Dispositivo para el control de una turbina", "Spanish"),
        ("風力発電装置のブレード", "Japanese"),
        ("Лопасть ветровой турбины", "Cyrillic script"),
        ("Pyrazolopyrimidinones", ""),
    ],
)
def test_languages_are_told_apart(model, title, language):
    [mask] = model.scope.languages.of(FeatureBatch([Patent(title=title)], model.trees), "title")
    assert language_name(mask) == language


@given(title=st.text(max_size=30), abstract=st.text(max_size=60))
def test_a_result_does_not_depend_on_its_neighbours(model, title, abstract):
    patent = {"title": title, "abstract": abstract, "cpc": "F03D7/02"}
    [alone], (_, among, _) = model.classify([patent]), model.classify([{"abstract": FRENCH}, patent, SHOE])
    assert (among["label"], among["off_topic"], among["warnings"]) == (
        alone["label"],
        alone["off_topic"],
        alone["warnings"],
    )
