import csv
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from patentcat.bundles.store import Store
from patentcat_cli.main import main

TEXT = "My search\nNummer;Inhalt\nEP1000001A1;[bold]lithium cathode \x1b[2J\nEP1000002A1;rotor blade\nEP1000003A1;\n"


@pytest.fixture
def classify(tmp_path, model, monkeypatch, capsys):
    """Runs the command in a folder with a model and `in.csv`, and gives its status, output and notes."""
    Store(tmp_path / "models").publish(model)
    (tmp_path / "in.csv").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(["classify", *words]), *capsys.readouterr())


def test_with_no_output_it_shows_a_table_and_counts(classify):
    status, out, notes = classify("in.csv", "--column", "title=inhalt", "--explain")
    assert status == 0
    assert "[bold]lithium cathode" in out
    assert "\x1b" not in out
    assert "words: " in out
    assert [line.split() for line in out.strip().splitlines()[-2:]] == [["battery", "1"], ["wind", "1"]]
    assert "id = 'Nummer'; title = 'Inhalt'" in notes
    assert "Classified 2 of 3 with energy@1" in notes


def test_options_reach_the_results(classify, tmp_path):
    options = "--column", "title=Inhalt", "--top-k", "1", "--threshold", "1", "--threshold", "wind=0,1"
    classify("in.csv", *options, "--no-breakdown", "-o", "out.jsonl")
    battery, wind, empty = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (battery["labels"], wind["labels"], list(wind["probabilities"])) == ([], ["wind"], ["wind"])
    assert "learners" not in wind
    assert "error" in empty
    classify("in.csv", *options, "-o", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["note"].startswith("likeliest is battery, under its threshold")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in.csv", "The columns of in.csv are: 'Nummer', 'Inhalt'"),
        ("none.csv", "does not exist"),
        ("in.csv -o in.csv", "never replaced"),
        ("in.csv --column title=Inhalt --model enrgy", "Did you mean 'energy'"),
        ("in.csv --column title=Inhalt --threshold wnd=0.5 -o out.csv", "Did you mean 'wind'"),
        ("in.csv --scheduler inproc://none", "name the folder"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(classify, tmp_path, words, message):
    status, _, notes = classify(*words.split())
    assert status == 1
    assert message in notes
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "models"]
    assert (tmp_path / "in.csv").read_text() == TEXT


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_stopped_run_leaves_no_file(classify, tmp_path):
    (tmp_path / "in.csv").write_text("title\n" + "rotor blade\n" * 3_000_000)
    command = [sys.executable, "-m", "patentcat_cli", "classify", "in.csv", "--workers", "2", "-o", "out.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not any(path.stat().st_size > 200_000 for path in tmp_path.glob(".*.part")):
            time.sleep(0.02)
        run.send_signal(signal.SIGTERM)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "models"]
