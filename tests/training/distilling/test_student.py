import zlib

import numpy as np

from patentcat.model.views.words import scan
from patentcat.taxonomy.scheme import Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.distilling.counting import term_frequencies
from patentcat_training.distilling.student import distil


def teacher(texts):
    """A random direction for each word, summed."""
    sums = np.array([sum(map(direction, text.lower().split()), direction("")) for text in texts])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def direction(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=48)


def test_a_distilled_table_puts_new_patents_nearest_to_their_codes(invent, scheme_file):
    scheme, new = Scheme.read(scheme_file), invent(30, seed=1)
    table = distil(invent(90), scheme, teacher, dimensions=16, buckets=64)
    subclasses = ["H01M", "H02S", "F03D"]
    codes = table.of_codes(
        CodeTrees(scheme).paths([f"{name}{group}/00"] for name, group in zip(subclasses, (4, 20, 1), strict=True))
    )
    nearest = (table.of_texts([patent.abstract for patent in new]) @ codes.T).argmax(axis=1)
    assert np.mean([subclasses[at] == patent.cpc[0][:4] for at, patent in zip(nearest, new, strict=True)]) > 0.7
    assert table.concepts.shape == table.concept_weights.shape == (len(table.words), 4)
    assert table.concept_weights.min() > 0


def test_a_term_counts_once_a_text_and_rare_ones_are_dropped():
    found = term_frequencies(["rotor rotor"] * 8 + ["blade"] * 22 + ["tower"] * 2)
    shares = dict(zip(found["terms"].tolist(), found["term_shares"].tolist(), strict=True))
    assert [shares.get(key) for key in scan(["rotor blade tower"], 3).keys.tolist()] == [8 / 32, 22 / 32, None]
