import pytest

from patentcat.bundles.format import read_bundle, write_bundle
from patentcat.model.views import vector_table
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.cross_validation import predict_fold
from patentcat_training.data.dataset import Dataset
from patentcat_training.recipes.recipe import Recipe

UNSEEN = [{"title": "Windmill with airfoils"}, {"title": "Rechargeable accumulator"}, {"cpc": "F03B 3/12"}]
"""No training patent has these words, or this subclass."""


@pytest.fixture(scope="module")
def model(invent, train_on, tmp_path_factory):
    recipe = tmp_path_factory.mktemp("recipe") / "any-topic.toml"
    recipe.write_text('extends = "default"\noff_topic = "ignore"')
    return train_on(invent(30), str(recipe)).model


def test_unseen_words_and_codes_are_classified_and_given_as_reasons(model):
    wind, battery, coded = results = model.classify(UNSEEN, explain=True)
    assert [result["label"] for result in results] == ["wind", "battery", "wind"]
    assert wind["explanation"]["words"][0]["word"] in ("windmill", "airfoils")
    assert battery["explanation"]["words"][0]["word"] in ("rechargeable", "accumulator")
    assert coded["explanation"]["codes"][0]["code"] == "F03B3/12"


def test_a_bundle_gives_the_same_answers_without_the_shipped_table(model, tmp_path, monkeypatch):
    write_bundle(model, tmp_path)
    monkeypatch.setattr(vector_table, "SHIPPED", tmp_path / "gone")
    vector_table.built_in_arrays.cache_clear()
    vector_table.built_in_table.cache_clear()
    assert read_bundle(tmp_path).classify(UNSEEN) == model.classify(UNSEEN)


def test_smoothing_raises_a_rare_class(invent):
    patents, recipe = invent(120), Recipe.read("fast")
    data = Dataset.of(patents[0::3] + patents[1::3][:3], NO_SCHEME)
    plain = recipe.model_copy(update={"fusion": recipe.fusion.model_copy(update={"smoothing": 0})})
    before, after = (predict_fold(data, patents[1::3][3:], one).probabilities[:, 1] for one in (plain, recipe))
    assert (after > before).all()
