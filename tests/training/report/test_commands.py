import json
import re
from html.parser import HTMLParser

import pytest

from patentcat_cli.main import main

TITLES = [
    "Precision and recall",
    "Accept unread",
    "Calibration",
    "Would more labels help?",
    "Each learner beside the ensemble",
    "Telling words and codes",
    "Labels most likely to be wrong",
]
MARKUP = '<img src=x onerror="alert(1)">'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def run(tmp_path, monkeypatch):
    """`run(command, patents, *options)` works in an empty folder, and gives the exit status."""
    monkeypatch.chdir(tmp_path)

    def command(name, patents, *options):
        fields = ({key: value for key, value in p._asdict().items() if value} for p in patents)
        (tmp_path / "patents.jsonl").write_text("\n".join(map(json.dumps, fields)))
        own = ["--name", "own", "--recipe", "fast"] if name == "train" else ["--model", "own"]
        return main([name, "patents.jsonl", *own, *options])

    return command


@pytest.mark.parametrize("most_labels", [1, 2])
def test_train_and_evaluate_write_whole_self_contained_reports(run, invent, tmp_path, most_labels):
    assert run("train", invent(45, most_labels=most_labels)) == 0
    assert run("evaluate", invent(30, seed=1, most_labels=most_labels)) == 0
    for name in "own-1-report.html", "own-1-on-patents.html":
        page = Page(tmp_path / "models" / name)
        assert [title for title in TITLES if title not in page.text] == []
        assert page.tags.count("svg") == 2
        assert ("Confusion matrix" if most_labels == 1 else "Commonest mistakes") in page.text
        assert page.text.index("It ") < page.text.index("Accept unread") < page.text.index("Each learner")
        assert not {"script", "link", "img"} & set(page.tags)
        assert not {"src", "href"} & page.attributes
        assert not re.search(r"url\(|@import|\bnan\b|too good", page.text)


def test_evaluate_says_when_it_is_given_training_patents(run, invent, tmp_path, capsys):
    run("train", invent(45), "--no-report")
    assert not list(tmp_path.rglob("*.html"))
    capsys.readouterr()
    assert run("evaluate", invent(9) + invent(21, seed=1), "--json", "--report", "test.html") == 0
    assert json.loads(capsys.readouterr().out)["seen_in_training"] == 9
    assert "trained on 9 of these 30 patents" in Page(tmp_path / "test.html").text


def test_markup_stays_text_and_titles_stay_out_of_the_bundle(run, invent, tmp_path):
    patents = [p._replace(labels=(MARKUP,)) if p.labels == ("wind",) else p for p in invent(60)]
    patents[0] = patents[0]._replace(id="<script>", title="private title", labels=("solar",))
    run("train", patents)
    page = Page(tmp_path / "models" / "own-1-report.html")
    assert MARKUP in page.text and "<script>private title" in page.text
    assert not {"script", "img"} & set(page.tags)
    assert not any(b"private title" in file.read_bytes() for file in (tmp_path / "models" / "own").rglob("*.*"))


def test_many_classes_get_the_largest_and_the_commonest_mix_ups(run, invent, tmp_path):
    run("train", [p._replace(labels=(f"class {n % 30}",)) for n, p in enumerate(invent(120))])
    page = Page(tmp_path / "models" / "own-1-report.html")
    assert "(10 more)" in page.text and "Commonest mix-ups" in page.text


def test_tiny_sets_unknown_labels_and_unread_patents_still_get_a_report(run, invent, tmp_path):
    assert run("train", [p._replace(title="", abstract="") for p in invent(6)]) == 0
    stranger = invent(1)[0]._replace(id="Y1", title="zzz", abstract="", cpc=(), ipc=(), labels=("tides",))
    assert run("evaluate", [stranger]) == 0
    assert "has no class 'tides'" in Page(tmp_path / "models" / "own-1-on-patents.html").text


def test_a_bad_place_for_the_report_is_refused_before_training(run, invent, tmp_path, capsys):
    assert run("train", invent(30), "--report", "missing/report.html") == 1
    assert "the folder missing does not exist" in capsys.readouterr().err
    assert not (tmp_path / "models").exists()


def test_train_says_when_a_pin_keeps_the_new_version_out_of_use(run, invent, capsys):
    run("train", invent(30), "--no-report")
    assert main(["models", "pin", "own@1"]) == run("train", invent(30), "--no-report") == 0
    assert "own still means version 1" in capsys.readouterr().err
