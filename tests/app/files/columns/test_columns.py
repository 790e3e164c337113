import json
import random

import pytest

from patentcat.errors import InputError
from patentcat.files import Reader, read
from patentcat.files.tables import cells, table
from patentcat.patent import Patent

PUMP = Patent("US1", "Pump", "Lifts water", cpc=("F04D29/0413",), ipc=("F04D1/02",))


@pytest.mark.parametrize(
    "header",
    [
        "Publication Number,Title - DWPI,Abstract - DWPI,CPC - Current,IPC - Current",
        "Patent Number,Title (English),ABSTRACT,Cooperative Patent Class,International Class",
        "patent_id,appln_title,appln_abstract,cpc_class_symbol,ipc_class_symbol",
        "Numero de publication,Titre,Abrégé,Toutes les CPC,CIB",
        "公开号,标题,摘要,CPC分类号,IPC分类号",
    ],
)
def test_vendors_names(save, header):
    assert read(save(f"{header}\nUS1,Pump,Lifts water,F04D29/0413,F04D1/02\n")) == [PUMP]


def test_code_columns_are_found_by_content_but_not_those_of_other_documents(save):
    text = "title,Remark,Cited CPC,Klassen\nPump,Much like F04B1/00,A01B1/00,F04D1/02\n"
    assert read(save(text)) == [Patent(title="Pump", ipc=("F04D1/02",))]


def test_class_is_a_label_or_a_code_by_its_cells(save):
    assert read(save("title,Class\nPump,F04D1/02\n")) == [Patent(title="Pump", ipc=("F04D1/02",))]
    assert read(save("title,Class\nPump,F04D\n")) == [Patent(title="Pump", labels=("F04D",))]


def test_counts_are_not_text(save):
    assert read(save("title,Claims,Full Text\nPump,12,yes\n")) == [Patent(title="Pump")]


def test_the_user_settles_columns_and_is_told_which_were_taken(save):
    notes = []
    path = save("My list\nKenn,Kopf,Inhalt,abstract\nUS1,Pump,Lifts water,old\n")
    reader = Reader(path, columns={"id": "kenn", "title": "#2", "Abstract": "INHALT"}, tell=notes.append)
    assert reader.patents() == [Patent("US1", "Pump", "Lifts water")]
    assert notes == [f"{path}: id = 'Kenn'; title = 'Kopf'; abstract = 'Inhalt'"]


@pytest.mark.parametrize(
    ("columns", "message"), [({"abstract": "Inhlt"}, "mean 'Inhalt'"), ({"abstrct": "Inhalt"}, "mean 'abstract'")]
)
def test_a_wrong_choice_is_refused(save, columns, message):
    with pytest.raises(InputError, match=message):
        read(save("title,Inhalt\nPump,Lifts\n"), columns=columns)


def test_two_columns_of_one_name_both_count(save):
    text = "Title,Title,IPC,IPC\nPump,Quiet,F04D1/02,F04B1/00\nKite,Kite,,\n"
    assert read(save(text)) == [Patent(title="Pump\nQuiet", ipc=("F04D1/02", "F04B1/00")), Patent(title="Kite")]


def test_english_goes_first_and_another_language_fills_in(save):
    patents = read(save("Title (Original),Title (English)\nPumpe,Pump\nDrachen,-\n"))
    assert [patent.title for patent in patents] == ["Pump", "Drachen"]


@pytest.mark.parametrize("shuffled", [False, True])
def test_rows_of_one_code_merge_wherever_they_stand(save, monkeypatch, shuffled):
    monkeypatch.setattr(table, "PIECE_ROWS", 4)
    rows = [f"{n},{f'Pump {n}' if group == 2 else ''},F04D{group}/00,c{n}\n" for n in range(9) for group in (1, 2, 3)]
    if shuffled:
        random.Random(0).shuffle(rows)
    patents = sorted(read(save("id,title,cpc,label\n" + "".join(rows))))
    assert [(p.title, sorted(p.cpc), p.labels) for p in patents] == [
        (f"Pump {n}", ["F04D1/00", "F04D2/00", "F04D3/00"], (f"c{n}",)) for n in range(9)
    ]


def test_different_patents_under_one_id_or_none_stay_apart(save):
    text = "id,title,cpc\n2E+10,Pump,F04D1/02\n2E+10,Kite,A63H27/08\n,,F04B1/00\n,,F04B3/00\n2E+10,Fan,F04D3/00\n"
    assert [len(patent.cpc) for patent in read(save(text))] == [1] * 5


def test_read_settles_what_it_can_and_leaves_the_rest_to_a_model(save, monkeypatch):
    monkeypatch.setattr("patentcat.taxonomy.scheme.installed_scheme", lambda: {"F04B1/053"})
    (patent,) = read(save("cpc,ipc\nF04D1302 F04B1053 F04C1802,F04D13/06\n"))
    assert patent.cpc == ("F04D13/02", "F04B1/053", "F04C1802")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<p id="1">CO<sub>2</sub> &amp; air</p><p>flow</p>', "CO2 & air flow"),
        ("&lt;p&gt;Pump&lt;/p&gt;", "Pump"),
        ("where x<y and z>w, R&D &copy", "where x<y and z>w, R&D &copy"),
        ("(EP1234567)\nPump", "Pump"),
        ("(Meth)acrylate", "(Meth)acrylate"),
        ("NOVELTY - A pump. USE - Wells.", "A pump. Wells."),
        ("(57)【要約】\n【課題】ポンプ", "ポンプ"),
        ("'=Pump", "=Pump"),
        ("N/A", ""),
    ],
)
def test_markup_and_vendors_wording_are_taken_out(cell, text):
    assert cells.text(cell) == text


@pytest.mark.parametrize(
    ("cell", "identifier"),
    [(7.0, "7"), ("007", "007"), ("EP1A1 \nEP1B1", "EP1A1"), ("US 1,234,567 B1", "US 1,234,567 B1"), ("a;b", "a;b")],
)
def test_ids_stay_text(cell, identifier):
    assert cells.identifier(cell) == identifier


def test_unknown_names_that_mention_a_field_and_numbers_without_a_name(save):
    header = "Cited doc,Ref,Title language,Family title,doc.abstractText,Insurance claims,draft abstract"
    text = f"{header}\nUS7000001B2,EP1000001A1,in English,A quiet pump,Lifts water,x,Some draft\n"
    assert read(save(text)) == [Patent("EP1000001A1", "A quiet pump", "Lifts water", country="EP")]


def test_lists_of_objects_are_read_also_when_saved_as_text(save):
    titles = [{"text": "Pumpe", "language": "de"}, {"text": "Pump", "language": "en", "truncated": False}]
    codes = [{"cpc_subclass_id": "F04D", "cpc_group_id": "F04D1/02"}]
    for write in repr, json.dumps:
        cells = (write(value).replace('"', '""') for value in (titles, codes))
        text = 'title_localized,cpc_current\n"{}","{}"\n'.format(*cells)
        assert read(save(text)) == [Patent(title="Pump", cpc=("F04D1/02",))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "IPC,Main IPC\nA01B1/00; F04D1/02,F04D1/02\n"),
        ("a.csv", "IPC分类号,IPC主分类号\nA01B1/00,F04D1/02\n"),
        ("a.csv", "IPC-Nebenklassen,IPC-Hauptklasse,Prüfstoff-IPC\nA01B1/00,F04D1/02,B01D1/00\n"),
        ("a.csv", "appln_id,ipc_class_symbol,ipc_position\n1,A01B1/00,L\n1,F04D1/02,F\n"),
        ("a.csv", "patent_id,cpc_sequence,cpc_group\n1,1,A01B1/00\n2,0,B01D1/00\n1,0,F04D1/02\n"),
        ("a.json", '{"cpc_labels": ["A01B100", "F04D102"], "main_cpc_label": "F04D102"}'),
        ("a.json", '{"cpc": [{"code": "A01B1/00", "first": false}, {"code": "F04D1/02", "first": true}]}'),
    ],
)
def test_a_main_code_goes_first_unless_the_files_order_is_wanted(save, name, content):
    path = save(content, name)
    patent, as_listed = Reader(path).patents()[0], read(path)[0]
    assert patent.cpc + patent.ipc == ("F04D1/02", "A01B1/00")
    assert as_listed.cpc + as_listed.ipc == ("A01B1/00", "F04D1/02")


def test_rows_of_one_cpc_code_merge_beside_a_list_of_ipc_codes(save):
    text = "id,cpc,ipc\n1,F04D1/02,F04D1/00; F04B1/00\n1,F04D3/00,F04D1/00; F04B1/00\n"
    assert [patent.cpc for patent in read(save(text))] == [("F04D1/02", "F04D3/00")]
