import csv
from dataclasses import replace

import numpy as np
import pytest

import patentcat
from patentcat.errors import InputError
from patentcat.picks import DOUBTFUL, LIKELIEST, Pick
from patentcat_cli.main import main
from patentcat_training import train
from patentcat_training.labelling.rounds import suggest
from patentcat_training.labelling.screening import screening_status


@pytest.fixture(scope="module")
def truth(invent):
    return [p._replace(labels=("relevant" if p.labels == ("wind",) else "not relevant",)) for p in invent(300, seed=1)]


@pytest.fixture
def start(truth):
    """Five relevant patents are labelled."""
    known = [patent for patent in truth if patent.labels == ("relevant",)][:5]
    return [patent if patent in known else patent._replace(labels=None) for patent in truth]


def screened(patents, truth, count):
    patents = list(patents)
    for pick in suggest(None, patents, count, find="Relevant"):
        patents[pick.row] = pick.patent._replace(labels=truth[pick.row].labels)
    return patents


def test_train_learns_from_relevant_patents_and_unlabelled_ones(start, truth):
    model = train(start, None)
    assert model.data["class_sizes"] == {"not relevant": 0, "relevant": 5}
    assert sum(map(model.has_seen, start)) == 5
    assert np.mean([(x,) == p.labels for x, p in zip(model.predict(truth).label, truth, strict=True)]) > 0.9


@pytest.mark.parametrize(("label", "unlabelled"), [("relevant", 3), ("not_relevant", 50)])
def test_one_class_needs_a_pool_and_must_not_be_the_rest(truth, label, unlabelled):
    patents = [p._replace(labels=(label,) if row < 5 else None) for row, p in enumerate(truth[: 5 + unlabelled])]
    with pytest.raises(InputError, match="nothing to tell apart"):
        train(patents, None)


def test_a_search_stops_early_with_what_it_promised(start, truth):
    patents = start
    while not (status := screening_status(patents, "relevant"))["reached"]:
        patents = screened(patents, truth, 40)
    assert status["found"] == status["new"] + 5 == 100
    assert status["read"] + status["unread"] == 295
    assert status["unread"] > 50
    assert status["remaining"] <= status["at_most"] <= 5


def test_a_model_stands_for_examples_that_are_not_in_the_export(start, truth):
    model = train(start, None)
    export = [row for row, patent in enumerate(start) if patent.labels is None]
    picked = suggest(model, [start[row] for row in export], 20, find="relevant")
    assert {truth[export[pick.row]].labels for pick in picked} == {("relevant",)}


def test_what_the_model_cannot_judge_is_still_ranked(start, truth, model, monkeypatch):
    monkeypatch.setattr("patentcat_training.labelling.likeliest._SHORTLIST", 5)
    patents = [patent._replace(labels=patent.labels and ("wind",)) for patent in start]
    found = model.predict(patents)
    blind = np.where([[patent.labels == ("relevant",)] for patent in truth], np.nan, found.probabilities)
    picked = suggest(None, patents, 10, find="wind", predictions=replace(found, probabilities=blind))
    assert {truth[pick.row].labels for pick in picked} == {("relevant",)}


def test_only_the_likeliest_of_this_export_count_as_evidence(truth):
    def status(how, given=300, among=300):
        ordered = sorted(truth, key=lambda patent: patent.labels, reverse=True)
        read = [p._replace(picked=Pick(1, at, how, "relevant", among)) for at, p in enumerate(ordered[:240], 1)]
        return screening_status([*read[::-1], *(p._replace(labels=None) for p in ordered[240:given])], "relevant")

    assert status(LIKELIEST)["reached"]
    assert not status(DOUBTFUL)["reached"]
    assert not status(LIKELIEST, among=250)["reached"]
    assert status(LIKELIEST, given=240, among=7000)["unread"] == 6760


def test_the_threshold_reaches_the_target(invent):
    truth = [
        patent._replace(labels=("relevant" if patent.labels[0] == "wind" else "not relevant",))
        for patent in invent(450, seed=2, most_labels=2)
    ]
    known = [patent for patent in truth if patent.labels == ("relevant",)][:5]
    patents = [patent if patent in known else patent._replace(labels=None) for patent in truth]
    while screening_status(patents, "relevant")["remaining"] is None:
        patents = screened(patents, truth, 30)
    model = train(patents, None, recipe="fast")
    status, given = model.scores["screening"], model.predict(truth).probabilities[:, model.classes.index("relevant")]
    kept = (given >= status["threshold"]) & [patent.labels is None for patent in patents]
    assert kept.sum() == status["kept"] < status["unread"]
    assert status["found"] + sum(truth[row].labels == ("relevant",) for row in np.flatnonzero(kept)) >= 0.95 * 150


def test_the_command_goes_round_by_round_until_it_says_stop(start, truth, tmp_path, capsys):
    def save(name, rows):
        with (tmp_path / name).open("w", newline="") as stream:
            csv.writer(stream).writerows([("id", "title", "abstract", "category", "picked"), *rows])
        return str(tmp_path / name)

    labels = {patent.id: patent.labels[0] for patent in truth}
    files = [save("export.csv", [(*p[:3], *(p.labels or [""]), "") for p in start])]
    for number in range(4):
        sheet = tmp_path / f"next{number}.xlsx"
        assert main(["suggest", *files, "--find", "relevant", "--recall", "90%", "-n", "70", "-o", str(sheet)]) == 0
        said = capsys.readouterr().out
        assert ("You can stop: 90% recall" in said) == (number == 3) != ("Read on" in said)
        files.insert(0, save(f"{number}.csv", [(*p[:3], labels[p.id], p.picked) for p in patentcat.read(sheet)]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say how to pick"),
        (["--find", "wnid"], "'wind'"),
        (["--find", "wind", "--recall", "9"], "from 0.5 to 1"),
        (["--find", "wind", "--recall", "nan"], "from 0.5 to 1"),
        (["--model", "energy", "--recall", "0.9"], "Add --find"),
    ],
)
def test_mistakes_are_explained(tmp_path, capsys, options, message):
    (tmp_path / "in.csv").write_text("title,category\nRotor blade,wind\nRotor hub,\n")
    assert main(["suggest", str(tmp_path / "in.csv"), "-o", str(tmp_path / "next.csv"), *options]) == 1
    assert message in capsys.readouterr().err
