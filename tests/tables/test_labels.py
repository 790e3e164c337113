import json

import pytest

from patentcat.errors import InputError
from patentcat.tables import Reader, read
from patentcat.tables.numbers import Number, NumberIndex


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


def test_results_beside_other_labels_need_a_choice(save):
    path = save("title,Label,category,probability\nPump,a,b,0.9\n")
    with pytest.raises(InputError, match="results in 'category' and other labels in 'Label'"):
        read(path)
    assert labels_of(path, columns={"labels": "category"}) == [("b",)]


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


def test_numbered_results_are_told_from_the_files_own_category(save):
    path = save("title,Category,category (2),probability (2),p(a) (2),p(b) (2)\nPump,a,b,0.9,0.1,0.9\n")
    with pytest.raises(InputError, match=r"results in 'category \(2\)' and other labels in 'Category'"):
        read(path)
