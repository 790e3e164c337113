import hashlib
import json
import shutil
import sqlite3
from itertools import pairwise

import numpy as np
import pytest
from huggingface_hub.errors import EntryNotFoundError
from onnx import TensorProto, helper, load, numpy_helper, save

from patentcat.bundles.store import Store
from patentcat.errors import BundleError, InputError, PatentcatError
from patentcat.model.views.encoder_files import fetch
from patentcat.model.views.sentence_encoder import SentenceEncoder
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.fit import fit
from patentcat_training.recipes.recipe import Recipe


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


def test_only_unsure_patents_are_encoded_and_no_result_depends_on_it(accurate, monkeypatch, invent):
    model, clear = accurate(), invent(9, seed=1)
    mixed = [Patent(title=f"{one.title} {other.title}") for one, other in pairwise(clear)]
    patents, encoded, encode = [*clear, *mixed, Patent(title="qzxv")], [], SentenceEncoder.encode
    monkeypatch.setattr(SentenceEncoder, "encode", lambda *given: encoded.extend(given[1]) or encode(*given))
    together = model.predict(patents).probabilities
    assert 1 < len(encoded) <= len(mixed) + 1
    np.testing.assert_array_equal(together, np.vstack([model.predict([one]).probabilities for one in patents]))
    np.testing.assert_array_equal(together, model.predict(patents, breakdown=True, explain=True).probabilities)


def test_retraining_encodes_nothing_again(accurate, monkeypatch, invent):
    first = accurate().predict(invent(5, seed=1)).probabilities
    with monkeypatch.context() as patch:
        patch.setattr(SentenceEncoder, "encode", lambda *_: pytest.fail("encoded again"))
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
        SentenceEncoder(str(tmp_path), None)


@pytest.fixture
def folder(tmp_path, invent):
    write_encoder(tmp_path / "encoder", invent(45))
    (tmp_path / "encoder" / "1_Pooling").mkdir()
    return tmp_path / "encoder"


def vector(folder, text, edition=2):
    return SentenceEncoder(str(folder), None, edition).encode([text], 32)[0]


@pytest.mark.parametrize(
    ("config", "word"),
    [
        ({"pooling_mode": "cls"}, "rotor"),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "rotor"),
        ({"pooling_mode": ["lasttoken"]}, "tower"),
        ({"pooling_mode_lasttoken": True}, "tower"),
    ],
)
def test_pooling_follows_either_spelling(folder, config, word):
    expected = vector(folder, word)
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(config))
    np.testing.assert_allclose(vector(folder, "rotor blade tower"), expected)


def test_an_unknown_pooling_is_refused(folder):
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode": "median"}')
    with pytest.raises(InputError, match="median"):
        vector(folder, "rotor")


def test_a_released_bundle_keeps_its_checksum_and_vectors(folder):
    mean = vector(folder, "rotor blade")
    (folder / "1_Pooling" / "config.json").write_text('{"pooling_mode": "cls"}')
    content = (folder / "tokenizer.json").read_bytes() + (folder / "model.onnx").read_bytes()
    assert SentenceEncoder(str(folder), None, 1).checksum == hashlib.sha256(content).hexdigest()
    np.testing.assert_array_equal(vector(folder, "rotor blade", 1), mean)


def test_external_weights_are_fetched_and_checksummed(folder, tmp_path, monkeypatch):
    graph, weights, cache = folder / "model.onnx", folder / "model.onnx_data", tmp_path / "cache"
    expected = vector(folder, "rotor")
    save(load(graph), graph, save_as_external_data=True, location=weights.name)
    cache.mkdir()

    def download(_, name, **__):
        if not (folder / name).exists():
            raise EntryNotFoundError(name)
        return shutil.copy(folder / name, cache)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    np.testing.assert_array_equal(vector(fetch("some/encoder", None), "rotor"), expected)
    weights.write_bytes(bytes(4) + weights.read_bytes()[4:])
    assert SentenceEncoder(str(folder), None).checksum != SentenceEncoder(str(cache), None).checksum
    weights.unlink()
    with pytest.raises(InputError, match=r"model\.onnx_data"):
        vector(folder, "rotor")


def test_no_more_tokens_are_read_than_the_encoder_takes(accurate, tmp_path):
    (tmp_path / "encoder" / "config.json").write_text('{"max_position_embeddings": 18}')
    assert [view.tokens for view in accurate().ensemble.views if view.kind == "encoder"] == [16]


def test_formulas_do_not_make_a_text_foreign(folder):
    assert vector(folder, "electrolyte (1,2-3,4)-[5,6]-(7,8) 9.0% lithium").any()
    assert not vector(folder, "(1,2-3,4) qzxv wkjh").any()


def test_a_full_cache_of_vectors_is_named(accurate, monkeypatch):
    def tiny(path, connect=sqlite3.connect, **options):
        cache = connect(":memory:")
        cache.execute("pragma max_page_count = 1")
        return cache

    monkeypatch.setattr(sqlite3, "connect", tiny)
    with pytest.raises(PatentcatError, match="disk is full"):
        accurate()
