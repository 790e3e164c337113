"""Vendors' names, cells and kinds of file that are easily misread."""

import json
import re
import sys

import pytest
import xlsxwriter

from patentcat.errors import InputError, LimitError
from patentcat.files import Reader, read
from patentcat.files.tables import cells
from patentcat.patent import Patent
from patentcat_cli.inputs import _matching

PROSE = "A pump lifts water from a deep well, and that water cools its rotor. " * 3


def fields(path, *names):
    patents = read(path)
    return [
        tuple(getattr(patent, name) for name in names) if names[1:] else getattr(patent, *names) for patent in patents
    ]


def notes_on(*paths):
    notes = []
    Reader(paths, tell=notes.append).patents()
    return "\n".join(notes)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DWPI Class", "Q56"),
        ("Class (US)", "417"),
        ("Class", "417/423.1"),
        ("Relevance", "98%"),
        ("Topics - Current", "x1"),
    ],
)
def test_a_vendors_column_is_never_the_labels(save, name, value):
    assert fields(save(f"title,{name}\nPump,{value}\n"), "labels") == [None]
    assert fields(save(f"title,{name},Relevant\nPump,{value},yes\n"), "labels") == [("yes",)]


def test_class_beside_subclass_is_a_vendors_only_if_numbered(save):
    assert fields(save("title,class,subclass\nPump,417,423\n"), "labels") == [None]
    assert fields(save("title,class,subclass\nPump,Pumps,Rotary\n"), "labels") == [("Pumps",)]


def test_camel_case_names(save):
    record = {
        "documentId": '<span class="hit">US 7000001 B2</span>',
        "inventionTitle": "Pump",
        "hasClaims": "Claims present",
        "claimsHtml": "1. A pump<br />that lifts.",
        "cpcInventiveFlattened": "F04D1/02",
        "fieldOfSearchCpcClassification": ["A01B 1/00"],
        "citedIpc": "B01D1/00",
        "applicantZipCode": None,
        "inpadoc_first_family_member_number": "EP1000001",
    }
    assert fields(save(json.dumps(record), "a.json"), "id", "claims", "cpc", "ipc", "family") == [
        ("US 7000001 B2", "1. A pump that lifts.", ("F04D1/02",), (), "EP1000001")
    ]


def test_a_flag_is_not_the_claims(save):
    assert fields(save("title,Claims\nPump,Y\nKite,N\n"), "claims") == ["", ""]


def test_a_publication_number_beats_other_numbers_and_gets_its_country(save):
    text = "Application Id,Publication Number,Country,Title\nUS4150,20060000001,US,Pump\nWO1,WO/2018/000001,WO,Kite\n"
    assert fields(save(text), "id") == ["US20060000001", "WO/2018/000001"]
    text = "국가코드,출원번호,공개번호/공표,등록번호,요약\nUS,1,2015-0000001,,Pump\nUS,1,,9000001,Pump\n"
    assert fields(save(text), "id") == ["US20150000001", "US9000001"]


def test_odd_values_do_not_disqualify_a_column(save):
    text = "Ref,title,Klassen\nEP1000001A1,Pump,F04D1/02\nodd,Kite,To be classified\nEP1000003A1,Fan,To be classified\n"
    assert fields(save(text), "id", "ipc") == [("EP1000001A1", ("F04D1/02",)), ("odd", ()), ("EP1000003A1", ())]


def test_text_and_codes_that_were_passed_over_are_named(save):
    notes = notes_on(save(f'title,Inhalt,ipc,Other,Inventors\nPump,"{PROSE}",F04D1/02,A01B1/00,"{PROSE}"\n'))
    assert "long text: 'Inhalt'." in notes
    assert "codes: 'Other'." in notes


@pytest.mark.parametrize(
    "text",
    [
        "No abstract available",
        "[No title]",
        "Abstract not available for EP1000001 (A1)",
        "Keine Zusammenfassung",
        "无摘要",
    ],
)
def test_a_placeholder_is_not_text(text):
    assert cells.text(text) == ""
    assert Patent.from_fields({"abstract": text}).is_empty


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("No-till seed drill", "No-till seed drill"),
        ("Unavailable server detection", "Unavailable server detection"),
        ("Abstract not available for EP1\nAbstract of corresponding document: US1 A pump.", "A pump."),
        ("[DE] Pumpe [EN] Pump [FR] Pompe", "Pump"),
        ("Pumpe fu\u0308r\xa0Gas", "Pumpe für Gas"),
        ("[DE] Pumpe [FR] Pompe", "Pumpe"),
    ],
)
def test_the_real_text_is_kept(cell, text):
    assert cells.text(cell) == text


@pytest.mark.parametrize(
    ("column", "symbols"),
    [("F04D001302\nF04B000100", ["F04D13/02", "F04B1/00"]), ("F04D001302\nF04B05310", ["F04D1/302", "F04B53/10"])],
)
def test_a_column_of_padded_codes_settles_its_width(save, column, symbols):
    assert fields(save(f"ipc\n{column}\n"), "ipc") == [(symbol,) for symbol in symbols]


@pytest.mark.parametrize(
    "written",
    [
        "C12C1/00 Preparation of malt (cleaning B08B1/00; drying (in kilns) F26B); BEER; VITAMINS A, B | A61F2230/0054",
        "C12C 1/00 (2006.01) - Malt not provided for in groups C12C3/00 - C12C5/00 or C12C7/00\nA61F2230/0054: Shapes",
        "C12C1/00\nA61F 2230/\n0054",
    ],
)
def test_titles_and_line_breaks_among_codes(written):
    assert cells.codes(written) == (("C12C1/00", "A61F2230/0054"), ())


def test_a_rows_note_stays_short(save):
    junk = ";".join(f"x{number}" for number in range(50))
    (warnings,) = fields(save(f"title,cpc,ipc\nPump,{junk},y{junk}\n"), "warnings")
    assert len(warnings) == 4


APPLICATION = """<?xml version="1.0"?><!DOCTYPE patent-application-publication SYSTEM "pap.dtd" []>
<patent-application-publication><subdoc-bibliographic-information><document-id><doc-number>7000001</doc-number>
<kind-code>B2</kind-code><document-date>20030102</document-date></document-id><technical-information>
<classification-ipc><classification-ipc-primary><ipc>F04D013/02</ipc></classification-ipc-primary>
<classification-ipc-edition>07</classification-ipc-edition></classification-ipc>
<title-of-invention>Pump</title-of-invention></technical-information></subdoc-bibliographic-information>
<subdoc-abstract><paragraph><number>&lsqb;0001&rsqb;</number>Lifts at 5&deg; &amp; more.</paragraph></subdoc-abstract>
</patent-application-publication>"""
GRANT = """<?xml version="1.0"?><!DOCTYPE PATDOC SYSTEM "grant.dtd" []><PATDOC><SDOBI><B100>
<B110><DNUM><PDAT>7000001</PDAT></DNUM></B110><B130><PDAT>B2</PDAT></B130><B140><DATE><PDAT>20030102</PDAT></DATE></B140>
<B190><PDAT>US</PDAT></B190></B100><B500><B510><B511><PDAT>F04D 1302</PDAT></B511><B516><PDAT>7</PDAT></B516></B510>
<B540><STEXT><PDAT>Pump</PDAT></STEXT></B540></B500></SDOBI>
<SDOAB><BTEXT><PARA><PTEXT><PDAT>Lifts at 5&deg; &amp; more.</PDAT></PTEXT></PARA></BTEXT></SDOAB></PATDOC>"""
NUMBER = {"country": {"$": "US"}, "doc-number": {"$": "7000001"}, "kind": {"$": "B2"}, "date": {"$": "20030102"}}
OPS = {
    "bibliographic-data": {
        "publication-reference": {"document-id": [NUMBER, {"doc-number": {"$": "US7000001"}}]},
        "invention-title": [{"@lang": "de", "$": "Pumpe"}, {"@lang": "en", "$": "Pump"}],
        "classifications-ipcr": {"classification-ipcr": {"text": {"$": "F04D  13/    02   A I"}}},
    },
    "abstract": {"p": [{"$": "Lifts at 5°"}, {"$": "& more."}]},
}
PORTAL = {
    "applicationNumberText": "10000001",
    "applicationMetaData": {
        "earliestPublicationNumber": "US7000001B2",
        "inventionTitle": "Pump",
        "abstractText": "Lifts at 5° & more.",
        "ipcBag": ["F04D  13/02"],
        "class": "417",
        "subclass": "423",
    },
}
FILES = {
    "application.xml": APPLICATION,
    "grant.xml": GRANT,
    "ops.json": json.dumps({"ops:world-patent-data": {"exchange-documents": [{"exchange-document": OPS}]}}),
    "portal.json": json.dumps({"count": 1, "facets": [{"name": "a"}], "patentFileWrapperDataBag": [PORTAL]}),
    "derwent.txt": "FN Web of Science\nVR 1.0\nPT P\nPN US7000001B2; EP1000001-A1\nTI Pump\n"
    "AB    NOVELTY - Lifts at 5°\n"
    "   USE - & more.\nDC Q56 (Pumps)\nIP F04D-013/02\nPD US7000001B2   02 Jan 2003   F04B-001/00\nER\n\nEF",
    "cnki.txt": "Title-题名: Pump\nPubNo-公开号: US7000001B2\nSummary-摘要: Lifts at 5°\n& more.\n"
    "CLC-中图分类号: F04D13/02\n",
    "a.ris": "TY  - PAT\r\nT1  - Pump\r\nSN  - US7000001B2\r\nAB  - Lifts at 5°\r\n& more.\r\nC1  - F04D13/02\r\nER  -",
}


@pytest.mark.parametrize("name", FILES)
def test_other_kinds_of_file(save, name):
    assert fields(save(FILES[name], name), "id", "title", "abstract", "ipc", "labels", "warnings") == [
        ("US7000001B2", "Pump", "Lifts at 5° & more.", ("F04D13/02",), None, ())
    ]


@pytest.mark.parametrize("name", ["application.xml", "grant.xml", "ops.json", "derwent.txt"])
def test_dates_are_kept_as_columns(save, name):
    table = Reader(save(FILES[name], name)).exports[0].table
    assert next(table.rows())[table.header.index("publication date")] in ("2003-01-02", "02 Jan 2003")


def test_tagged_text_that_is_cut_off(save):
    with pytest.raises(InputError, match="cut off"):
        read(save(FILES["a.ris"] + "\nTY  - PAT\nT1  - Ki", "a.ris"))


def test_ops_claims_join_the_bibliography(save):
    claims = {"claims": {"@lang": "EN", "claim": {"claim-text": [{"$": "1. A pump."}, {"$": "2. A fan."}]}}}
    document = {"bibliographic-data": {"publication-reference": {"document-id": NUMBER}}} | claims
    answer = {"ops:world-patent-data": {"ftxt:fulltext-documents": {"ftxt:fulltext-document": document}}}
    paths = [save(FILES["ops.json"], "biblio.json"), save(json.dumps(answer), "claims.json")]
    assert fields(paths, "title", "claims") == [("Pump", "1. A pump. 2. A fan.")]


CLAIMS = "patent_id\tclaim_sequence\tclaim_text\texemplary\n"
CLAIMS += "7000001\t1\t2. A fan.\t0\n7000003\t0\t1. A cup.\t1\n7000001\t0\t1. A pump.\t1\n"
PARTS = "patent_id,ipc_sequence,section,ipc_class,subclass,main_group,subgroup\n"
PARTS += "7000001,0,F,4,D,1,2\n7000001,1,F,04,B,53,10\n"


def test_a_row_for_each_claim_and_a_column_for_each_part_of_a_code(save):
    assert fields(save(CLAIMS, "a.tsv"), "claims", "labels") == [("1. A pump.\n2. A fan.", None), ("1. A cup.", None)]
    assert fields(save(PARTS), "ipc") == [("F04D1/02", "F04B53/10")]


def test_files_of_texts_and_of_codes_join_in_any_order_and_lose_no_row(save):
    texts = save("Publication number,title,label\nUS7000001B2,Pump,a\nUS7000002B2,Kite,b\n", "texts.csv")
    paths = [save(PARTS), texts, save(CLAIMS, "claims.tsv")]
    assert fields(paths, "id", "title", "claims", "ipc", "labels") == [
        ("US7000001B2", "Pump", "1. A pump.\n2. A fan.", ("F04D1/02", "F04B53/10"), ("a",)),
        ("US7000002B2", "Kite", "", (), ("b",)),
        ("7000003", "", "1. A cup.", (), None),
    ]


def test_whole_numbers_that_pandas_saved_with_a_point(save):
    text = PARTS.replace("7000001,0,F,4,D,1,2", "7000001.0,0.0,F,4.0,D,1.0,2.0")
    assert fields(save(text), "id", "ipc") == [("7000001", ("F04D1/02", "F04B53/10"))]


def test_files_of_other_patents_are_not_joined(save):
    assert len(Reader([save(PARTS), save("id,title\nUS8000001B2,Pump\n", "texts.csv")]).exports) == 2


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("cp1250", "Urządzenie do oczyszczania ścieków z dużą ilością osadów i sposób jego użycia"),
        ("cp1254", "Çamaşır makinesi için geliştirilmiş bir su ısıtıcısı ve bunun çalışma yöntemi"),
        ("big5", "一種用於電動車輛的電池冷卻系統及其控制方法"),
    ],
)
def test_code_pages(save, encoding, title):
    assert set(fields(save(("title\n" + f"{title}\n" * 5).encode(encoding)), "title")) == {title}


def test_rows_that_stray_quotes_swallow(save):
    path = save('id,title,abstract\n1,Pump,"Quiet\n2,Kite,Flies\n3,Pipe,Of 5" width\n4,Fan,Blows\n')
    assert fields(path, "abstract") == ['"Quiet', "Flies", 'Of 5" width', "Blows"]
    assert "lines 2 to 4: stray quotes" in notes_on(path)
    assert "seem to have" in notes_on(save('id,title,abstract\n1,Pump,"Quiet\n2,Kite,Flies,high\n3,Pipe,Of 5"\n'))
    assert "stray quotes" not in notes_on(
        save('id,title,claims\n1,Pump,"A pump of claim\n1, with a rotor, and a seal"\n')
    )


@pytest.mark.parametrize(("title", "warned"), [("1,204 results found for 2020", True), ("1 result", False)])
def test_a_title_that_counts_more_results_than_there_are_rows(save, title, warned):
    for path in save(f'"{title}"\nid,title\n1,Pump\n'), save({"A": [[title], ["id", "title"], [1, "Pump"]]}, "a.xlsx"):
        assert ("counts 1,204 results, but it has 1 rows" in notes_on(path)) == warned


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_small_workbook_may_take_little_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["title", "Pump"])
        sheet.write(1_000_000, 50, "x")
    with pytest.raises(LimitError, match="stray cells"):
        Reader(tmp_path / "a.xlsx")


def test_wildcards(save, tmp_path):
    wanted = [save("", "a [1].csv"), save("", "b [1].csv")]
    save("", "~$a [1].csv")
    assert _matching(str(tmp_path / "* [1].csv")) == wanted
    assert _matching(str(tmp_path / "*.xlsx")) == [tmp_path / "*.xlsx"]


@pytest.mark.real_data
def test_cases(real_data):
    folder = real_data / "cases" / "exports"
    for name, expected in json.loads((folder / "expected.json").read_bytes())["files"].items():
        labels = (folder / name).with_suffix(".labels.csv")
        patents = read(folder / name, labels=labels if labels.exists() else None)
        assert len(patents) == expected["records"], name
        for field, value in expected["first"].items():
            found = bool(patents[0].claims) if field == "claims_present" else getattr(patents[0], field)
            if field == "id":
                found, value = (re.sub(r"\W", "", number) for number in (found, value))
            assert found == (tuple(value) if isinstance(value, list) else value), (name, field)
