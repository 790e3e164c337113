import csv
import gzip
import io
import json
import re
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentcat.errors import InputError
from patentcat.files import Reader, read
from patentcat.patent import Patent

HEADER = ["Publication number", "Title", "Abstract", "CPC"]
ROWS = [
    ["0012", "Pumpe für Öl, größer", 'A "quiet" pump; it\nlifts café water.', "F04D 1/02; F04D 29/22"],
    ["EP2A1", "Kite", "", "A63H27/08"],
]
PATENTS = [
    Patent("0012", ROWS[0][1], ROWS[0][2], cpc=("F04D1/02", "F04D29/22")),
    Patent("EP2A1", "Kite", cpc=("A63H27/08",)),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
GRANT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "grant.dtd" [{}]>
<us-patent-grant><us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>01</doc-number><kind>B1</kind>
</document-id></publication-reference>
<classifications-cpc><main-cpc><classification-cpc><section>F</section><class>04</class><subclass>D</subclass>
<main-group>1</main-group><subgroup>02</subgroup></classification-cpc></main-cpc></classifications-cpc>
<invention-title>{}</invention-title>
<us-references-cited><classification-ipc><main-classification>A01B001/00</main-classification>
</classification-ipc></us-references-cited></us-bibliographic-data-grant>
<abstract><p>Lifts H<sub>2</sub>O.</p><p>Quietly.</p></abstract></us-patent-grant>
"""


@given(
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    above=st.lists(st.sampled_from([[], ["My search"], ["Title:", "pumps, kites"], ["", ""], ["sep=;"]])),
    case=st.sampled_from([str, str.upper, lambda name: f" {name.lower().replace(' ', '_')} "]),
    gaps=st.sampled_from([[], [[]], [["", "", "", ""]]]),
    gzipped=st.booleans(),
)
def test_resaving_changes_nothing(tmp_path_factory, delimiter, encoding, line_end, above, case, gaps, gzipped):
    text = io.StringIO()
    rows = [*above[:10], list(map(case, HEADER)), ROWS[0], *gaps, ROWS[1], *gaps]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    data = text.getvalue().replace("\n", line_end).encode(encoding)
    path = tmp_path_factory.mktemp("resaved") / ("a.CSV.gz" if gzipped else "a.csv")
    path.write_bytes(gzip.compress(data) if gzipped else data)
    assert read(path) == PATENTS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps({"total": 2, "data": RECORDS})),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("a.xlsx", {"Cover": [["My search"]], "List": [["2 results"], [], HEADER, ROWS[0], [], ROWS[1]]}),
        ("a.xlsx", {"A": [HEADER, ROWS[0]], "Key": [["Category", "Description"], ["a", "b"]], "B": [HEADER, ROWS[1]]}),
    ],
)
def test_other_containers(save, name, content):
    assert read(save(content, name)) == PATENTS


def test_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == PATENTS


def test_a_folder_of_json_files(save, tmp_path):
    for number, record in enumerate(RECORDS):
        save(json.dumps(record, indent=1), f"hupd/{number}.json")
    assert read(tmp_path / "hupd") == PATENTS


def test_nested_records_give_english_text_and_keys_may_come_late(save):
    titles = [{"text": "Drachen", "language": "de"}, {"text": "Kite", "language": "en"}]
    lines = [{"id": 1, "abstract": float("nan")}] * 300 + [{"title_localized": titles, "cpc": [{"code": "A63H27/08"}]}]
    first, *_, last = read(save("\n".join(map(json.dumps, lines)), "a.jsonl"))
    assert (first, last) == (Patent("1"), Patent(title="Kite", cpc=("A63H27/08",)))


def test_the_encoding_may_show_only_far_into_the_file(save):
    text = "title\n" + "A plain pump\n" * 30_000 + "Pumpe für Öl\n"
    assert read(save(text.encode("cp1252")))[-1].title == "Pumpe für Öl"


def test_a_quotation_in_a_file_that_quotes_nothing(save):
    patents = read(save('id\ttitle\n1\t"Smart" pump\n2\tA 5" pipe\n', "a.tsv"))
    assert [patent.title for patent in patents] == ['"Smart" pump', 'A 5" pipe']


def test_weekly_xml_gives_only_each_patents_own_codes(save):
    patents = read(save(GRANT.format("", "Pump") + GRANT.format("", "Fan"), "a.xml"))
    assert patents == [Patent("US01B1", t, "Lifts H2O. Quietly.", cpc=("F04D1/02",)) for t in ("Pump", "Fan")]


def test_xml_entities_are_not_fetched(save):
    entity = f'<!ENTITY other SYSTEM "{save("private", "other.txt").as_uri()}">'
    with pytest.raises(InputError, match=r"line 8.*entity"):
        read(save(GRANT.format(entity, "&other;"), "a.xml"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'My search\nid,title\n1,Pump\n2,"Kite\n3,Fan\n', "line 4: the file is cut off, or a quote"),
        ("a.csv", 'id,title\n1,"Kite\n2,"Fan"\n', "line 2: the file is cut off, or a quote"),
        ("a.csv", "id,title,abstract\n1,Pump,Lifts\n2,Ki", "line 3.*cut off"),
        ("a.csv", "id,title\n1,Pump, quiet\n", "line 2: this row has 3 cells"),
        ("a.csv", "Owner,Year\nx,2001\n", "'Owner', 'Year'.*columns="),
        ("a.csv", "US1,Pump,F04D1/02\nUS2,Kite,A63H27/08\n", "has no header"),
        ("a.csv", "id,title\n", "no rows"),
        ("a.csv", "", "is empty"),
        ("a.csv", "\n\n", "is empty"),
        ("a.csv", b"PK\x03\x04" + bytes(range(256)), "not a text file"),
        ("a.csv.gz", gzip.compress(b"title\nPump\n")[:-9], "cut off"),
        ("a.jsonl", '{"title": "Pump"}\n{"title": "Ki', "line 2.*cut off"),
        ("a.jsonl", '{"title": "Pump"}\n7\n', "line 2.*JSON object"),
        ("a.json", '[\n{"title": "Pump"},\n{"ti', "line 3"),
        ("a.xml", GRANT.format("", "Pump") + GRANT.format("", "Fan")[:200], "line 15.*cut off"),
        ("a.xml", "<list/>", "not USPTO or EPO"),
        ("a.xlsx", "id,title\n", "not a workbook"),
        ("a.parquet", "id,title\n", "not Parquet"),
        ("a.pdf", "%PDF", "must end in"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_bad_files_name_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content, name))


def test_importing_loads_no_format_library():
    heavy = "{'pyarrow', 'numpy', 'chardet', 'python_calamine', 'xlsxwriter'}"
    code = f"import sys, patentcat.files; print({heavy} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.real_data
def test_real_exports(real_data):
    folder = real_data / "exports"
    for name, expected in json.loads((folder / "expected.json").read_bytes())["files"].items():
        patents = read(folder / name)
        assert len(patents) == expected["records"], name
        by_id = {patent.id: patent for patent in reversed(patents)}
        if name.endswith("patentscope-long.xls"):  # The list gives the database's internal key.
            expected["first"]["id"] = expected["note"].split()[-1]
        assert patents[0].id == expected["first"]["id"]
        for fields in [expected["first"], *expected.get("spot_checks", ())]:
            for field, value in fields.items():
                wanted = tuple(value) if isinstance(value, list) else value or ""
                assert getattr(by_id[fields["id"]], field) == wanted, (name, field)


@given(
    rows=st.lists(st.lists(st.text('a",\n\r ', max_size=5).map("{}x".format), min_size=2, max_size=2), min_size=1),
    bare=st.booleans(),
    size=st.integers(1, 3),
)
def test_pieces_end_only_between_rows(tmp_path_factory, rows, bare, size):
    def written(cell):
        return cell if bare and not re.search('^"|[,\r\n]', cell) else '"' + cell.replace('"', '""') + '"'

    path = tmp_path_factory.mktemp("pieces") / "a.csv"
    path.write_bytes(("id,title\n" + "".join(",".join(map(written, row)) + "\r\n" for row in rows)).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("patentcat.files.tables.table.PIECE_ROWS", size)
        assert list(Reader(path).exports[0].table.rows()) == rows


def test_an_error_far_into_a_file_names_its_line(save):
    with pytest.raises(InputError, match="line 6002: the file is cut off, or a quote"):
        read(save("id,title\n" + '1,"Pump\nfor oil"\n' * 3000 + '2,"Kite\n' + "3,Fan\n" * 3000))


def test_an_archive_of_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bulk/a.json", json.dumps(RECORDS))
    assert read(tmp_path / "a.zip") == PATENTS
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("b.json", "{}")
    with pytest.raises(InputError, match="holds 2 files"):
        read(tmp_path / "a.zip")
