import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from patentcat.picks import DOUBTFUL, RANDOM, Pick
from patentcat_training import train
from patentcat_training.evaluation.estimates import estimate, sample_for
from patentcat_training.evaluation.intervals import bounds


@given(st.integers(0, 500), st.integers(0, 500))
def test_intervals_are_clopper_and_pearsons(hits, misses):
    expected = binomtest(hits, hits + misses + 1).proportion_ci()
    assert bounds(hits, hits + misses + 1) == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize(("drawn", "size"), [(20, 1500), (120, 1500), (120, 160)])
def test_intervals_hold_the_truth_and_counts_undo_the_models_bias(drawn, size):
    rng, held, errors = np.random.default_rng(0), {}, []
    for _ in range(200):
        truth = rng.choice(list("abc"), size, p=[0.7, 0.26, 0.04])
        said = np.where(rng.random(size) < 0.3, "a", truth)
        wanted, got = truth[:, None].tolist(), said[:, None].tolist()
        found = estimate(list(zip(wanted[:drawn], got[:drawn], strict=True)), got[drawn:], wanted[:drawn])
        right, rest = (truth == said)[drawn:], truth[drawn:]
        pairs = [("accuracy", found["accuracy"], right)]
        for name, row in found["classes"].items():
            pairs += [(f"count {name}", row["count"], np.array([(truth == name).sum()]))]
            pairs += [(f"recall {name}", row["recall"], right[rest == name])]
            pairs += [(f"precision {name}", row["precision"], right[said[drawn:] == name])]
        for key, interval, values in pairs:
            if interval and len(values):
                held.setdefault(key, []).append(interval["low"] <= values.mean() <= interval["high"])
        assert sum(row["count"]["value"] for row in found["classes"].values()) == size
        errors.append(found["classes"]["a"]["count"]["value"] - (truth == "a").sum())
    assert min(map(np.mean, held.values())) >= 0.92
    assert abs(np.mean(errors)) < 0.02 * size  # The model alone is 9% of the export over.


def test_there_is_no_estimate_without_a_sample_and_no_count_without_an_export():
    assert estimate([], [["a"]], [["a"]]) is None
    assert estimate([(["a"], ["a"])], [], [["a"]])["classes"]["a"]["count"] is None


def test_training_estimates_from_the_sample_out_of_fold(invent):
    export = invent(300)
    # The sample's labels are noise, which the final model learns and no other can foresee.
    noise = np.random.default_rng(0).choice(["battery", "solar", "wind"], 45).tolist()
    sample = [
        p._replace(labels=(name,), picked=Pick(1, at, RANDOM, among=300, lot=at))
        for at, (p, name) in enumerate(zip(export, noise, strict=False), 1)
    ]
    hard = [p._replace(picked=Pick(2, 1, DOUBTFUL, among=300, lot=999)) for p in export[45:75]]
    pool = [p._replace(labels=None) for p in export[75:]]
    model = train(sample + hard + pool, None, recipe="fast")
    found = model.scores["estimates"]
    assert (found["sample"], found["labelled"], found["unlabelled"]) == (45, 75, 225)
    assert found["accuracy"]["low"] < 1 / 3 < found["accuracy"]["high"]
    assert "random sample of 45" in model.scores["summary"][0]
    assert len(sample_for(model, export)) == 45
    assert sample_for(model, invent(300, seed=1)) == sample_for(model, export + invent(100, seed=1)) == []
    # A sheet's few empty rows are not the export.
    assert train(sample + hard + pool[:5], None, recipe="fast").scores["estimates"]["classes"]["wind"]["count"] is None
    scores = train(hard, None, recipe="fast").scores
    assert "estimates" not in scores and "not those on your export" in scores["summary"][0]
