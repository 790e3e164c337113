"""The views and recipes of the neural learners, as far as they need no extra."""

import gzip

import numpy as np
import pytest

from patentcat.errors import InputError, PatentcatError
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.words import scan
from patentcat.patent import Patent
from patentcat_training.fitting.views.sequences import WordSequenceSpec
from patentcat_training.fitting.views.word_vectors import read_vectors
from patentcat_training.recipes.recipe import Recipe

GLOVE = "the 9 9\n, 9 9\nRotor 1 2\nrotors 9 9\nblade-tip 9 9\nat home 9 9\nFlügel 3 -4e-1\n"


def test_a_sequence_is_the_first_known_words_in_order(invent, bench_of):
    context = bench_of(invent(30))
    view = context.view(WordSequenceSpec(first_words=4))
    patents = [Patent(title=text) for text in ("The rotors, a zebra, a cell, a rotor; tower", "", "zebra", "cell")]
    (_, columns, starts, _), known = view.features(FeatureBatch(patents, context.trees))
    assert known.tolist() == [True, False, False, True]
    assert starts.tolist() == [0, 3, 3, 3, 4]
    assert view.vocabulary[columns].tolist() == scan(["rotor cell rotor cell"], 9).keys.tolist()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("fasttext.vec", ("7 2\n" + GLOVE).replace("\n", " \n").encode()),
        ("windows.txt", ("7 2\n" + GLOVE + "\n").replace("\n", "\r\n").encode("utf-8-sig")),
        ("word2vec.txt.gz", gzip.compress(("7 2\n" + GLOVE).encode(), mtime=0)),
    ],
)
def test_each_form_of_vector_file_reads_the_same(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    keys = scan(["rotor flügel blade"], 9).keys
    vectors, found = read_vectors(str(tmp_path / name)).of(np.sort(keys))
    places = np.sort(keys).searchsorted(keys)
    assert found[places].tolist() == [True, True, False]
    np.testing.assert_allclose(vectors[places], [[1, 2], [3, -0.4], [0, 0]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no line"),
        (b"1 3\nrotor \x00\x01 \xfe\x80 \x07\n", "not all numbers"),
        (b"blade 1 2 3\nrotor 1 2\n", "2 numbers, not 3"),
        (b"blade 1 2\nrotor nan 2\n", "not all numbers"),
        (None, "no file"),
    ],
)
def test_a_bad_vector_file_is_refused(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(str(tmp_path / "vectors.txt")).of(scan(["rotor"], 1).keys)


@pytest.mark.parametrize("recipe", ["bi-lstm", "neural", "neural-sections", "transformer"])
def test_without_the_extra_a_recipe_names_it(recipe, invent, train_on, monkeypatch):
    assert all(leaf.head.kind == "neural" for leaf in Recipe.read(recipe).leaves())
    monkeypatch.setattr("patentcat.errors.find_spec", lambda name: None)
    with pytest.raises(PatentcatError, match=r"pip install '\.\[deep\]'"):
        train_on(invent(30), recipe)
