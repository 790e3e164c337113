from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.term_table import TermTable
from patentcat_training.report.acceptance import overall
from patentcat_training.report.curve import learning_curve
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.telling import telling_terms


@pytest.fixture(scope="module")
def noisy(model, invent):
    """`noisy(seed)` gives outcomes whose labels are drawn from their own probabilities."""
    predictions = model.predict(invent(1500, seed=1))

    def outcomes(seed):
        rng = np.random.default_rng(seed)
        probabilities = rng.dirichlet([0.3] * 3, len(predictions.patents))
        drawn = (probabilities.cumsum(axis=1) < rng.random((len(probabilities), 1))).sum(axis=1)
        patents = [p._replace(labels=(model.classes[at],)) for p, at in zip(predictions.patents, drawn, strict=True)]
        return Outcomes([replace(predictions, patents=patents, probabilities=probabilities)], model.classes)

    return outcomes


def test_confusion_is_scikit_learns(noisy):
    found = noisy(0)
    counts = found.confusion()
    assert (counts[:3, :3] == confusion_matrix(found.truth.argmax(axis=1), found.chosen.argmax(axis=1))).all()
    assert counts.sum() == len(found.patents)


def test_true_probabilities_lie_on_the_diagonal(noisy):
    said, right = np.transpose(noisy(0).calibration())
    assert len(said) >= 5
    assert np.abs(said - right).mean() < 0.06


@pytest.mark.parametrize("seed", range(3))
def test_a_printed_threshold_gives_the_printed_count_and_precision(noisy, seed):
    found = noisy(seed)
    counts = []
    for mark in 0.8, 0.9:
        safe = overall(found, mark)
        accepted = found.confidence >= float(f"{safe.threshold:.3f}")
        assert accepted.sum() == safe.accepted
        assert found.right[accepted].mean() > mark
        counts.append(safe.accepted)
    assert counts[0] > counts[1]


def test_planted_mistakes_head_the_doubtful_labels(invent, train_on):
    patents = invent(90)
    for row in (0, 3, 6):
        patents[row] = patents[row]._replace(labels=("wind",))
    trained = train_on(patents, "fast")
    found = Outcomes(trained.held_out, trained.model.classes)
    assert {found.patents[row].id for row, *_ in found.suspects(3)} == {patents[row].id for row in (0, 3, 6)}


def test_a_patent_without_evidence_is_confused_with_none(model):
    found = Outcomes([model.predict([Patent(title="zzz", labels=("wind",))])], model.classes)
    assert found.confusion()[2, 3] == found.confusion().sum() == 1
    assert found.calibration() == found.suspects(5) == []


@pytest.mark.parametrize("most_labels", [1, 2])
def test_telling_terms_are_those_of_the_topic(model, invent, most_labels):
    data = Dataset.of(invent(150, most_labels=most_labels), NO_SCHEME)
    table = telling_terms(model, TermTable(data.patents), data.targets() > 0, "")
    [(_, words, codes)] = [row for row in table.rows if row[0] == "wind"]
    assert set(list(words.terms)[:5]) <= {"rotor", "blade", "nacelle", "tower", "turbine", "pitch", "yaw", "gearbox"}
    assert next(iter(codes.terms)) == "F03D"
    assert "Y02E" not in codes.terms


def test_the_curve_rises_while_classes_are_thin_and_is_flat_once_they_are_learnt(invent):
    def gain(patents):
        data = Dataset.of(patents, NO_SCHEME)
        *_, half, whole = learning_curve(data)["learning_curve"]
        assert whole["patents"] == pytest.approx(0.8 * len(patents), abs=1)
        return whole["macro_f1"] - half["macro_f1"]

    pairs = [Patent(f"X{n}", f"thing{n // 3} item{n}", labels=(f"class {n // 3 % 4}",)) for n in range(240)]
    assert gain(pairs) == gain(pairs[::-1]) > 0.1
    assert abs(gain(invent(240))) < 0.01
