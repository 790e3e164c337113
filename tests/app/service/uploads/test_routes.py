import errno
import gzip
import io
import json
import shutil
import tempfile
import zipfile

import openpyxl
import pytest

import patentcat
from patentcat.service.uploads.shapes import Uploaded
from patentcat.taxonomy.scheme import installed_path
from patentcat_cli.main import main

EXPORT = b"""Publication number,Title,CPC,Year
US1,Rotor blade for a turbine tower,F03D1/06,2020
US2,Lithium cathode and electrolyte,H01M4/02,2021
US3,Photovoltaic panel tracker,H02S20/32,2022
US4,zzz,,2023
"""


@pytest.fixture
def client(connect):
    return connect()


def upload(client, content=EXPORT, name="export.csv", route="/upload", **fields):
    return client.post(route, files={"file": (name, content)}, data=fields)


def workbook(client, content=EXPORT, name="export.csv", corrections=None, **fields):
    response = upload(client, content, name, "/upload/workbook", corrections=json.dumps(corrections or {}), **fields)
    assert response.status_code == 200, response.text
    return response.content


def labels_in(content, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(content)
    return {patent.id: patent.labels for patent in patentcat.read(tmp_path / "book.xlsx")}


@pytest.mark.parametrize(("name", "content"), [("export.csv", EXPORT), ("A/../Été.CSV.gz", gzip.compress(EXPORT))])
def test_an_upload_is_classified_as_the_model_would(client, model, name, content):
    answer = Uploaded.model_validate_json(upload(client, content, name).content)
    assert [patent.labels for patent in answer.patents] == [["wind"], ["battery"], ["solar"], None]
    [expected] = model.classify([{"title": "Rotor blade for a turbine tower", "cpc": "F03D1/06"}])
    assert answer.patents[0].probability == pytest.approx(expected["probabilities"]["wind"], abs=1e-4)
    assert answer.patents[3].probability is None and "no evidence" in answer.patents[3].note
    assert answer.notes[0].startswith(name.rpartition("/")[2])


def test_the_workbook_keeps_the_rows_has_the_corrections_and_trains(client, tmp_path):
    content = workbook(client, corrections={1: ["wind"], 3: ["=tides"]})
    assert labels_in(content, tmp_path) == {"US1": None, "US2": ("wind",), "US3": None, "US4": ("=tides",)}
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [cell.value for cell in sheet[3]][3:7] == ["2021", "wind", "user", None]
    assert sheet["E5"].data_type == "s"
    (tmp_path / "more.csv").write_text(
        "title,label\n" + "".join(f"rotor {n}x,wind\ncathode {n}x,battery\n" for n in range(4))
    )
    words = f"train {tmp_path}/book.xlsx {tmp_path}/more.csv --name again --recipe fast --no-report --models {tmp_path}"
    assert main(words.split()) == 0


def test_checked_rows_can_be_had_alone(client, tmp_path):
    assert labels_in(workbook(client, corrections={2: []}, only_checked=True), tmp_path) == {"US3": ()}
    assert "No patent is checked" in upload(client, route="/upload/workbook", only_checked=True).json()["error"]


def test_a_workbook_can_be_resumed_again_and_again(client, tmp_path):
    first = workbook(client, corrections={1: ["tides"], 2: ["wind"]})
    assert [p["checked"] for p in upload(client, first, "a.xlsx").json()["patents"]] == [
        None,
        ["tides"],
        ["wind"],
        None,
    ]
    third = workbook(client, workbook(client, first, "a.xlsx", {0: ["solar"], 2: None}), "b.xlsx")
    assert labels_in(third, tmp_path) == {"US1": ("solar",), "US2": ("tides",), "US3": None, "US4": None}


def test_the_page_reads_labels_as_the_command_line_does(client, tmp_path):
    given = b'id,title,Category\nA,rotor blade,Solar|tides\nB,lithium cathode,\nC,tower,"kites\nwind"\n'
    content = workbook(client, given)
    assert labels_in(content, tmp_path) == {"A": ("solar", "tides"), "B": None, "C": ("kites", "wind")}
    book, edited = openpyxl.load_workbook(io.BytesIO(content)), io.BytesIO()
    assert book.active["C2"].value == "Solar|tides"
    book.active["D3"] = "wind"
    book.save(edited)
    assert upload(client, edited.getvalue(), "a.xlsx").json()["patents"][1]["checked"] == ["wind"]
    assert (
        openpyxl.load_workbook(io.BytesIO(workbook(client, content, "a.xlsx"))).active.max_column
        == book.active.max_column
    )


def test_a_correction_reaches_every_row_of_its_patent_in_every_sheet(client):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for sheet, ids in (book.active, "ABA"), (book.create_sheet(), "CCD"):
        for row in [("id", "cpc"), *((id_, f"F03D1/0{at + 1}") for at, id_ in enumerate(ids))]:
            sheet.append(row)
    book.save(stream)
    assert [p["id"] for p in upload(client, stream.getvalue(), "a.xlsx").json()["patents"]] == list("ABCD")
    content = workbook(client, stream.getvalue(), "a.xlsx", {0: ["first"], 3: ["last"]})
    _, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    assert [row[3] for row in rows] == ["first", "wind", "first", "wind", "wind", "last"]
    assert all(row[2].startswith("a.xlsx") for row in rows)


def test_an_unknown_column_can_be_named(client):
    content = b"Nr,Inhalt\n1,rotor blade\n"
    assert "the field abstract_column" in upload(client, content).json()["error"]
    assert upload(client, content, abstract_column="Inhalt").json()["patents"][0]["labels"] == ["wind"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "export.pdf"}, "Cannot tell the format of export.pdf."),
        ({"name": ".."}, "Cannot tell the format of upload."),
        ({"content": b""}, "export.csv is empty"),
        ({"name": "export.xlsx"}, "export.xlsx"),
        ({"title_colum": "Title"}, "Did you mean 'title_column'?"),
        ({"route": "/upload/workbook", "corrections": "{"}, "The field corrections"),
        ({"route": "/upload/workbook", "corrections": '{"4": ["wind"]}'}, "the file has 4 patents"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_kept(client, tmp_path, monkeypatch, fields, message):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    response = upload(client, **fields)
    assert response.status_code == 422
    assert message in response.json()["error"] and str(scratch) not in response.text
    assert workbook(client) and not list(scratch.iterdir())


@pytest.mark.parametrize("step", ["tempfile.mkdtemp", "shutil.copyfileobj", "tempfile.SpooledTemporaryFile.write"])
def test_a_full_disk_is_named(client, monkeypatch, step):
    def full(*given, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(step, full)
    response = upload(client)
    assert (response.status_code, "is full" in response.json()["error"]) == (507, True)


@pytest.mark.parametrize("kind", ["text/csv", "multipart/form-data", "multipart/form-data; boundary=x"])
def test_a_body_that_is_no_form_is_told_how_to_be_one(client, kind):
    response = client.post("/upload", content=EXPORT, headers={"Content-Type": kind})
    assert response.status_code == 422 and "curl -F" in response.json()["error"]


def test_the_limits_hold_for_compressed_files_too(connect):
    client, large = connect(max_upload_bytes=50_000, max_upload_rows=10), EXPORT + b"US5," + b"a" * 60_000 + b",,\n"
    padded = io.BytesIO(workbook(client))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", large)
    files = {"a.csv": large, "a.csv.gz": gzip.compress(large), "a.xlsx": padded.getvalue(), "rows.csv": EXPORT * 3}
    for name, content in files.items():
        response = upload(client, content, name)
        assert response.status_code == 413 and "limit" in response.json()["cause"], name
        assert response.json()["too_large"] and "PATENTCAT" not in response.json()["cause"]


def test_the_code_tree_has_parents_first_and_siblings_in_order(client):
    nodes = client.post("/code-tree", json={"cpc": "H01M 10/05; H01M 4/38", "ipc": "h01m 4/38"}).json()["nodes"]
    assert [node["symbol"] for node in nodes] == ["H", "H01", "H01M", "H01M4/00", "H01M4/38", "H01M10/00", "H01M10/05"]
    assert [node["parent"] for node in nodes if node["given"]] == ["H01M4/00", "H01M10/00"]
    assert client.post("/code-tree", json={"cpc": "H01M4/38; " * 20_000}).status_code == 413


def test_uploads_need_the_key(connect):
    client = connect(api_key="secret")
    assert upload(client).status_code == client.post("/code-tree").status_code == 401


def test_errors_carry_their_facts(client):
    unknown = upload(client, b"Nr,Inhalt\n1,rotor blade\n").json()
    assert unknown["options"] == [{"name": "columns", "key": "abstract"}] and "abstract_column" not in unknown["cause"]
    assert upload(client, b'id,title\nA,rotor\nB,"blade\nC,tower\n').json()["damaged"]


def test_a_number_in_any_spelling_has_the_serial_of_its_row(client):
    [row] = upload(client, b"id,title\nUS20170285738A1,rotor\n").json()["patents"]
    number = client.get("/publication-number", params={"written": "us 2017/285738"}).json()
    assert number == {"country": "US", "serial": row["serial"]}


def test_titles_appear_once_the_scheme_is_installed(client, scheme_file, until):
    def title():
        return client.post("/code-tree", json={"cpc": "F03D1/00"}).json()["nodes"][-1]["title"]

    assert title() is None
    installed_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(scheme_file, installed_path().with_name("draft")).replace(installed_path())
    try:
        assert until(title) == "blade"
    finally:
        installed_path().unlink()
        until(lambda: title() is None)
