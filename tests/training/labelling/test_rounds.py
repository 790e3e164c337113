"""The record of how patents were picked, and the random sample."""

import csv
from itertools import permutations

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import patentcat
from patentcat.picks import DOUBTFUL, LIKELIEST, RANDOM, Pick
from patentcat_cli.main import main
from patentcat_training import train
from patentcat_training.data.sample import random_sample
from patentcat_training.labelling.rounds import suggest


def write(path, patents, header=("id", "title", "abstract", "category")):
    with path.open("w", newline="", encoding="utf-8") as stream:
        rows = [[p.id, p.title, p.abstract, "; ".join(p.labels or ()), p.picked or ""] for p in patents]
        csv.writer(stream).writerows([header, *(row[: len(header)] for row in rows)])
    return path


@given(st.integers(1, 9999), st.text(st.characters(exclude_characters=";"), max_size=20))
def test_a_pick_reads_back_from_a_cell_or_a_note(number, name):
    pick = Pick(number, 3, LIKELIEST, " ".join(name.split()), 7000, 123)
    assert Pick.read(str(pick)) == Pick.read(f"first; {pick}; last") == pick


@pytest.mark.parametrize("cell", [None, 3, "", "yes", "round 2"])
def test_any_other_column_of_that_name_is_no_pick(cell):
    assert Pick.read(cell) is None


@pytest.mark.parametrize("count", [1, 3, 20])
def test_a_fifth_is_a_sample_of_the_whole_export_without_guesses(model, invent, count):
    truth = invent(80, seed=1, most_labels=2)
    patents = [patent._replace(labels=None) for patent in truth]
    lots = {pick.row: pick.patent.picked.lot for pick in suggest(model, patents, 80)}
    for number in range(1, 41 // count + 1):
        for place, pick in enumerate(suggest(model, patents, count), 1):
            assert patents[pick.row].labels is None
            assert pick.patent.picked[:2] == (number, place)
            assert (pick.guess == "") == (pick.patent.picked.how == RANDOM)
            patents[pick.row] = pick.patent._replace(labels=truth[pick.row].labels)
    ways = [patent.picked.how for patent in patents if patent.picked]
    assert ways.count(RANDOM) == len(ways) // 5
    sample = random_sample(patents)
    assert DOUBTFUL in {patents[row].picked.how for row in sample}
    assert set(sample) == set(sorted(lots, key=lots.get)[: len(sample)])


def test_predictions_at_hand_give_the_same_round(model, invent):
    patents = [patent._replace(labels=None) for patent in invent(60, seed=1, most_labels=2)]
    assert suggest(model, patents, 10, predictions=model.predict(patents)) == suggest(model, patents, 10)


def test_the_pick_that_was_answered_counts_in_any_order_of_files(invent, tmp_path):
    [patent], header = invent(1), ("id", "title", "abstract", "category", "Picked")
    skipped, answered = Pick(1, 4, RANDOM), Pick(2, 1, DOUBTFUL)
    files = [
        write(tmp_path / "export.csv", [patent._replace(labels=None)]),
        write(tmp_path / "one.csv", [patent._replace(labels=None, picked=skipped)], header),
        write(tmp_path / "two.csv", [patent._replace(picked=answered)], header),
    ]
    correction = write(tmp_path / "later.csv", [patent._replace(labels=("other",))])
    for order in permutations(files):
        assert [(p.picked, p.labels) for p in patentcat.read([*order, correction])] == [(answered, ("other",))]


def test_picks_survive_a_sorted_sheet_training_and_classifying(invent, tmp_path):
    truth, models = {patent.id: patent for patent in invent(60, seed=1)}, ["--models", str(tmp_path)]
    export = write(tmp_path / "export.csv", [patent._replace(labels=None) for patent in truth.values()])
    first, sheet, result = write(tmp_path / "first.csv", invent(15)), tmp_path / "next.xlsx", tmp_path / "sorted.xlsx"
    train(first, "energy", tmp_path, "fast")
    assert main(["suggest", str(export), "--model", "energy", "-n", "10", "-o", str(sheet), *models]) == 0
    picks = {patent.id: patent.picked for patent in patentcat.read(sheet)}
    assert [pick[:2] for pick in picks.values()] == [(1, place) for place in range(1, 11)]

    book = openpyxl.load_workbook(sheet)
    rows = sorted(book.active.iter_rows(min_row=2, values_only=True), key=lambda row: row[2])
    book.active.delete_rows(2, 10)
    for row in rows:
        book.active.append([truth[row[2]].labels[0], *row[1:]])
    book.save(sheet)
    train([sheet, first], "energy", tmp_path, "fast")
    assert main(["classify", str(export), "--model", "energy", "-o", str(result), *models]) == 0
    assert {patent.id: patent.picked for patent in patentcat.read(result) if patent.picked} == picks

    assert main(["suggest", str(export), "--model", "energy", "-o", str(tmp_path / "again.csv"), *models]) == 0
    again = patentcat.read(tmp_path / "again.csv")
    assert {patent.picked.round for patent in again} == {2}
    assert {patent.id for patent in again} == truth.keys() - picks.keys()
