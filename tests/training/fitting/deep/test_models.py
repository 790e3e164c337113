"""Neural learners as members of a model: trained from a recipe, bundled and served."""

import json
import subprocess
import sys

import pytest

from patentcat.bundles.store import Store
from patentcat_cli.main import main

pytestmark = pytest.mark.deep
WORDS = """
folds = 2
[views.words]
kind = "word-sequence"
[learners.cnn]
views = { words = 1 }
head = { kind = "neural", network = "cnn", units = 24, dimensions = 16, epochs = 15, dropout = 0, learning_rate = 0.03 }
"""
OTHERS = """
[views.codes]
kind = "codes"
[views.pieces]
kind = "piece-sequence"
model = MODEL
[learners.codes]
views = { codes = 1 }
[learners.bert]
views = { pieces = 1 }
head = { kind = "neural", network = "transformer", epochs = 15, learning_rate = 0.005 }
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("deep")


@pytest.fixture(scope="module")
def mixed(folder, invent, train_on, tiny_bert):
    (folder / "mixed.toml").write_text(WORDS + OTHERS.replace("MODEL", json.dumps(str(tiny_bert))))
    return train_on(invent(60), folder / "mixed.toml").model


def test_the_breakdown_has_each_network(mixed, invent):
    [result] = mixed.classify([invent(3, seed=4)[2]])
    assert result["label"] == "wind"
    for name in ("cnn", "bert"):
        probabilities = result["learners"][name]["probabilities"]
        assert max(probabilities, key=probabilities.get) == "wind"


@pytest.mark.parametrize("text", ["", "회전 날개를 가진 풍력 터빈", "Ein Gerüst trägt einen Rotor samt vielen Flügeln"])
def test_networks_abstain_without_text_in_a_known_language(mixed, text):
    [result] = mixed.classify([{"abstract": text, "cpc": ["H01M4/02"]}])
    assert result["label"] == "battery"
    assert result["learners"]["cnn"] == result["learners"]["bert"] == {"probabilities": None}


def test_a_result_does_not_depend_on_its_neighbours(mixed, invent):
    patents = [p._replace(abstract=p.abstract[: 9 * at]) for at, p in enumerate(invent(20, seed=2))]
    assert mixed.classify(patents) == [mixed.classify([patent])[0] for patent in patents]


def test_words_are_explained_by_the_networks(mixed):
    [result] = mixed.classify([{"abstract": "housing with electrolyte, sensor and frame"}], explain=True)
    assert result["label"] == "battery"
    assert result["explanation"]["words"][0]["word"] == "electrolyte"


def test_multi_label(folder, invent, train_on):
    (folder / "words.toml").write_text(WORDS)
    model, new = train_on(invent(150, most_labels=2), folder / "words.toml").model, invent(40, 3, most_labels=2)
    pairs = [(set(result["labels"]), set(p.labels)) for result, p in zip(model.classify(new), new, strict=True)]
    assert sum(len(found & right) for found, right in pairs) > 0.7 * sum(len(found | right) for found, right in pairs)
    assert {1, 2} <= {len(found) for found, _ in pairs}


def test_a_bundle_classifies_without_torch_or_the_pretrained_model(mixed, folder, tiny_bert):
    Store(folder / "models").publish(mixed)
    patents = [{"title": "Lithium cell with a separator"}]
    script = f"""
import json, sys, patentcat
model = patentcat.load(sys.argv[1])
model.warm_up()
print(json.dumps([model.classify({patents})[0]["learners"], sorted({{name.split(".")[0] for name in sys.modules}})]))
"""
    away = tiny_bert.rename(tiny_bert.with_name("away"))
    try:
        printed = subprocess.check_output([sys.executable, "-c", script, folder / "models" / "energy" / "1"])
    finally:
        away.rename(tiny_bert)
    learners, imported = json.loads(printed)
    assert learners == mixed.classify(patents)[0]["learners"]
    assert "onnxruntime" in imported
    assert not {"torch", "transformers", "sklearn", "patentcat_training"} & set(imported)


def test_summarize_with_a_sequence_to_sequence_model(tiny_t5, tiny_bert, tmp_path, capsys):
    claims = ["1. A rotor blade.", "1-3. (canceled) 4. A rotor blade.", "1. (canceled)"]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"title": "Rotor", "claims": text}) for text in claims))
    command = ["summarize", str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.jsonl"), "--model"]
    assert main([*command, str(tiny_t5)]) == 0
    first, second, third = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first == second
    assert len(first["draft"].split()) == 8
    assert "error" in third
    assert main([*command, str(tiny_bert)]) == 1
    assert "Cannot load" in capsys.readouterr().err
