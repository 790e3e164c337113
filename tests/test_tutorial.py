"""Runs the commands of docs/tutorial.md as they are printed. Only the service's port differs."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pytest

import patentcat
from patentcat_cli.main import main

ROOT = Path(__file__).parents[1]


def fill_in(path):
    """Agree with each guess. The rows that were drawn at random have none."""
    book = openpyxl.load_workbook(path)
    for category, guess, *_ in book.active.iter_rows(min_row=2):
        category.value = guess.value or "other"
    book.save(path)


def serve(words, stack):
    command = [sys.executable, "-m", "patentcat_cli", *words]
    environment = os.environ | {"PATENTCAT_PORT": "0"}
    process = stack.enter_context(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True))
    stack.callback(process.terminate)
    return next(entry["url"] for entry in map(json.loads, process.stderr) if entry["event"] == "listening")


@pytest.mark.skipif(not shutil.which("curl"), reason="the tutorial uses curl")
def test_the_tutorial_leads_from_an_export_to_a_served_model(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    tutorial, url = (ROOT / "docs" / "tutorial.md").read_text("utf-8"), None
    with ExitStack() as stack:
        for program, *words in map(shlex.split, re.findall(r"```sh\n(.*?)\n```", tutorial, re.DOTALL)):
            if program == "curl":
                words[0] = words[0].replace("http://127.0.0.1:8000", url)
                answer = json.loads(subprocess.check_output([program, *words]))
            elif words[0] == "serve":
                url = serve(words, stack)
            else:
                assert program == "patentcat" and main(words) == 0, words
                if words[0] == "suggest":
                    fill_in(words[-1])
    assert (answer["label"], answer["model"]) == ("wind", {"name": "energy", "version": 2})
    first, second = ({patent.family for patent in patentcat.read(f"round{n}.xlsx")} for n in (1, 2))
    assert (len(first), len(second), first & second) == (20, 10, set())
    assert len(patentcat.read("sorted.xlsx")) == 40
    assert Path("models/energy-1-report.html").is_file()
