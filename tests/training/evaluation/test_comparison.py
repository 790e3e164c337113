import csv
import json

import pytest
from scipy.stats import binomtest

import patentcat
from patentcat_cli.main import main
from patentcat_training import compare, train


def write(path, patents):
    fields = ("id", "title", "abstract", "labels", "family")
    path.write_text("\n".join(json.dumps({name: getattr(p, name) for name in fields}) for p in patents))
    return path


@pytest.fixture(scope="module")
def models(invent, tmp_path_factory):
    """Version 1 has never heard of wind."""
    folder = tmp_path_factory.mktemp("models")
    train([p for p in invent(30) if p.labels != ("wind",)], "m", folder, "fast")
    train(invent(45), "m", folder, "fast")
    return folder


def test_moves_and_scores_are_those_of_classify(models, invent, tmp_path):
    patents = [p._replace(cpc=(), ipc=()) for p in invent(45)[24:] + invent(60, seed=1)]
    found = compare("m@1", "m@2", write(tmp_path / "in.jsonl", patents), models=models, output=tmp_path / "moved.csv")
    old, new = ([row["label"] for row in patentcat.load(name, models).classify(patents)] for name in ("m@1", "m@2"))
    expected = {(p.id, a, b) for p, a, b in zip(patents, old, new, strict=True) if a != b}
    with (tmp_path / "moved.csv").open(encoding="utf-8-sig") as file:
        assert {(row["id"], row["moved from"], row["moved to"]) for row in csv.DictReader(file)} == expected
    assert sum(count for *_, count in found.flows) == len(expected) >= 20
    assert (found.seen, found.contest.patents, found.better) == (21, 60, "m@2")
    for said, accuracy in zip((old, new), found.contest.accuracy, strict=True):
        assert accuracy["value"] == sum(p.labels == (x,) for p, x in zip(patents[21:], said[21:], strict=True)) / 60
    lost, won = found.contest.only_right
    assert found.contest.p_value == pytest.approx(binomtest(won, won + lost).pvalue)


def test_one_large_family_is_no_evidence(models, invent, tmp_path):
    patents = [p._replace(family="7654321") for p in invent(60, seed=1)]
    found = compare("m@1", "m@2", write(tmp_path / "in.jsonl", patents), models=models)
    assert found.contest.only_right[1] >= 15
    assert found.better is None and "may be noise" in found.verdict


def test_the_command(models, invent, tmp_path, capsys):
    def run(*words):
        return main([*map(str, words), "--models", str(models)]), "".join(capsys.readouterr())

    file, out = write(tmp_path / "in.jsonl", [p._replace(labels=None) for p in invent(9, seed=1)]), tmp_path / "o.xlsx"
    status, text = run("compare", "m@1", "m@2", file, "-o", out)
    assert status == 0 and "of 9 patents moved" in text and "No patent here has a label" in text
    assert "0 of 9 patents moved" in run("compare", "m@2", "m@2", file, "-o", out)[1]
    (mine := tmp_path / "mine.csv").write_text("id,title\n1,mine\n")
    assert run("compare", "m@1", "m@2", file, "-o", mine)[0] == 1 and "1,mine" in mine.read_text()
    listing = run("models")[1]
    assert "%" not in listing and "patentcat compare" in listing
