import json
import shutil

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper, save

from patentcat.errors import BundleError, InputError
from patentcat.store import Store
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.views.transformer import Transformer
from patentcat_training.dataset import Dataset
from patentcat_training.recipe import Recipe
from patentcat_training.train import fit


def write_encoder(folder, patents, seed=0):
    """An encoder that looks each word up in a random table. Other words are spelled out, a piece a letter."""
    words = sorted({word for patent in patents for word in patent.abstract.split()})
    pieces = ["[UNK]", *words, *(prefix + letter for prefix in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz")]
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    model |= {"max_input_chars_per_word": 100, "vocab": {piece: at for at, piece in enumerate(pieces)}}
    parts = {"normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    folder.mkdir()
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "added_tokens": [], **parts}))
    table = np.random.default_rng(seed).normal(size=(len(pieces), 24)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["vectors"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, [None, None, 24])],
        [numpy_helper.from_array(table, "table")],
    )
    save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / "model.onnx")
    return str(folder)


@pytest.fixture
def accurate(tmp_path, invent):
    recipe = Recipe.read("accurate").with_encoder(write_encoder(tmp_path / "encoder", invent(45)))
    return lambda: fit(Dataset.of(invent(45), NO_SCHEME), recipe)


def test_the_encoder_speaks_and_abstains_on_what_it_cannot_read(accurate):
    wind, nonsense = accurate().classify([{"title": "rotor blade turbine tower"}, {"title": "qzxv wkjh"}], explain=True)
    assert wind["learners"]["encoder"]["probabilities"]["wind"] > 0.6
    assert nonsense["label"] is None


def test_retraining_encodes_nothing_again(accurate, monkeypatch, invent):
    first = accurate().predict(invent(5, seed=1)).probabilities
    with monkeypatch.context() as patch:
        patch.setattr(Transformer, "encode", lambda *_: pytest.fail("encoded again"))
        again = accurate()
    np.testing.assert_array_equal(again.predict(invent(5, seed=1)).probabilities, first)


def test_a_bundle_takes_a_copy_of_its_encoder_but_no_other(accurate, tmp_path, invent, monkeypatch):
    store, patents = Store(tmp_path / "models"), invent(5, seed=1)
    expected = store.publish(accurate()).classify(patents)
    monkeypatch.setenv("PATENTCAT_ENCODER_FOLDER", shutil.move(str(tmp_path / "encoder"), str(tmp_path / "copy")))
    assert store.load("model", 1).classify(patents) == expected
    monkeypatch.setenv("PATENTCAT_ENCODER_FOLDER", write_encoder(tmp_path / "other", invent(45), seed=1))
    with pytest.raises(BundleError, match="not the one this model was trained with"):
        store.load("model", 1).classify(patents)


def test_a_folder_without_an_encoder_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"tokenizer\.json"):
        Transformer(str(tmp_path), None)
