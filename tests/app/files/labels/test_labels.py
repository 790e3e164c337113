import json

import openpyxl
import pytest

from patentcat.errors import InputError
from patentcat.files import Reader, read
from patentcat.publications import Number, NumberIndex


def labels_of(path, **options):
    return [patent.labels for patent in read(path, **options)]


def column(*cells):
    return "title,Category\n" + "".join(f'Pump,"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["a", "", "none of these", "-", "None"], [("a",), None, (), None, ("None",)]),
        (["a; b", "a\n\nb", "b | a", "['a', 'b']", "[]"], [("a", "b"), ("a", "b"), ("b", "a"), ("a", "b"), ()]),
        (["a, b", "a", "b"], [("a", "b"), ("a",), ("b",)]),
        (["Pumps, rotary", "Pumps, piston", "Pumps"], [("Pumps, rotary",), ("Pumps, piston",), ("Pumps",)]),
        (["a, b; c", "a", "b"], [("a, b", "c"), ("a",), ("b",)]),
        (["solar", "Solar ", "solar"], [("solar",)] * 3),
    ],
)
def test_one_column(save, cells, labels):
    assert labels_of(save(column(*cells))) == labels


def test_json_lists_are_taken_as_they_are(save):
    records = [{"title": "Pump", "labels": given, "fold": 1} for given in (["a; b, c"], [], None, [""])]
    records.append({"title": "Pump", "label": 0})
    assert labels_of(save(json.dumps(records), "a.json")) == [("a; b, c",), (), None, None, ("0",)]


def test_a_column_a_category(save):
    text = "title,Granted,Year,Solar,Particle count,Wind\nA,yes,2001,1,,x\nB,no,2002,0,no,0\nC,yes,2003,,,\nD,,,,1,\n"
    assert labels_of(save(text)) == [("Solar", "Wind"), (), None, ("Particle count",)]
    assert labels_of(save(text), columns={"labels": ["Solar", "Wind"]}) == [("Solar", "Wind"), (), None, None]


def test_a_vendors_flags_are_not_categories(save):
    assert labels_of(save("title,Has Full Text,Cited Count,withdrawn\nPump,yes,1,0\n")) == [None]


def test_a_slip_in_a_category_column_is_not_passed_over(save):
    with pytest.raises(InputError, match=r"row 5.*'Wind'.*'maybe'"):
        read(save("title,Solar,Wind\n" + "Pump,1,0\n" * 4 + "Kite,0,maybe\n"))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("US 7,654,321 B2", "us07654321", True),
        ("US-2015012345-A1", "US 2015/0012345 A1", True),
        ("US20150012345A1-20150108", "US_2015012345_A1_20150108", True),
        ("EP0123456A1", "EP 123456 (B1)", True),
        ("WO9912345", "WO 1999/012345 A2", True),
        ("KR10-2015-0001234", "KR20150001234A", True),
        ("特開2020-001234", "JP2020001234A", True),
        ("7654321", "US7654321B2", True),
        ("case-7", "CASE-7", True),
        ("US7654321", "EP7654321", False),
        ("USD654321", "US654321", False),
        ("CN1234567A", "CN1234567C", False),
        ("1234", "US1234", False),
    ],
)
def test_spellings_of_a_number(one, other, same):
    assert bool(NumberIndex([[Number.of(one)]]).find([Number.of(other)])) == same
    assert bool(NumberIndex([[Number.of(other)]]).find([Number.of(one)])) == same


def test_a_separate_file_is_joined_by_any_of_a_patents_numbers(save):
    patents = save("ID,Publication numbers,Title\n1,EP1000A1; US7654321B2,Pump\n2,EP2000A1,Kite\n3,EP3000A1,Fan\n")
    labels = save('ID,Patent no.,Verdict,Family\n2,"US 7,654,321",a,f\n3,ep2000,b,\n1,EP9000,c,\n', "labels.csv")
    notes = []
    labelled = Reader(patents, labels=labels, tell=notes.append).labelled()
    assert [(p.title, p.labels, p.family) for p in labelled] == [("Pump", ("a",), "f"), ("Kite", ("b",), None)]
    assert notes[-2:] == ["Labels that matched no patent (1): EP9000.", "Left out as unlabelled: 1 of 3 patents."]


def test_labels_that_match_nothing_are_refused(save):
    with pytest.raises(InputError, match="No label matched"):
        read(save("id,title\nEP1000,Pump\n"), labels=save("id,label\nEP2000,a\n", "labels.csv"))


def test_training_needs_labels(save):
    with pytest.raises(InputError, match=r"No patent has a label.*'title', 'Mine'"):
        Reader(save("title,Mine\nPump,a\n")).labelled()


def test_doubtful_labels_are_reported(save):
    rows = "1,A,f,battery\n2,B,f,Batery\n3,C,,battery\n3,C,,Metals - Tin\n4,D,,Metals - Zinc\n5,E,,A61B\n6,F,,A61C\n"
    notes = []
    patents = Reader(save("id,title,family,label\n" + rows), tell=notes.append).patents()
    assert patents[2].labels == ("battery", "Metals - Tin")
    assert notes[2:] == [
        "Patents with different labels on different rows keep them all: 3.",
        "The label 'Batery' (1) is nearly 'battery' (2). Is it a misspelling?",
        "Families labelled in conflict (1): f (Batery / battery).",
    ]


def test_a_fold_is_never_a_label(save):
    assert labels_of(save("title,Solar,fold,Wind\nA,1,1,0\nB,0,0,1\n")) == [("Solar",), ("Wind",)]
    with pytest.raises(InputError, match="has none"):
        read(save("id,title\n1,Pump\n"), labels=save("id,fold\n1,0\n", "labels.csv"))


def test_a_decision_is_a_label_only_on_request(save):
    path = save('{"title": "Pump", "decision": "ACCEPTED"}', "a.json")
    assert (labels_of(path), labels_of(path, columns={"labels": "decision"})) == ([None], [("ACCEPTED",)])


def test_totals_and_number_formats_do_not_hide_a_category(save):
    text = 'id,title,Solar,Wind\nA1,Pump,1.00,0\nA2,Kite,１,"1,0"\nTotal,,2,1\n'
    assert labels_of(save(text)) == [("Solar",), ("Solar", "Wind"), None]


def test_a_mistyped_digit_does_not_hide_a_category(save):
    with pytest.raises(InputError, match="'Wind' looks like a category, but holds '11'"):
        read(save("title,Solar,Wind\n" + "Pump,1,0\n" * 30 + "Kite,0,11\n"))


def test_markup_is_taken_out_of_labels(save):
    assert labels_of(save(column("<b>R&amp;D</b>; solar&nbsp;"))) == [("R&D", "solar")]


@pytest.mark.parametrize(
    "names",
    [
        ["Cells <pouch>", "Cells <prismatic>", "<5 kW", "a<b>c"],
        ["NA", "N/A", "EU"],
        ["Storage, thermal", "Generation, thermal", "Storage"],
        ["1.1", "1.10", "2.0", "Tools > Genome editing"],
    ],
)
def test_names_stay_as_typed(save, names):
    assert labels_of(save(column(*names))) == [(name,) for name in names]


def test_commas_part_rare_names_too_where_they_part_others(save):
    assert labels_of(save(column("a", "b", "a, b", "b, rare")))[2:] == [("a", "b"), ("b", "rare")]


def test_a_whole_number_is_one_category_in_either_format(save):
    assert labels_of(save(column("1.0", "1.0", "1", "2"))) == [("1",)] * 3 + [("2",)]


def test_na_is_no_label_where_it_fills_other_columns(save):
    assert labels_of(save("title,abstract,label\nPump,NA,a\nKite,Flies,NA\n")) == [("a",), None]


def test_a_merged_cell_labels_all_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for at, row in enumerate([("title", "category"), ("A", "wind"), ("B", None), ("C", None), ("D", None)], 3):
        book.active.cell(at, 2, row[0]), book.active.cell(at, 3, row[1])
    book.active.merge_cells("C4:C6")
    book.save(tmp_path / "a.xlsx")
    assert labels_of(tmp_path / "a.xlsx") == [("wind",)] * 3 + [None]


def test_tick_columns_are_told_from_metadata_by_their_whole_names(save):
    header = "title,Sequence analysis,Sequence Count,Grant management,Reviewed,frontPageStart,bibStart\n"
    rows = "A,1,1,0,yes,1,0\nB,0,1,1,yes,0,1\nC,0,0,0,yes,1,1\nD,0,0,0,no,1,1\n"
    assert labels_of(save(header + rows)) == [("Sequence analysis",), ("Grant management",), (), None]
    assert labels_of(save("title,frontPageStart,abstractStart,ptabStart\nA,1,1,0\n")) == [None]


FIRST = "id,title,label\nEP1000001A1,Pump,a\nEP1000002A1,Kite,b\nEP1000003A1,Fan,\n"


@pytest.mark.parametrize("later", ["id,title,label\nEP 1000001,A pump,b\n", "id,label\nep1000001a1,b\n"])
@pytest.mark.parametrize("as_option", [False, True])
def test_the_later_label_wins_and_the_others_stay(save, later, as_option):
    first, second, notes = save(FIRST), save(later, "later.csv"), []
    files, options = ([first], {"labels": second}) if as_option else ([first, second], {})
    assert [p.labels for p in Reader(files, tell=notes.append, **options).patents()] == [("b",), ("b",), None]
    assert f"{second} changes earlier labels (1): EP1000001A1 from 'a' to 'b'." in notes


def test_row_counts_do_not_join_two_files_but_texts_do(save):
    files = save("id,title,label\n1,Pump,a\n2,Kite,a\n"), save("id,title,label\n1,Fan,b\n2,Kite,b\n", "b.csv")
    assert [(p.title, p.labels) for p in read(files)] == [("Pump", ("a",)), ("Kite", ("b",)), ("Fan", ("b",))]
    files = save("title,label\nPump,a\n"), save("title,label\nPump,b\n", "b.csv")
    assert labels_of(files) == [("b",)]


def test_a_join_labels_no_stranger(save):
    numbers = "KR20110000001A KR20110000001U US4000001A EP4000001A1 JP2011000002A JP2011000002U USRE40001E USH1201H"
    patents = save("id,title\n" + "".join(f"{number},Pump {number}\n" for number in numbers.split()))
    labels, notes = save("id,label\nKR20110000001A,a\n4000001,b\nJP2011000002,c\nRE040001,d\nH0001201,e\n", "l.csv"), []
    found = Reader(patents, labels=labels, tell=notes.append).patents()
    assert [p.labels for p in found] == [("a",), *[None] * 5, ("d",), ("e",)]
    assert any("ambiguous (2): 4000001 (US4000001A or EP4000001A1)" in note for note in notes)


@pytest.mark.parametrize(
    ("header", "one", "other", "related"),
    [
        ("id", "EP1000001A1", "EP 1000001 B1", True),
        ("id", "KR20110000001A", "KR20110000001U", False),
        ("id,Application Number", "US2015000001A1,US 14/000,001", "US9000001B2,14000001", True),
        ("id,Application Number", "US2015000001A1,14000001", "EP3000001A1,14000001", False),
        ("id,Application number", 'US2015000001,"(US20150000001)\nUS14/000002"', "US9000001B2,14000002", True),
        ("id,Application number", 'US2015000001,"(US20150000001)\nUS14/000002"', "US9000001B2,20150000001", False),
        ("id,biblio.application_reference.doc_number", "US2015000001A1,201414000001", "US9000001B2,14000001", True),
        ("id,Simple Family Members", "EP1000001A1,EP 1000001 A1;;US 9000001 B2", "US9000001B2,", True),
        ("id,family", "EP1000001A1,7", "US9000001B2,7", True),
        *(("id,family", f"EP1000001A1,{x}", f"US9000001B2,{x}", False) for x in ("-1", "0", "none", "1.2E+07")),
    ],
)
def test_relatives_share_a_fingerprint(save, header, one, other, related):
    first, second = read(save(f"title,{header}\nPump,{one.replace(',001', '001')}\nKite,{other}\n"))
    assert bool({*first.fingerprints()} & {*second.fingerprints()}) == related
