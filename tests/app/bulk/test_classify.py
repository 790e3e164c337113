import csv
import json
import multiprocessing
import os
import signal
from types import SimpleNamespace

import openpyxl
import pyarrow.parquet as pq
import pytest

from patentcat.bulk import processes as parallel
from patentcat.bulk.classify import classify_patents
from patentcat.categories import Categories
from patentcat.errors import InputError, PatentcatError
from patentcat.files import Reader, read
from patentcat.files.tables import table
from patentcat.files.writers import Column, whole_file, write_lines, write_table
from patentcat.model.result_columns import ResultColumns

TEXT = "No,id,title,cpc\n1,007,Lithium cathode,H01M4/02\n2,008,,\n3,009,Rotor blade,F03D1/02; junk\n"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def saved(patents, path):
    records = [{"id": p.id, "title": p.title, "abstract": p.abstract, "cpc": "; ".join(p.cpc)} for p in patents]
    with whole_file(path) as stream:
        if path.suffix == ".jsonl":
            write_lines(stream, records)
        else:
            write_table(path, stream, list(map(Column, records[0])), [[[r[k] for r in records] for k in records[0]]])
    return path


def test_every_row_stays_with_its_own_columns(save, tmp_path, model):
    summary = classify_patents(Reader(save(TEXT)), model, tmp_path / "out.csv")
    battery, empty, wind = rows = rows_of(tmp_path / "out.csv")
    assert list(battery)[4:] == [
        "category",
        "decided by",
        "probability",
        "p(battery)",
        "p(solar)",
        "p(wind)",
        "off topic",
        "guess",
        "note",
    ]
    assert [(row["id"], row["category"]) for row in rows] == [("007", "battery"), ("008", ""), ("009", "wind")]
    assert battery["probability"] == battery["p(battery)"] != ""
    assert (empty["probability"], empty["note"][:19]) == ("", "nothing to classify")
    missing = "no abstract, which the model leans on"
    assert (wind["cpc"], wind["note"]) == ("F03D1/02; junk", f"{missing}; could not read the code 'junk'")
    assert (summary.patents, summary.unclassified, summary.with_notes) == (3, 1, 1)


def test_lines_are_the_models_results(save, tmp_path, model):
    classify_patents(Reader(save(TEXT)), model, tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == model.classify(read(tmp_path / "export.csv"))


def test_the_rows_of_one_patent_share_its_result(save, tmp_path, model, monkeypatch):
    monkeypatch.setattr(table, "PIECE_ROWS", 2)
    path = save("id,cpc\n1,F03D1/02\n2,H01M4/02\n2,H01M10/04\n1,Y02E10/00\n3,H02S20/02\n3,Y02E10/00\n")
    assert classify_patents(Reader(path), model, tmp_path / "out.csv").counts == {"wind": 1, "battery": 1, "solar": 1}
    rows = rows_of(tmp_path / "out.csv")
    assert (len(rows), len({(row["id"], row["category"], row["probability"]) for row in rows})) == (6, 3)
    classify_patents(Reader(path), model, tmp_path / "out.jsonl")
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 3


def test_files_of_several_vendors_share_one_table(save, tmp_path, model):
    other = save("Titel,id,Category\nSolar panel,1,mine\n", "other.csv")
    classify_patents(Reader([save(TEXT), other]), model, tmp_path / "out.parquet", top_k=1)
    last = pq.read_table(tmp_path / "out.parquet").to_pylist()[-1]
    assert (last["id"], last["title"], last["Category"], last["source file"]) == ("1", None, "mine", str(other))
    assert last["category (2)"] == last["choice 1 (2)"] == "solar"


def test_hundreds_of_classes_give_the_top_few():
    categories = Categories(names=tuple(map(str, range(600))))
    model = SimpleNamespace(classes=categories.names, categories=categories, multi_label=False)
    names = [column.name for column in ResultColumns(model).header([])]
    assert names[-5:] == ["choice 5", "p(choice 5)", "off topic", "guess", "note"]


def test_corrected_results_can_be_trained_on(save, tmp_path, multi_label_model):
    classify_patents(Reader(save(TEXT)), multi_label_model, tmp_path / "out.xlsx", explain=True)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    book.active["E2"], book.active["E4"] = "solar, battery", "None of these"
    book.save(tmp_path / "corrected.xlsx")
    corrected = read(tmp_path / "corrected.xlsx")
    assert [patent.labels for patent in corrected] == [("solar", "battery"), None, ()]
    assert [patent._replace(labels=None) for patent in corrected] == read(tmp_path / "export.csv")


@pytest.mark.parametrize(
    ("given", "written", "platform"),
    [
        (".csv", ".csv", "linux"),
        (".jsonl", ".parquet", "linux"),
        (".parquet", ".jsonl", "linux"),
        (".xlsx", ".csv", "darwin"),
    ],
)
def test_several_processes_write_the_same_bytes(tmp_path, model, invent, monkeypatch, given, written, platform):
    monkeypatch.setattr(table, "PIECE_ROWS", 1 if given == ".parquet" else 50)
    start = multiprocessing.get_context("spawn" if platform == "darwin" else None)
    monkeypatch.setattr(multiprocessing, "get_context", lambda: start)
    reader = Reader(saved(invent(700), tmp_path / f"in{given}"))
    one, two = (classify_patents(reader, model, tmp_path / f"{n}{written}", workers=n) for n in (1, 2))
    assert (tmp_path / f"1{written}").read_bytes() == (tmp_path / f"2{written}").read_bytes()
    assert (one, one.patents) == (two, 700)


def test_a_bad_row_met_by_a_worker_leaves_no_output(save, tmp_path, model):
    path = save("id,title\n" + "1,Rotor\n" * 6000 + "2,Rotor,blade\n")
    with pytest.raises(InputError, match="line 6002"):
        classify_patents(Reader(path), model, tmp_path / "out.csv", workers=2)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="the job is a local function")
def test_work_is_shared_out_in_order_with_few_tasks_waiting():
    taken = []
    tasks = (taken.append(number) or (number,) for number in range(50))
    results = [(*done, len(taken)) for done in parallel.in_order(lambda n: (n, os.getpid()), tasks, 2)]
    assert [number for number, *_ in results] == list(range(50))
    assert results[-1][1] != os.getpid()
    assert max(ahead - number for number, _, ahead in results) < 10


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="the job is a local function")
def test_a_killed_worker_is_reported():
    with pytest.raises(PatentcatError, match="killed"):
        list(parallel.in_order(lambda n: n == 5 and os.kill(os.getpid(), signal.SIGKILL), zip(range(9)), 2))
