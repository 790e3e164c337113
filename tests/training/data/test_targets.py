import json

import pytest

import patentcat
from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat_cli.main import main
from patentcat_training.data.targets import labelled_for, target_named


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Trains `m` on the records, and gives the model and what `evaluate --json` says of the test records."""
    monkeypatch.chdir(tmp_path)

    def both(train, test, *options):
        for name, records in ("train", train), ("test", test):
            (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
        assert main(["train", "train.jsonl", "--name", "m", "--no-report", *map(str, options)]) == 0
        assert "Accuracy" in capsys.readouterr().out
        assert main(["evaluate", "test.jsonl", "--json", "--no-report"]) == 0
        return patentcat.load("m"), json.loads(capsys.readouterr().out)

    return both


def fields(patent, *names):
    return {name: getattr(patent, name) for name in ("id", "title", "abstract", *names)}


@pytest.mark.parametrize(
    ("target", "labels"),
    [
        ("cpc:section", [("H", "A"), ("B",), ("C",)]),
        ("CPC", [("H01M", "A61B"), ("B60K",), ("C07D",)]),
        ("cpc:group", [("H01M4/00", "A61B5/00", "H01M10/00")]),
        ("cpc:subgroup", [("H01M4/02", "A61B5/00", "H01M10/05")]),
    ],
)
def test_the_main_code_comes_first_and_codes_are_taken_away(target, labels):
    lists = [("H01M4/02", "A61B5/00", "H01M10/05"), ("B60K",), ("C07D40112",), ()]
    patents = labelled_for(target_named(target), [Patent(title="t", cpc=own, ipc=own) for own in lists])
    assert [patent.labels for patent in patents] == labels
    assert not any(patent.cpc or patent.ipc for patent in patents)


def test_an_unknown_target_is_named():
    with pytest.raises(InputError, match="Did you mean 'ipc:subclass'"):
        target_named("ipc:subclas")


def test_a_code_target_is_learned_from_text_and_the_scheme(run, invent, scheme_file):
    train, test = ([fields(p, "cpc") for p in invent(45, seed)] for seed in (0, 1))
    model, scores = run(train, test, "--target", "cpc:subclass", "--scheme", scheme_file)
    assert model.classes == ("F03D", "H01M", "H02S")
    assert scores["top1"] > 0.9
    assert scores["at_k"]["1"]["recall"] == pytest.approx(scores["top1"] / 2)  # Each also has Y02E.
    assert scores["learners"]["scheme-titles"]["micro_f1"] > 0.8
    text = {"title": "rotor blade"}
    plain, coded = model.classify([text, text | {"cpc": "H01M4/02", "ipc": "H01M4/02"}])
    assert plain["probabilities"] == coded["probabilities"]


def test_decisions_leave_out_pending_ones_and_are_balanced(run, invent):
    words = ["ACCEPTED", "REJECTED", "CONT-ACCEPTED", "ACCEPTED", "CONT-REJECTED", "PENDING"]
    train, test = ([fields(p) | {"decision": words[at % 6]} for at, p in enumerate(invent(60, s))] for s in (0, 1))
    _, scores = run(train, test, "--target", "decision")
    assert {name: own["support"] for name, own in scores["classes"].items()} == {"accepted": 20, "rejected": 20}
    assert scores["accuracy"] > 0.9


def test_further_labels_only_soften_a_main_label(run, invent):
    train, test = ([fields(p, "labels") for p in invent(60, seed, most_labels=2)] for seed in (0, 1))
    model, scores = run(train, test, "--target", "main-label")
    assert not model.multi_label
    assert scores["wipo"]["all_categories"] > scores["wipo"]["top_prediction"] > 0.7
