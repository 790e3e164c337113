import csv
import json

import pytest

import patentcat
from patentcat_cli.main import main

CLAIM, SENTENCE = "A pump comprising a casing and a rotor.", "The valve has a seat and a ball of steel."
ROWS = [
    ["id", "owner", "abstract", "claims", "description"],
    ["XX1", "Acme", "A pump includes a casing and a rotor.", f"1. {CLAIM}", "The pump is driven by a motor."],
    ["XX2", "Bolt", "", "1-9. (canceled)", SENTENCE],
    ["XX3", "Core", "A fan.", "", ""],
]


@pytest.fixture
def export(tmp_path):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(ROWS)
    return tmp_path / "in.csv"


def summarize(*words):
    return main(["summarize", *map(str, words)])


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_every_row_comes_back_with_its_draft_or_the_reason(export, tmp_path, capsys):
    assert summarize(export, "-o", tmp_path / "out.csv") == 0
    rows = rows_of(tmp_path / "out.csv")
    assert [row[:5] for row in rows] == ROWS
    assert [row[5:] for row in rows] == [
        ["draft abstract", "draft note"],
        ["A pump includes a casing and a rotor.", "from the claims"],
        [SENTENCE, "from the description"],
        ["", "no claims or description to draft from"],
    ]
    printed = capsys.readouterr()
    assert printed.out.split()[-4:] == ["1", "100.0", "100.0", "100.0"]
    assert "Drafted 2 of 3" in printed.err


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_draft_is_not_read_back_as_the_abstract_and_a_second_run_adds_columns(export, tmp_path, suffix):
    assert summarize(export, "-o", tmp_path / f"out{suffix}", "--score", 0) == 0
    assert patentcat.read(tmp_path / f"out{suffix}") == patentcat.read(export)
    assert summarize(tmp_path / f"out{suffix}", "-o", tmp_path / "again.csv", "--score", 0) == 0
    assert rows_of(tmp_path / "again.csv")[0][-2:] == ["draft abstract (2)", "draft note (2)"]


def test_lines_from_the_description_alone(export, tmp_path):
    assert summarize(export, "--from", "description", "-o", tmp_path / "out.jsonl") == 0
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == [
        {"id": "XX1", "draft": "The pump is driven by a motor.", "source": "description"},
        {"id": "XX2", "draft": SENTENCE, "source": "description"},
        {"id": "XX3", "error": "no description to draft from"},
    ]


def test_without_an_output_the_drafts_are_printed(export, capsys):
    assert summarize(export) == 0
    assert f"XX2\n{SENTENCE}\n" in capsys.readouterr().out


def test_refusals_name_the_remedy(export, tmp_path, capsys, monkeypatch):
    (tmp_path / "titles.csv").write_text("id,title\nXX1,A pump\n")
    monkeypatch.setattr("patentcat.errors.find_spec", lambda name: None)
    for words, remedy in [
        ([tmp_path / "titles.csv"], "--column claims=NAME"),
        ([export, "-o", export], "Choose another name"),
        ([export, "--prompt", "Shorten:"], "--model"),
        ([export, "--model", tmp_path], "pip install '.[deep]'"),
    ]:
        assert summarize(*words) == 1
        assert remedy in capsys.readouterr().err
    assert rows_of(export) == ROWS
