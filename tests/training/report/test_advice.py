"""Each piece of the report's advice, applied to what `classify` writes for patents that the model has not seen."""

import csv
import json
import random
import re
from html import unescape

import numpy as np
import pytest

from patentcat.patent import Patent
from patentcat.picks import LIKELIEST, Pick
from patentcat_cli.main import main
from patentcat_training import cross_validation, train

SHARES = {"rest": 0.6, "pumps": 0.25, "valves": 0.15}


def patents(count, seed, *, several=False, words=30, shares=SHARES):
    """Some have many telling words and some none, so a model is sure of some and not of others."""
    rng, made = random.Random(seed), []
    for number in range(count):
        labels = rng.choices(list(shares), list(shares.values()))
        if several:
            labels = [name for name, share in shares.items() if rng.random() < share]
        text = [f"{rng.choice([*shares])}{rng.randrange(words)}", *(f"filler{rng.randrange(60)}" for _ in range(8))]
        telling = rng.choice([0, 1, 3, 5, 5])
        text += [f"{name}{rng.randrange(words)}" for name in labels for _ in range(telling)]
        made.append(Patent(f"XX{seed}{number:05}A1", abstract=" ".join(text), labels=tuple(labels)))
    return made


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "words.toml"
    path.write_text(
        '[views.plain]\nkind = "text"\n\n[learners.words]\nviews = { plain = 1 }\nhead = { kind = "ridge" }\n'
    )
    return path


@pytest.fixture
def study(tmp_path, recipe):
    """`study(patents)` trains, and gives the report's tables by title, and its text."""

    def trained(source):
        train(source, "m", tmp_path / "models", recipe, report=tmp_path / "report.html")
        page, tables = (tmp_path / "report.html").read_text("utf-8"), {}
        for title, body in re.findall(r"<h2>(.*?)</h2>(.*?)</section>", page, re.DOTALL):
            rows = (re.findall(r"<t[hd]\b.*?>(.*?)</t[hd]>", row, re.DOTALL) for row in body.split("<tr>")[2:])
            tables[title] = [[unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in rows]
        return tables, unescape(page)

    return trained


@pytest.fixture
def sheet(tmp_path):
    """`sheet(patents, *options)` gives the rows that `classify` writes, each with its true labels."""

    def classified(fresh, *options):
        (tmp_path / "new.jsonl").write_text("\n".join(json.dumps({"id": p.id, "abstract": p.abstract}) for p in fresh))
        files = [str(tmp_path / "new.jsonl"), "-o", str(tmp_path / "out.csv"), "--models", str(tmp_path / "models")]
        assert main(["classify", *files, "--model", "m", "--workers", "1", *options]) == 0
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
            rows = zip(csv.DictReader(file), fresh, strict=True)
            return [
                row | {"truth": {*p.labels} or {"none of these"}, "said": row["category"].split("; ")}
                for row, p in rows
            ]

    return classified


def accuracy(rows):
    return np.mean([{*row["said"]} == row["truth"] for row in rows])


@pytest.mark.parametrize("several", [False, True])
def test_accepting_unread_gives_what_is_promised(study, sheet, several):
    (tables, text), rows = study(patents(1200, 0, several=several)), sheet(patents(3000, 1, several=several))
    assert len(tables["Accept unread, at 90% right"]) >= 2
    for mark in 0.9, 0.95:
        for name, threshold, *_ in tables[f"Accept unread, at {mark:.0%} right"]:
            sure = [
                r for r in rows if name in ("(any)", r["said"][0]) and float(r["probability"] or 0) >= float(threshold)
            ]
            assert accuracy(sure) >= mark - 0.01
            for label in SHARES:
                missed = sum(label in row["truth"] - {*row["said"]} for row in sure)
                assert missed / sum(label in row["truth"] for row in rows) <= 1 - mark + 0.05
    trusted = tables.get("Single labels to trust, at 90% right", [])
    assert bool(trusted) == several
    for name, threshold, *_ in trusted:
        assert np.mean([name in row["truth"] for row in rows if float(row[f"p({name})"]) >= float(threshold)]) >= 0.89
    low, high = map(int, re.search(r"95% interval (\d+)% to (\d+)%", text).groups())
    assert low - 3 <= 100 * accuracy(rows) <= high + 3  # The new patents are a sample too.


def test_a_raised_threshold_leaves_unsure_patents_undecided(study, sheet):
    study(patents(200, 0, several=True))
    usual, strict = sheet(patents(300, 1, several=True)), sheet(patents(300, 1, several=True), "--threshold", "0.9")
    none = [[row["id"] for row in rows if row["category"] == "none of these"] for rows in (usual, strict)]
    assert none[0] == none[1] != []
    unsure = [row for row in strict if not row["category"]]
    assert unsure and all("under its threshold" in row["note"] and not row["probability"] for row in unsure)


def test_few_labels_get_no_promise(study):
    tables, text = study(patents(30, 0))
    assert tables["Accept unread, at 90% right"] == tables["Accept unread, at 95% right"] == []
    assert "Too few to tell, with under 36 patents" in text and "Hardly" not in text


def test_a_rare_class_does_not_vanish_in_a_high_accuracy(study):
    rare = patents(600, 0, words=400, shares={"rest": 0.94, "relevant": 0.06})
    tables, text = study(rare)
    size = sum(p.labels == ("relevant",) for p in rare)
    for *_, missed in tables["Accept unread, at 90% right"]:
        assert missed.startswith("Nothing") or int(missed.split()[0]) <= size / 10
    assert "weakest on “relevant”" in text and "Hardly" not in text


def test_more_labels_help_where_the_report_says_so_and_not_where_it_says_hardly(study, sheet):
    def gain(words, count):
        fresh, text = patents(1500, 1, words=words), study(patents(count, 0, words=words))[1]
        before = accuracy(sheet(fresh))
        study(patents(2 * count, 0, words=words))
        return re.search(r"([A-Z][a-z ]+)\. Going from", text)[1], accuracy(sheet(fresh)) - before

    verdict, change = gain(200, 300)
    assert verdict == "Yes" and change > 0.02
    verdict, change = gain(2, 1500)
    assert verdict == "Hardly" and change < 0.02


@pytest.mark.parametrize("several", [False, True])
def test_doubtful_labels_are_the_slips_with_their_file_and_row(study, invent, tmp_path, monkeypatch, several):
    monkeypatch.setattr(cross_validation, "_ENOUGH_TESTED", 40)  # As in a large set, one fold is scored.
    given, slips = invent(240, most_labels=1 + several), {}
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["title", "abstract", "labels"])
        for row, patent in enumerate(given, 1):
            if slipped := row % 20 == 0 and patent.labels == ("solar",):
                slips[f"mine.csv, row {row} under the header"] = "Remove “wind”" if several else "solar"
            writer.writerow(
                [patent.title, patent.abstract, "; ".join(["solar"] * several + ["wind"] if slipped else patent.labels)]
            )
    tables, _ = study(tmp_path / "mine.csv")
    listed = {row[0]: row[3] for row in tables["Labels most likely to be wrong"][: len(slips) + 3]}
    assert slips and slips.items() <= listed.items()
    assert {row[0]: int(row[1]) for row in tables["Precision and recall"]}["battery"] == sum(
        "battery" in p.labels for p in given
    )


def test_with_many_classes_the_weakest_are_listed_and_the_matrix_adds_up(study):
    shares = {f"class{chr(97 + n // 8)}{chr(97 + n % 8)}x": 1 for n in range(48)}
    given = patents(700, 0, words=3, shares=shares)
    given += [p._replace(labels=("hopeless",)) for p in patents(12, 2, words=3, shares=shares)]
    tables, _ = study(given)
    assert tables["Weakest classes"][0][0] == "hopeless"
    rows = [[int(cell or 0) for cell in row[1:]] for row in tables["Confusion matrix"]]
    assert all(sum(row[:-1]) == row[-1] for row in rows) and sum(row[-1] for row in rows) == len(given)


def test_screening_shows_what_is_found_in_place_of_a_recall(study):
    export = patents(300, 0, shares={"rest": 0.85, "relevant": 0.15})
    ranked = sorted(export, key=lambda p: -p.abstract.count("relevant"))
    read = [p._replace(picked=Pick(1, at, LIKELIEST, "relevant", 300)) for at, p in enumerate(ranked[:150], 1)]
    tables, text = study(read + [p._replace(labels=None) for p in ranked[150:]])
    assert f"Found so far: {sum(p.labels == ('relevant',) for p in read)} labelled 'relevant'" in text
    assert sum(p.labels == ("relevant",) for p in ranked[150:]) <= int(re.search(r"at most (\d+)", text)[1])
    assert "Precision and recall" not in tables
