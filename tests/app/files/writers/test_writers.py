import csv
import datetime
import io
import os
import subprocess
import sys
import tempfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from patentcat.errors import InputError
from patentcat.files import Reader, read
from patentcat.files.tables.table import Link
from patentcat.files.writers import Column, check_output, whole_file, write_table
from patentcat.system.scratch import scratch_folder, sweep_scratch

AWKWARD = ["=1+1", "@SUM(A1)", "+x", "-x y", "007", 'say "ah",\nthen go', "<r>a</r>", "{=A1}", "http://a.example", "泵"]


def written(path, columns, *blocks):
    with whole_file(path) as stream:
        write_table(path, stream, columns, blocks)
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_text_comes_back_as_it_was(tmp_path, suffix):
    texts = [text for text in AWKWARD if "<" not in text]
    path = written(tmp_path / f"a{suffix}", [Column("title")], [texts[:4]], [texts[4:]])
    assert [patent.title for patent in read(path)] == texts


def test_csv_runs_no_formula_and_keeps_numbers(tmp_path):
    path = written(tmp_path / "a.csv", [Column("=a"), Column("p", True)], [["=1+1", "-2.5"], np.array([0.25, np.nan])])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=a", "p"], ["'=1+1", "0.25"], ["-2.5", ""]]


def test_a_workbook_has_text_cells_a_frozen_header_and_filters(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path / "a.xlsx", [Column("=a")], [AWKWARD])).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["=a", *AWKWARD]]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:A11")


def test_a_workbook_keeps_types_that_excel_can_hold(tmp_path):
    values = [True, 3, 10**17 + 1, datetime.datetime(2020, 1, 2), datetime.date(1880, 1, 27), ["a", "b"], None, 1.5]
    sheet = openpyxl.load_workbook(written(tmp_path / "a.xlsx", [Column("a")], [values])).active
    expected = [True, 3, "100000000000000001", values[3], "1880-01-27", "a; b", None, 1.5]
    assert [cell.value for cell in sheet["A"][1:]] == expected


def test_a_workbook_styles_each_kind_of_cell_and_escapes_what_xml_cannot_hold(tmp_path):
    link = Link("EP1")
    link.target = "https://patents.example/EP1"
    moments = [datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4, 5), datetime.time(6, 7, 8)]
    texts = [" a\0\1b & <c> ", "_x0041_x0042_", "one\r\ntwo", "]]>"]
    columns = [Column("a"), Column("p", is_probability=True), Column("title")]
    path = written(tmp_path / "a.xlsx", columns, [[link, *moments], np.array([0.5, np.nan, 1e-7, 1]), texts])
    sheet = openpyxl.load_workbook(path).active
    assert [cell.number_format for cell in sheet["A"][2:]] == ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss"]
    assert (sheet["A1"].font.b, sheet["A2"].font.u, sheet["B2"].number_format) == (True, "single", "0.000")
    assert openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True).active.calculate_dimension() == "A1:C5"
    found = list(zip(*Reader(path).exports[0].table.rows(), strict=True))
    assert found == [(link, *moments), (0.5, "", 1e-7, 1), tuple(texts)]


def test_links_and_long_cells_survive_sorting_and_many_round_trips(tmp_path):
    text, link = "pump, " * 12_000 + "end", Link("EP1000001A1")
    link.target = "https://patents.example/EP1000001A1?a=1#claims"
    columns, path = [Column("id"), Column("claims")], tmp_path / "a.xlsx"
    book = openpyxl.load_workbook(written(path, columns, [["short", link], [text, "A kite."]]))
    book.active["B2"], book.active["B3"] = book.active["B3"].value, book.active["B2"].value
    book.save(path)
    for _ in range(3):
        written(path, columns, list(zip(*Reader(path).exports[0].table.rows(), strict=True)))
    assert [(patent.id, patent.claims) for patent in read(path)] == [("short", "A kite."), (link, text)]
    found = openpyxl.load_workbook(path).active["A3"].hyperlink
    assert f"{found.target}#{found.location}" == link.target


def test_a_long_cell_may_be_continued_by_its_address(save):
    path = save({"Patents": [["claims"], ["a" * 32_767]], "Long cells": [["cell", "continued"], ["A2", "b"]]}, "a.xlsx")
    assert read(path)[0].claims == "a" * 32_767 + "b"


@pytest.mark.parametrize("lock", ["~$a.xlsx", ".~lock.a.xlsx#"])
def test_an_open_workbook_is_noticed_before_the_work(save, lock):
    save("", lock)
    with pytest.raises(InputError, match=r"a\.xlsx is open"):
        check_output(save("x", "a.xlsx"), [], [".xlsx"])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_killed_writer_leaves_nothing_for_good(tmp_path, monkeypatch):
    code = """import os, sys, pathlib
from patentcat.files.writers import Column, whole_file, write_table
def blocks():
    yield [["Pump"] * 9000]
    os.kill(os.getpid(), 9)
with whole_file(pathlib.Path(sys.argv[1])) as stream:
    write_table("a.xlsx", stream, [Column("title")], blocks())"""
    (scratch := tmp_path / "tmp").mkdir()
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.xlsx"], env=os.environ | {"TMPDIR": str(scratch)})
    assert list(tmp_path.iterdir()) == [scratch] and list(scratch.iterdir())
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with scratch_folder() as in_use:
        sweep_scratch()
        assert list(scratch.iterdir()) == [in_use.parent]


def test_a_drop_down_takes_any_names(tmp_path):
    choices = ("=a", "b, c", *(f"category {number}" for number in range(60)))
    columns = [Column("title", width=60), Column("label", choices=choices)]
    path = written(tmp_path / "a.xlsx", columns, [["Pump", "Kite"], ["b, c", ""]])
    book = openpyxl.load_workbook(path)
    assert book.active["A2"].alignment.wrap_text
    (rule,) = book.active.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("B2:B3", "Choices!$A$1:$BJ$1")
    assert tuple(cell.value for cell in book["Choices"][1]) == choices
    assert [patent.labels for patent in read(path)] == [("b, c",), None]


def test_parquet_keeps_types_and_tells_columns_apart(tmp_path):
    columns = [Column("a", arrow_type=pa.int16()), Column("a"), Column("p", True)]
    table = pq.read_table(written(tmp_path / "a.parquet", columns, [[1], [2.0], np.array([np.nan])]))
    assert table.to_pylist() == [{"a": 1, "a (2)": "2", "p": None}]
    assert table.schema.types == [pa.int16(), pa.string(), pa.float64()]


def test_a_failure_leaves_the_earlier_file_and_nothing_else(save, tmp_path):
    path = save("earlier")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]


@pytest.mark.parametrize(
    ("name", "message"),
    [("export.csv", "also an input"), ("link.csv", "also an input"), ("a.txt", "must end"), ("no/a.csv", "folder")],
)
def test_outputs_that_are_refused(save, tmp_path, name, message):
    given = save("title\nPump\n")
    (tmp_path / "link.csv").symlink_to(given)
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name, [given], [".csv"])
