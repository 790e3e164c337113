import csv
import random

import openpyxl
import pytest

from patentcat.bulk.classify import classify_patents
from patentcat.errors import InputError
from patentcat.files import Reader, read


def export(save, patents, name="export.csv", labelled=False):
    rows = (f"{p.id},{p.title},{p.abstract}" + f",{p.labels[0]}" * labelled + "\n" for p in patents)
    return save("id,title,abstract" + ",Category" * labelled + "\n" + "".join(rows), name)


def rows_of(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def resave(rows, path):
    """As a spreadsheet does: a CSV file gets three decimals, decimal commas and semicolons."""
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    if path.suffix == ".csv":
        shown = [[f"{c:.3f}".replace(".", ",") if isinstance(c, float) else c for c in row] for row in table]
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter=";").writerows(shown)
    else:
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    return path


def labels_of(*paths, **options):
    return {p.id: set(p.labels) for p in read(paths, **options) if p.labels is not None}


@pytest.mark.parametrize("seed", range(4))
def test_many_rounds_give_back_exactly_the_persons_labels(save, tmp_path, invent, model, multi_label_model, seed):
    rng, truth, widths = random.Random(seed), {}, set()
    path = export(save, invent(30, seed=5))
    for turn in range(5):
        output = tmp_path / f"sorted-{turn}{rng.choice(['.csv', '.xlsx'])}"
        classify_patents(Reader(path), rng.choice([model, multi_label_model]), output)
        assert labels_of(output) == truth
        rows = rng.sample(rows_of(output), 30)
        widths.add(len(rows[0]))
        for row in rows[:6]:
            action, names = rng.randrange(4), rng.sample(["wind", "solar", "Cells <new>"], rng.randrange(3))
            if action == 0:
                row["decided by"] = "user"
            elif action == 1:
                row["category"] = None
            elif {*names} != {*row["category"].split("; ")} - {"none of these"}:
                row["category"] = rng.choice(["; ", "|", "\n"]).join(names) or "none of these"
            else:
                continue
            truth.pop(row["id"], None)
            if row["category"]:
                truth[row["id"]] = {*names} if action else {*row["category"].split("; ")} - {"none of these"}
        path = resave(rows, tmp_path / f"saved-{turn}{rng.choice(['.csv', '.xlsx'])}")
        assert labels_of(path) == truth
    assert len(widths) == 1 and truth


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_untouched_results_hold_no_label_and_may_be_replaced(save, tmp_path, invent, model, suffix):
    path, output = export(save, invent(9, seed=5)), tmp_path / f"sorted{suffix}"
    for _ in range(2):
        classify_patents(Reader(path), model, output)
    with pytest.raises(InputError, match="the 9 categories are a model's guesses"):
        Reader(path, labels=output).labelled()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("top_k", [None, 2])
@pytest.mark.parametrize("several", [False, True])
def test_edits_show_against_the_probabilities_alone(
    save, tmp_path, invent, model, multi_label_model, several, top_k, suffix
):
    """Results without the columns "guess" and "decided by", as version 0.1 wrote them."""
    path = export(save, invent(60, seed=5, most_labels=1 + several))
    classify_patents(Reader(path), multi_label_model if several else model, tmp_path / "new.xlsx", top_k=top_k)
    rows = [
        {k: v for k, v in row.items() if k not in ("guess", "decided by")} for row in rows_of(tmp_path / "new.xlsx")
    ]
    assert labels_of(resave(rows, tmp_path / f"a{suffix}")) == {}
    wind = [row for row in rows if row["category"] == "wind"]
    wind.sort(key=lambda row: row.get("p(solar)", 0))
    edits = ["solar", "none of these", "tides"] if top_k else ["wind; solar", "solar", "none of these", "tides"]
    for row, category in zip(wind, edits, strict=False):
        row["category"] = category
    expected = {row["id"]: {*edit.split("; ")} - {"none of these"} for row, edit in zip(wind, edits, strict=False)}
    rows = [row | {"Checked": "x" * (row is wind[-1])} for row in rows]
    assert labels_of(resave(rows, tmp_path / f"b{suffix}")) == expected | {wind[-1]["id"]: {"wind"}}


def test_an_exports_own_marks_do_not_turn_guesses_into_labels(save, tmp_path, model):
    classify_patents(Reader(save("id,title,Reviewed\n1,Rotor blade,yes\n")), model, tmp_path / "out.csv")
    assert labels_of(tmp_path / "out.csv") == {}


def test_trained_rows_show_the_persons_label_and_give_way_to_a_newer_one(save, tmp_path, invent, train_on):
    patents = invent(30)
    patents[0] = patents[0]._replace(labels=("wind",))
    trained, first = train_on(patents, "fast").model, patents[0].id
    classify_patents(Reader(export(save, [*patents[:2], *invent(1, seed=5)])), trained, tmp_path / "out.csv")
    found = [(row["category"], row["decided by"]) for row in rows_of(tmp_path / "out.csv")]
    assert found == [("wind", "user"), ("solar", "user"), ("battery", "model")]
    newer = export(save, [patents[0]._replace(labels=("solar",))], "newer.csv", labelled=True)
    assert labels_of(newer, tmp_path / "out.csv")[first] == {"solar"}
    classify_patents(Reader(newer), trained, tmp_path / "both.csv")
    assert labels_of(tmp_path / "both.csv") == {first: {"solar"}}
    rows = [row | {"category (2)": "battery"} for row in rows_of(tmp_path / "both.csv")]
    assert labels_of(resave(rows, tmp_path / "edited.csv")) == {first: {"battery"}}


@pytest.mark.parametrize("change", ["workbook", "comment", "text", "own"])
def test_a_persons_work_is_not_replaced(save, tmp_path, invent, model, change):
    path, output = (
        export(save, invent(3, seed=5)),
        tmp_path / ("a.xlsx" if change in ("workbook", "comment") else "a.csv"),
    )
    classify_patents(Reader(path), model, output)
    if output.suffix == ".xlsx":
        book = openpyxl.load_workbook(output)
        book.active["D2" if change == "workbook" else "B2"] = "tides"
        book.save(output)
    else:
        edited = output.read_bytes().replace(b'"battery","model"', b'"wind","model"')
        output.write_bytes(edited if change == "text" else b"id,title,category\n1,Pump,a\n")
    before = output.read_bytes()
    with pytest.raises(InputError, match="may hold your work"):
        classify_patents(Reader(path), model, output)
    assert output.read_bytes() == before


def test_a_confirmed_row_with_no_category_is_no_label(save):
    rows = "(not classified),user,1,Kite,(not classified)\nwind,user,2,Rotor,wind\n"
    assert labels_of(save("category,decided by,id,title,guess\n" + rows)) == {"2": {"wind"}}


def test_off_topic_is_no_tick_column_once_the_category_is_deleted(save):
    rows = "1,Kite,x,,0.1,yes,\n2,Panel,,x,0.2,no,solar\n3,Cell,,x,0.2,no,solar\n"
    found = labels_of(save("id,title,Wind,Solar,p(wind),off topic,guess\n" + rows))
    assert found == {"1": {"Wind"}, "2": {"Solar"}, "3": {"Solar"}}
