import gzip
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from patentcat.errors import InputError, LimitError
from patentcat.files import Reader, read
from patentcat.files.tables.limits import LONGEST_CELL, MOST_CODES, MOST_COLUMNS, Limits

SMALL = Limits(size=1e6, rows=100)


def test_rows(save):
    assert len(Reader(save("title\n" + "Pump\n" * 100), limits=SMALL).patents()) == 100
    with pytest.raises(LimitError, match="100 rows"):
        Reader(save("title\n" + "Pump\n" * 101), limits=SMALL)


def test_the_size_is_that_once_unpacked(save, tmp_path):
    text = b"title\nPump\n" + b"\n" * 2_000_000
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", text)
    pq.write_table(pa.table({"title": ["pump " * 10_000] * 50}), tmp_path / "a.parquet")
    sheet = save({"A": [["title"], *[["pump " * 6000]] * 50]}, "a.xlsx")
    for path in save(gzip.compress(text), "a.csv.gz"), tmp_path / "a.zip", tmp_path / "a.parquet", sheet:
        assert path.stat().st_size < 100_000
        with pytest.raises(LimitError, match="1 MB"):
            Reader(path, limits=SMALL)


def test_endless_unpacking_is_refused_by_default(save):
    with pytest.raises(LimitError, match="500 times"):
        Reader(save(gzip.compress(b" " * 10_000_000 + b"\n") * 30, "a.jsonl.gz"))


def test_a_long_value_that_parquet_repeats(tmp_path):
    titles = pa.DictionaryArray.from_arrays([0] * 2000, ["pump " * 200_000])
    pq.write_table(pa.table({"title": titles}), tmp_path / "a.parquet", store_schema=False, compression="zstd")
    with pytest.raises(LimitError, match="500 times"):
        Reader(tmp_path / "a.parquet")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_long_text_that_a_workbook_repeats(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["title", *["pump " * 6000] * 12_000])
    with pytest.raises(LimitError, match="of memory"):
        Reader(tmp_path / "a.xlsx", limits=SMALL)


def test_a_sheet_with_a_cell_in_its_far_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "title", "Pump", "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(LimitError, match="stray cells"):
        Reader(tmp_path / "a.xlsx")


def test_xml_that_expands_its_own_entities(save):
    with pytest.raises(InputError, match="entities of its own"):
        read(save('<!DOCTYPE a [<!ENTITY b "pump">]><us-patent-grant>&b;</us-patent-grant>', "a.xml"))


@pytest.mark.parametrize(("name", "form"), [("a.csv", "title\n{}\n"), ("a.json", '{{"title": "{}"}}')])
def test_a_giant_cell(save, name, form):
    with pytest.raises(LimitError, match="20,000,000 characters"):
        read(save(form.format("a" * (LONGEST_CELL + 1)), name))


def test_columns(save):
    with pytest.raises(LimitError, match="columns"):
        read(save("title" + ",a" * MOST_COLUMNS + "\nPump\n"))


@pytest.mark.parametrize("separator", [";", "\n1,"])
def test_codes_past_the_limit_are_left_out_with_a_note(save, separator):
    codes = [f"F04D{1 + number // 90}/{10 + number % 90}" for number in range(MOST_CODES + 5)]
    (patent,) = read(save(f"id,cpc\n1,{separator.join(codes)}\n"))
    assert (patent.cpc, patent.warnings) == (tuple(codes[:MOST_CODES]), ("only the first 2,000 codes were read",))
