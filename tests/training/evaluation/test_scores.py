import numpy as np
import pytest
from sklearn import metrics

from patentcat.categories import Categories
from patentcat_training.evaluation.scores import calibration_error, ranking_scores, score
from patentcat_training.evaluation.thresholds import tune_thresholds


@pytest.mark.parametrize("which", ["model", "multi_label_model"])
def test_scores_are_scikit_learns(request, invent, which):
    model, patents = request.getfixturevalue(which), invent(60, seed=2, most_labels=1 + (which != "model"))
    patents = [p._replace(labels=patents[at // 2].labels) if at % 3 == 0 else p for at, p in enumerate(patents)]
    predictions = model.predict(patents)
    scores, truth = score([predictions]), model.categories.indicators([p.labels for p in patents])
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predictions.chosen))
    assert scores["accuracy"] < 1
    for average in "micro", "macro":
        assert scores[f"{average}_f1"] == pytest.approx(metrics.f1_score(truth, predictions.chosen, average=average))


def test_ranking_scores_by_hand():
    classes, labels = "abcdef", [["a"], ["b", "a"], ["e", "c"], ["a"], []]
    table = np.tile([0.3, 0.25, 0.2, 0.15, 0.07, 0.03], (5, 1))
    table[3] = np.nan
    scores = ranking_scores(table, labels, Categories(names=tuple(classes)))
    assert (scores["top1"], scores["top5"]) == (1 / 4, 3 / 4)
    assert scores["wipo"] == {"top_prediction": 1 / 4, "all_categories": 2 / 4, "three_guesses": 2 / 4}
    assert scores["at_k"]["3"] == pytest.approx({"precision": 4 / 12, "recall": 2.5 / 4, "f1": 10 / 23})


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    assert calibration_error(np.array([0.85] * 10 + [np.nan]), np.arange(11) < 6) == pytest.approx(0.25)


def test_unknown_labels_count_against_each_learner_and_absent_classes_count_for_nothing(model, invent):
    patents = [p for p in invent(60, seed=2) if p.labels != ("wind",)]
    patents += [p._replace(labels=("tides",)) for p in invent(30, seed=3) if p.labels == ("wind",)]
    scores = score([model.predict(patents, breakdown=True)])
    assert scores["accuracy"] == max(row["micro_f1"] for row in scores["learners"].values()) == pytest.approx(0.8)
    assert scores["macro_f1"] == pytest.approx(2 / 3)


def test_tuned_thresholds_beat_one_half_for_a_rare_class():
    rng = np.random.default_rng(0)
    probabilities = rng.beta([1, 2], [8, 2], (4000, 2))
    truth = rng.random(probabilities.shape) < probabilities
    rare, common = thresholds = tune_thresholds(probabilities[:2000], truth[:2000].astype(float))
    assert rare < common < 0.5
    tuned, half = (
        metrics.f1_score(truth[2000:], probabilities[2000:] >= at, average="macro") for at in (thresholds, 0.5)
    )
    assert tuned > half + 0.1
