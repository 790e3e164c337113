import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.model.views.vector_table import SHIPPED, built_in_table
from patentcat.model.views.words import scan
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees

TOPICS = ["wind turbine", "lithium battery", "surgical instrument", "antibiotic drug"]


def nearest_topics(vectors):
    return [TOPICS[at] for at in (vectors @ built_in_table().of_texts(TOPICS).T).argmax(axis=1)]


def of_codes(*lists):
    return built_in_table().of_codes(CodeTrees(NO_SCHEME).paths(lists))


def test_the_table_is_at_most_12_megabytes():
    assert (SHIPPED / "word-vectors.npz").stat().st_size < sum(a.nbytes for _, a in built_in_table()) < 12e6


def test_texts_are_near_their_topic_without_sharing_a_word():
    texts = ["Nacelle and rotor blade", "Cathode and electrolyte", "Laparoscopic forceps", "Penicillin tablets"]
    assert nearest_topics(built_in_table().of_texts(texts)) == TOPICS


def test_codes_are_near_their_titles_with_no_scheme():
    assert nearest_topics(of_codes(["F03D1/06"], ["H01M10/0525"], ["A61B17/29"], ["A61P31/04"])) == TOPICS


def test_a_code_that_does_not_exist_means_what_is_known_above_it():
    made_up, subclass, nothing, none = of_codes(["F03D999/99"], ["F03D"], ["H99X1/00"], [])
    assert np.array_equal(made_up, subclass)
    assert not nothing.any()
    assert not none.any()


def test_an_unseen_word_is_read_by_its_letters():
    table = built_in_table()
    assert np.isin(scan(["laparoscoping device"], 9).keys, table.words).tolist() == [False, True]
    with_word, without, topic = table.of_texts(["laparoscoping device", "device", "surgery"])
    assert with_word @ topic > without @ topic + 0.1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Procédé et dispositif de mesure de la position d'une pale d'éolienne",
        "Verfahren und Vorrichtung zum Steuern einer Windkraftanlage",
        "방독면용 LED 표시 장치",
        "xqzzy vvkkq",
    ],
)
def test_text_that_is_not_english_has_no_vector(text):
    assert not built_in_table().of_texts([text]).any()


@given(st.lists(st.text() | st.sampled_from([*TOPICS, "rotor qq zzz rotor"]), max_size=6))
def test_a_vector_has_length_one_or_zero_whatever_stands_beside_it(texts):
    vectors = built_in_table().of_texts(texts)
    assert set(np.linalg.norm(vectors, axis=1).round(4)) <= {0, 1}
    for text, vector in zip(texts, vectors, strict=True):
        assert np.array_equal(built_in_table().of_texts([text])[0], vector)
