import csv
import json
import zipfile
from html.parser import HTMLParser

import openpyxl
import pytest

from patentcat.bundles.store import Store
from patentcat.files import read
from patentcat_cli.main import main

MARKUP, FORMULA = '<script>alert("x")</script><r>', '=HYPERLINK("x")'
HEADER = ["Publication number", "Family ID", "Filing date", "Applicants", "Title", "Abstract", "Category", "URL"]
STRANGER = "A lotion holds coated zinc oxide particles that protect the skin, with a fragrance and a cosmetic oil."


def save(path, rows, header=HEADER):
    with open(path, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        csv.writer(file).writerows([header, *rows])


@pytest.fixture
def rows(invent):
    names = ["Acme Inc.", "ACME", MARKUP, FORMULA]
    return [
        [
            f"US{9_900_000 + n}A1",
            700 + n // 2,
            2015 + n % 5,
            names[n % 4],
            f"{p.title} {MARKUP}\x0b",
            p.abstract,
            "",
            "",
        ]
        for n, p in enumerate(patent for patent in invent(12, 3) for _ in range(2))
    ]


@pytest.fixture
def run(tmp_path, model, rows, monkeypatch, capsys):
    """Runs a command in a folder with a model and `in.csv`, and gives its status, output and notes."""
    Store(tmp_path / "models").publish(model)
    monkeypatch.chdir(tmp_path)
    save("in.csv", rows)
    return lambda *words: (main(words), *capsys.readouterr())


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_the_html_file_stands_alone_and_keeps_text_as_text(run, rows, tmp_path):
    for row in rows[:8]:
        row[6:] = "none of these", "javascript:alert(1)"
    rows[8][6] = FORMULA
    rows[10][6] = rows[12][6] = "WIND"
    save("in.csv", rows)
    assert run("landscape", "in.csv", "--title", MARKUP)[0] == 0
    page = Tags((tmp_path / "landscape.html").read_text("utf-8"))
    assert not [tag for tag, given in page.found if tag in ("script", "r") or {"src", "href"} & given.keys()]
    assert MARKUP in page.text and "filing date (12)" in page.text and "Themes" in page.text
    filters = [json.loads(given["data-filter"]) for _, given in page.found if "data-filter" in given]
    assert {"applicant": MARKUP} in filters and {"category": FORMULA} in filters and {"category": "WIND"} not in filters
    assert sum(tag == "circle" for tag, _ in page.found) == 12


def test_the_workbook_has_charts_families_and_no_formula(run):
    assert run("landscape", "in.csv", "-o", "out.xlsx")[0] == 0
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames[:2] == ["Summary", "Families"]
    header, *families = book["Families"].values
    assert (header[0], [row[0] for row in families]) == ("category", ["battery", "solar", "wind"] * 4)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    with zipfile.ZipFile("out.xlsx") as archive:
        assert sum(name.startswith("xl/charts/chart") for name in archive.namelist()) == 4
    assert [patent.labels for patent in read("out.xlsx")] == [None] * 12


def test_corrected_names_are_read_back_and_the_work_is_kept(run):
    for _ in range(2):
        assert run("landscape", "in.csv", "-o", "out.xlsx")[0] == 0
    book = openpyxl.load_workbook("out.xlsx")
    next(row for row in book["Applicant names"] if row[0].value == MARKUP)[1].value = "ACME"
    book.save("out.xlsx")
    status, _, notes = run("landscape", "in.csv", "-o", "out.xlsx")
    assert status == 1 and "may hold your work" in notes
    assert run("landscape", "in.csv", "--applicants", "out.xlsx", "-o", "next.xlsx")[0] == 0
    counts = [row[:2] for row in openpyxl.load_workbook("next.xlsx")["Applicants"].values]
    assert counts[1:] == [("Acme Inc.", 12), (FORMULA, 6)]


def test_another_page_is_not_replaced(run, tmp_path):
    (tmp_path / "landscape.html").write_text("<!doctype html><p>Mine")
    assert run("landscape", "in.csv")[0] == 1
    assert (tmp_path / "landscape.html").read_text().endswith("Mine")


@pytest.mark.parametrize("output", ["out.html", "out.xlsx"])
def test_a_bare_file_gives_the_rest_and_says_what_is_missing(run, output):
    save("bare.csv", [["rotor blade", "Machinery"]], ["title", "topic"])
    status, out, notes = run("landscape", "bare.csv", "-o", output)
    assert status == 0 and "wind" in out and "Machinery" not in out
    assert all(words in notes for words in ("no dates", "no applicants", "'Machinery' are not"))


def test_since_marks_what_is_new_and_can_be_chained(run, rows):
    save("first.csv", rows[:19])
    save("in.csv", [*rows, ["US9900099A1", 999, 2020, "", "Sunscreen", STRANGER, "", ""]])
    assert run("classify", "first.csv", "-o", "first.xlsx")[0] == 0
    status, out, notes = run("classify", "in.csv", "--since", "first.xlsx", "-o", "second.xlsx")
    assert status == 0 and "US9900020A1" in out and "US9900099A1" not in out
    assert "New families: 2" in notes and "off topic: 1" in notes

    def statuses(name):
        header, *table = openpyxl.load_workbook(name).active.values
        assert header.count("since") == 1
        return [row[header.index("since")] for row in table]

    assert statuses("second.xlsx") == ["known"] * 19 + ["new in a known family", *["new family"] * 4, "new, off topic"]
    assert run("classify", "second.xlsx", "--since", "second.xlsx", "-o", "third.xlsx")[0] == 0
    assert statuses("third.xlsx") == ["known"] * 25
    assert run("classify", "in.csv", "--since", "first.xlsx", "-o", "first.xlsx")[0] == 1


@pytest.mark.parametrize("command", ["classify", "landscape"])
def test_an_export_unlike_the_training_patents_is_warned_of(run, command):
    save("far.csv", [[f"Sunscreen {n}", STRANGER] for n in range(12)], ["title", "abstract"])
    assert "unlike" in run(command, "far.csv")[2]
    assert "unlike" not in run(command, "in.csv")[2]
