"""Runs the commands of the manual's job pages as they are printed. Only the service's port differs."""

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


def blocks(language, *pages):
    text = "".join((ROOT / "docs" / f"{page}.md").read_text("utf-8") for page in pages)
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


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


@pytest.mark.skipif(not shutil.which("curl"), reason="the manual uses curl")
def test_the_job_pages_lead_from_an_export_to_a_served_model(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    commands, url = "".join(blocks("sh", "sort", "screen", "landscape", "monitor", "code")).splitlines(), None
    with ExitStack() as stack:
        for program, *words in map(shlex.split, commands):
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
    assert all(Path(name).is_file() for name in ("read2.xlsx", "landscape.html", "latest.xlsx", "moved.xlsx"))


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    exec("".join(blocks("python", "code")), {"input": lambda title: "other"})
    assert capsys.readouterr().out.startswith("implants_prostheses")
