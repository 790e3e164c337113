from statistics import fmean

import pandas as pd
import pytest

from patentcat.bundles.store import Store
from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat.settings import Settings
from patentcat_cli.main import main
from patentcat_training import Category, train
from patentcat_training.data.categories import read_categories
from patentcat_training.labelling.first import suggest_first

NAMES = ["battery", "solar", "wind"]


def hidden(patents):
    return [patent._replace(labels=None) for patent in patents]


def accuracy(model, patents):
    return fmean(label == p.labels[0] for label, p in zip(model.predict(patents).label, patents, strict=True))


def test_names_alone_sort_a_pool_and_give_no_scores(invent, tmp_path):
    train(hidden(invent(90)), "first", tmp_path, categories=NAMES)
    model = Store.open(Settings.read(models=tmp_path)).load("first", 1)
    assert model.classes == tuple(NAMES)
    assert model.scores == {}
    assert read_categories(next(tmp_path.rglob("categories.csv"))) == read_categories(NAMES)
    assert accuracy(model, invent(30, seed=1)) > 0.9
    assert model.classify(invent(1), explain=True)[0]["explanation"]["words"]


@pytest.mark.parametrize("size", [1, 60])
@pytest.mark.parametrize(
    "hints",
    [
        [{"keywords": ["lithium", "electrol*"]}, {"keywords": "photovoltaic; sunlight"}, {"keywords": ["turbine"]}],
        [{"codes": ["H01M"]}, {"codes": ["H02S"]}, {"codes": ["F03D"]}],
        [{"description": text} for text in ("Rechargeable cells", "Power from the sun", "Power from the wind")],
    ],
)
def test_each_kind_of_hint_is_enough_whatever_the_pool(invent, hints, size):
    categories = [Category(name, **hint) for name, hint in zip("ABC", hints, strict=True)]
    model = train(hidden(invent(size)), None, categories=categories)
    right = fmean(a == b for a, b in zip(model.predict(invent(60, 1)).label, "ABC" * 20, strict=True))
    assert right > (0.85 if size > 1 else 0.65)


@pytest.mark.parametrize("labels", [{"wind": 1}, {"wind": 20}, {"wind": 1, "solar": 1}, {"wind": 20, "solar": 20}])
def test_a_class_without_labels_is_still_found(invent, labels):
    given = [p for name, count in labels.items() for p in invent(3 * count, 2) if p.labels == (name,)]
    assert accuracy(train(given + hidden(invent(90)), None, categories=NAMES), invent(30, 1)) > 0.9


def test_labels_overrule_wrong_descriptions(invent):
    moved = dict(zip(NAMES, NAMES[1:] + NAMES[:1], strict=True))
    patents = [patent._replace(labels=(moved[patent.labels[0]],)) for patent in invent(60)]
    model = train(patents[:30] + hidden(invent(30, 1)), None, categories=NAMES)
    assert accuracy(model, patents[30:]) > 0.9
    assert model.scores["patents"] == 30


def test_the_rest_takes_what_is_like_no_description(invent):
    model = train(hidden(invent(90)), None, categories=["solar", "wind", "other"])
    assert model.predict(invent(9, 1)).label.count("other") >= 2


def test_names_that_say_nothing_are_refused_or_named(invent):
    with pytest.raises(InputError, match="description, keywords or codes"):
        train(hidden(invent(30)), None, categories=["relevant", "not relevant"])
    notes = []
    train(hidden(invent(30)), None, categories=["wind", "solar", "Group 3"], tell=notes.append)
    assert any("says little of: 'Group 3'" in note for note in notes)


def test_suggestions_need_only_names(invent):
    truth = {patent.id: patent.labels[0] for patent in invent(90)}
    picked = suggest_first(read_categories(NAMES), hidden(invent(90)), 12)
    assert {each.guess for each in picked if truth[each.patent.id] == each.guess} == set(NAMES)


def test_former_names_rename_and_merge(invent):
    categories = [Category("Power", former_names=["SOLAR", "wind"]), Category("Storage", former_names=["battery"])]
    model = train(invent(30), None, categories=categories)
    assert model.data["class_sizes"] == {"Power": 20, "Storage": 10}
    assert model.training_labels(invent(2)) == [("Storage",), ("Power",)]


def test_a_file_a_table_and_a_list_give_the_same_categories(tmp_path):
    (tmp_path / "c.csv").write_text(
        "Mine\n\nParent;Name;Description;Keywords;Former names\nPower;Wind;Turbines;rotor, blade;air|gust\n;other;;;\n"
    )
    table = pd.DataFrame({"category": ["Power > Wind", "power>wind", "other"], "keywords": ["rotor", "blade", None]})
    table["description"], table["former_names"] = ["Turbines", None, None], ["air; gust", None, None]
    wanted = [Category("Power > Wind", "Turbines", ("rotor", "blade"), (), ("air", "gust")), Category("other")]
    assert read_categories(tmp_path / "c.csv") == read_categories(table) == read_categories(wanted) == wanted


@pytest.mark.parametrize(
    ("categories", "message"),
    [
        ([], "is empty"),
        (["wind"], "only the category 'wind'"),
        (["wind", "none of these"], "no category"),
        ([Category("a", former_names=["b"]), Category("b")], "could mean 'b' or 'a'"),
        ([{"name": "a"}], "a name or a Category"),
    ],
)
def test_bad_categories_are_explained(categories, message):
    with pytest.raises(InputError, match=message):
        train([Patent(title="Wind turbine")], None, categories=categories)


def test_the_command_line_says_everywhere_that_there_are_no_scores(tmp_path, capsys):
    main(f"train examples/export.csv --categories examples/categories.csv --name first --models {tmp_path}".split())
    trained = capsys.readouterr().out
    main(["models", "--models", str(tmp_path)])
    [card], [report] = tmp_path.rglob("README.md"), tmp_path.glob("*.html")
    for text in (trained, capsys.readouterr().out, card.read_text(), report.read_text()):
        assert "no scores yet" in text.lower()
