import json
import os
import subprocess
import sys

from patentcat_cli.main import main


def test_it_writes_and_shows_what_was_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("Patent,Title,CPC\nEP1000A1,Pump,F04D 1/02\nEP2000A1,,F04D1302\n")
    (tmp_path / "labels.csv").write_text("Patent,Verdict\nep 1000,pumps\nEP9000,kites\n")
    assert main(["inspect", "in.csv", "--labels", "labels.csv", "-o", "out.jsonl"]) == 0
    pump, doubtful = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert pump == {
        "id": "EP1000A1",
        "title": "Pump",
        "abstract": None,
        "cpc": ["F04D1/02"],
        "ipc": [],
        "family": None,
        "labels": ["pumps"],
        "country": "EP",
    }
    assert (doubtful["cpc"], doubtful["labels"]) == (["F04D"], None)
    out, notes = capsys.readouterr()
    assert "F04D1302 is ambiguous" in out
    assert "Labels that matched no patent (1): EP9000." in notes


def test_a_terminal_that_cannot_show_a_script(tmp_path):
    (tmp_path / "in.csv").write_bytes("标题\n离心泵及其制造方法\n".encode())
    command = [sys.executable, "-m", "patentcat_cli", "inspect", tmp_path / "in.csv"]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert b"?????" in run.stdout
