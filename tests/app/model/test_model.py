import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.bundles.store import STARTER, Store
from patentcat.errors import InputError
from patentcat.patent import Patent

WIND = {"id": 7, "title": "Rotor blade", "abstract": "A turbine tower and its gearbox.", "cpc": "F03D 1/06; F03D 7/02"}


def test_a_result_has_the_public_shape(model):
    [result] = model.classify([WIND])
    assert list(result) == ["id", "model", "label", "labels", "off_topic", "probabilities", "learners", "warnings"]
    assert (result["id"], result["label"], result["labels"]) == ("7", "wind", ["wind"])
    assert sum(result["probabilities"].values()) == pytest.approx(1)
    assert result["learners"]["cpc-tree"]["probabilities"]["wind"] > 0.5
    assert result["learners"]["ipc-tree"] == {"probabilities": None}
    assert result["warnings"] == ["no IPC codes: ipc-tree abstained"]


def test_top_k_lists_the_likeliest_in_order(model):
    [whole], [top] = model.classify([WIND]), model.classify([WIND], top_k=2)
    assert list(top["probabilities"].items()) == sorted(whole["probabilities"].items(), key=lambda pair: -pair[1])[:2]
    assert list(top["learners"]["words"]["probabilities"]) == list(top["probabilities"])


@pytest.mark.parametrize("field", ["title", "abstract", "claims", "description", "cpc", "ipc"])
def test_any_one_field_is_enough(model, field):
    [result] = model.classify([{field: "F03D 7/02" if field in ("cpc", "ipc") else "turbine rotor blade"}])
    assert result["label"] == "wind"


@pytest.mark.parametrize(
    "patent",
    [{"title": "qzxv wkjh"}, {"title": "Verfahren zum Backen von Brot"}, {"title": "面包烤箱"}, {"cpc": "H04L 9/00"}],
)
def test_with_no_evidence_there_is_no_label(model, patent):
    [result] = model.classify([patent])
    assert (result["label"], result["labels"], result["probabilities"]) == (None, [], None)
    assert result["warnings"][0].startswith("off topic" if "cpc" in patent else "no evidence")


def test_an_empty_patent_gets_an_error_in_its_place(model):
    empty, wind = model.classify([{"id": "a", "cpc": "banana"}, WIND])
    assert list(empty) == ["id", "error"]
    assert "banana" in empty["error"]
    assert wind["label"] == "wind"
    assert model.classify([]) == []


@pytest.mark.parametrize(
    ("patents", "options", "message"),
    [
        ([{"abstrct": "x"}], {}, "Did you mean 'abstract'"),
        ([{"title": 5}], {}, "must be text"),
        ([{"id": ["a"]}], {}, "text or a number"),
        (["rotor blade"], {}, "must be a mapping"),
        (WIND, {}, "a list of patents"),
        ([WIND], {"top_k": 0}, "1 or more"),
        ([WIND], {"thresholds": {"wnd": 0.5}}, "Did you mean 'wind'"),
        ([WIND], {"thresholds": {"wind": 2}}, "from 0 to 1"),
    ],
)
def test_mistakes_are_named(model, patents, options, message):
    with pytest.raises(InputError, match=message):
        model.classify(patents, **options)


def test_a_result_depends_on_neither_its_batch_nor_the_order_of_codes(model, invent):
    patents, rng = invent(300, seed=4), random.Random(0)
    shuffled = [p._replace(cpc=tuple(rng.sample(p.cpc, len(p.cpc)))) for p in patents[250:270]]
    assert [model.classify([patent])[0] for patent in shuffled] == model.classify(patents)[250:270]


@given(st.text(), st.lists(st.from_regex(r"[A-H]\d\d[A-Z]( ?\d{1,4}/?\d{2,6})?", fullmatch=True) | st.text()))
def test_any_text_and_codes_give_a_distribution_or_no_label(model, text, codes):
    [result] = model.classify([{"title": text, "abstract": f"rotor {text}", "cpc": codes}])
    assert result["label"] is None or sum(result["probabilities"].values()) == pytest.approx(1)


def test_a_slashless_code_is_settled_by_the_training_patents(model):
    known = next(f"F03D13/{n}" for n in range(10, 40) if f"F03D13/{n}" in model)
    spelled, slashless = model.classify([{"cpc": known}, {"cpc": known.replace("/", "")}])
    assert slashless == spelled


def test_several_labels_none_and_overridden_thresholds(multi_label_model):
    both = {"abstract": "lithium cathode anode electrolyte rotor blade turbine nacelle", "cpc": "H01M4/02 F03D1/06"}
    [result] = multi_label_model.classify([both])
    assert sorted(result["labels"]) == ["battery", "wind"]
    assert multi_label_model.classify([both], thresholds={"wind": 1})[0]["labels"] == ["battery"]
    assert multi_label_model.classify([both], thresholds={"wind": 1, "battery": 1})[0]["labels"] == []


def test_chinese_japanese_and_korean_are_learned(train_on):
    words = {"battery": "电池 正极 リチウム 전해질을 음극", "wind": "风力 叶片 タービン 풍력은 날개"}
    rng = random.Random(0)
    patents = [
        Patent(title="".join(rng.choices(own.split(), k=6)), labels=(name,)) for name, own in [*words.items()] * 15
    ]
    results = train_on(patents).model.classify([{"title": t} for t in ("正极", "タービン", "전해질이", "풍력을")])
    assert [result["label"] for result in results] == ["battery", "wind", "battery", "wind"]


def test_hundreds_of_codes_and_a_whole_description(model):
    codes = [f"F03D{group}/{subgroup:02}" for group in range(1, 20) for subgroup in range(2, 40)]
    predictions = model.predict([Patent.from_fields({"description": "rotor blade " * 100_000, "cpc": codes})])
    assert predictions.label == ["wind"]
    assert np.isfinite(predictions.probabilities).all()


def test_the_starter_classifies_without_the_training_stack(tmp_path):
    script = """
import sys, patentcat
[result] = patentcat.load("biomedical").classify([{"title": "Hip joint prosthesis", "cpc": ["A61F 2/32"]}])
print(result["label"], *({"sklearn", "torch", "patentcat_training"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["implants_prostheses"]


@pytest.mark.parametrize(("version", "megabytes"), [(1, 10), (2, 15)])
def test_the_starter_is_small(tmp_path, version, megabytes):
    """The word vectors take 10 MB of version 2."""
    folder = Store(tmp_path).folder(STARTER, version)
    assert 0 < sum(path.stat().st_size for path in folder.iterdir()) <= megabytes * 1e6
