import pytest

from patentcat.files import Reader, read
from patentcat.files.columns.details import applicants


def saved(tmp_path, text):
    (path := tmp_path / "export.csv").write_text(text, "utf-8")
    return path


def test_priority_goes_before_filing_and_publication(tmp_path):
    path = saved(
        tmp_path,
        "id,title,Publication Date,Expiry date,Application Date,Priority Year,Earliest priority date\n"
        "US9900001B2,Pump,2003-01-01,2020-01-01,2002-01-01,2001,2001-02-03\n"
        "EP9900002A1,Fan,2003-01-01,2020-01-01,2002-01-01,,\n"
        "ROW0003,Kite,2003-01-01,2020-01-01,,,\n",
    )
    assert [(p.date, p.date_kind, p.country) for p in read(path)] == [
        ("2001-02-03", "priority", "US"),
        ("2002-01-01", "filing", "EP"),
        ("2003-01-01", "publication", ""),
    ]
    assert {(p.date, p.date_kind) for p in read(path, columns={"date": "publication date"})} == {
        ("2003-01-01", "publication")
    }
    assert not any(p.date or p.country for p in read(path, columns={"date": "", "country": ""}))


def test_columns_about_something_else_are_passed_over(tmp_path):
    header = "id,title,Priority number,Applicant country,Assignee count,Cited patent assignee,figure link,Assignee,URL"
    row = "1,Pump,20120105,DE,1,Zenith,https://example.org/1.png,Acme AG,https://example.org/1"
    (patent,) = read(saved(tmp_path, f"{header}\n{row}\n"))
    assert (patent.date, patent.applicants, patent.link) == ("", ("Acme AG",), "https://example.org/1")


def test_rows_of_one_patent_give_all_its_applicants(tmp_path):
    path = saved(tmp_path, "id,cpc,applicant\nUS1,F04D1/02,Acme\nUS2,F04D1/02,Kite\nUS1,F04D1/04,Zenith\n")
    assert [patent.applicants for patent in read(path)] == [("Acme", "Zenith"), ("Kite",)]


def test_classifying_reads_no_details(tmp_path):
    reader = Reader(saved(tmp_path, "id,title,date\nUS9900001B2,Pump,2001\n"))
    assert [patent.date for task, _ in reader.tasks() for patent in task().patents] == [""]


@pytest.mark.parametrize(
    "cell",
    [
        "Acme Co., Ltd.;;Zenith & Sons Inc",
        "Acme Co., Ltd.\u2002[US] \nZenith &amp; Sons Inc [DE]",
        "Acme Co., Ltd. (ACME-C) | Zenith & Sons Inc (ZENI-Non-standard)",
        "Acme Co., Ltd., Zenith & Sons Inc",
        "['Acme Co., Ltd.', 'Zenith & Sons Inc']",
        [{"extracted_name": {"value": "Acme Co., Ltd."}}, {"name": "Zenith & Sons Inc", "country_code": "DE"}],
    ],
)
def test_several_applicants_in_a_cell(cell):
    assert applicants(cell) == ("Acme Co., Ltd.", "Zenith & Sons Inc")


@pytest.mark.parametrize("name", ["Doe, Jane", "Acme, Inc.", "Acme Corporation, Limited", "Acme GmbH, Ulm"])
def test_a_comma_within_a_name_parts_nothing(name):
    assert applicants(name) == (name,)
