import io
import zipfile
from collections import Counter

import numpy as np
import pytest

from patentcat.categories import Categories
from patentcat.patent import Patent
from patentcat_projects.landscape.applicants import applicant_key, merged_names
from patentcat_projects.landscape.build import Guesses, analyse
from patentcat_projects.landscape.html import document
from patentcat_projects.landscape.monitoring import KNOWN, NEW_FAMILY, NEW_MEMBER, SET_ASIDE, find_news
from patentcat_projects.landscape.workbook import write_workbook

A, B, C = CLASSES = ("Tools > Saws", "Tools > Drills", "Toys")


def guessed(rows, *, multi_label=False, off_topic=()):
    table = np.array(rows, np.float32).reshape(-1, 3)
    chosen = table >= 0.5 if multi_label else table == table.max(axis=1, keepdims=True)
    labels = [None if np.isnan(p[0]) else np.array(CLASSES)[row].tolist() for p, row in zip(table, chosen, strict=True)]
    categories = Categories(names=CLASSES, multi_label=multi_label)
    return Guesses(categories, labels, table, np.isin(range(len(table)), off_topic))


def relatives(*labels):
    return [Patent(f"US990000{n}B2", family="77", labels=given) for n, given in enumerate(labels)]


@pytest.mark.parametrize(
    ("labels", "rows", "options", "categories", "decided_by"),
    [
        ([None, None], [[0.5, 0.4, 0.1], [0.1, 0.9, 0]], {}, (B,), "model"),
        ([None, None, (C,)], [[1, 0, 0]] * 3, {}, (C,), "user"),
        ([(A,), (B,), (B,)], [[0, 0, 1]] * 3, {}, (B,), "user"),
        ([("Tools",), (A,)], [[0, 0, 1]] * 2, {}, (A,), "user"),
        ([(A,), (C,)], [[0, 1, 0]] * 2, {"multi_label": True}, (A, C), "user"),
        ([(), None], [[0, 1, 0]] * 2, {"multi_label": True}, ("none of these",), "user"),
        ([None] * 3, [[1, 1, 0], [1, 0, 0], [1, 1, 1]], {"multi_label": True}, (A, B), "model"),
        ([None, None], [[1, 0, 0], [0, 0.4, 0.6]], {"off_topic": [0]}, (C,), "model"),
        ([None, None], [[1, 0, 0], [np.nan] * 3], {"off_topic": [0]}, ("(off topic)",), "model"),
        ([None], [[np.nan] * 3], {}, ("(not classified)",), None),
    ],
)
def test_a_family_is_decided_by_all_its_members(labels, rows, options, categories, decided_by):
    (family,) = analyse(relatives(*labels), guessed(rows, **options)).families
    assert (family.categories, family.decided_by) == (categories, decided_by)


def test_a_parent_counts_a_family_once_and_stands_before_its_children():
    patents = [Patent(str(n)) for n in range(3)]
    landscape = analyse(patents, guessed([[1, 1, 0], [0, 1, 0], [0, 0, 1]], multi_label=True)).landscape
    assert [(c.name, c.parent, c.families) for c in landscape.categories] == [
        ("Tools", None, 2),
        (B, "Tools", 2),
        (A, "Tools", 1),
        (C, None, 1),
    ]
    assert landscape.unit == "publications"
    assert "no dates" in " ".join(landscape.notes) and "no applicants" in " ".join(landscape.notes)


def test_a_random_sample_corrects_the_counts():
    patents, rows = [Patent(str(n)) for n in range(1000)], [[1, 0, 0]] * 500 + [[0, 0, 1]] * 500
    sample = [([A], [A])] * 40 + [([C], [A])] * 10 + [([C], [C])] * 50
    found = {c.name: c for c in analyse(patents, guessed(rows), sample=sample).landscape.categories}
    assert found["Tools"].families == 500
    assert found["Tools"].estimate.low < found["Tools"].estimate.value == 400 < found["Tools"].estimate.high
    assert all(c.estimate is None for c in analyse(patents, guessed(rows)).landscape.categories)


def test_themes_gather_what_fits_no_category():
    shoes = [Patent(f"s{n}", f"Shoe {n}", "A shoe with a rubber sole, a heel and laces.") for n in range(8)]
    teas = [Patent(f"t{n}", f"Kettle {n}", "A kettle boils water to brew tea or coffee.") for n in range(6)]
    saws = [Patent(f"w{n}", "Saw", "A saw cuts wood.") for n in range(3)]
    analysis = analyse(shoes + teas + saws, guessed([[1, 0, 0]] * 17, off_topic=range(14)))
    first, second = analysis.landscape.themes
    assert "shoe" in first.words and "kettle" in second.words
    assert {example.id[0] for example in second.typical} == {"t"}
    assert analysis.select(theme=1) == list(range(8, 14))


@pytest.mark.parametrize(
    "spellings",
    [
        ("Acme Co., Ltd.", "ACME CO LTD", "The Acme Company", "Acme, Inc.", "Acme K.K.", "Kabushiki Kaisha Acme"),
        ("Müller & Sohn GmbH & Co. KG", "MULLER AND SOHN", "Müller & Sohn G.m.b.H."),
        ("株式会社見本", "見本株式会社", "㈱見本"),
        ("A.B.C. S.p.A.", "ABC SPA", "A B C"),
    ],
)
def test_spellings_of_one_applicant(spellings):
    assert len({*map(applicant_key, spellings)}) == 1


def test_different_applicants_stay_apart():
    names = ("Acme", "Acme Power", "Acme Holdings", "Acme Private", "AG", "SA", "Acme 2", "見本", "見本電機")
    assert len({*map(applicant_key, names)}) == len(names)


def test_corrections_split_merge_and_rename():
    spellings = Counter({"Acme Inc": 3, "ACME": 1, "Acme KGaA": 5, "AMC": 1, "Kite Ltd": 1, "KITE": 1})
    corrections = {"Acme KGaA": "Acme KGaA", "AMC": "ACME", "kite limited": "Kite Group"}
    assert merged_names(spellings, corrections) == {
        **dict.fromkeys(("Acme Inc", "ACME", "AMC"), "Acme Inc"),
        **dict.fromkeys(("Kite Ltd", "KITE"), "Kite Group"),
        "Acme KGaA": "Acme KGaA",
    }


def test_what_is_new():
    earlier = [Patent("EP 9900001 A1", "Saw", family="7"), Patent("US9900002", "Drill"), Patent("1", "Kite", "Flies")]
    statuses = {
        Patent("EP9900001A1", "Saw"): KNOWN,
        Patent("US9900002B2", "Drill"): KNOWN,
        Patent("9", "Kite", "Flies"): KNOWN,
        Patent("EP9900001B1", "Saw"): NEW_MEMBER,
        Patent("CN9900003A", "Handsaw", family="7"): NEW_MEMBER,
        Patent("1", "Top", "Spins"): NEW_FAMILY,
        Patent("US9900004B2", "Drill"): NEW_FAMILY,
        Patent("US9900005B2", "Shoe"): SET_ASIDE,
    }
    news = find_news(earlier, [*statuses], lambda new: guessed([[1, 0, 0]] * len(new), off_topic=[4]))
    assert {patent: news.status(patent) for patent in statuses} == statuses
    assert news.by_category(NEW_FAMILY) == {A: 2}


@pytest.mark.parametrize("patents", [[], [Patent()], [Patent(title="\ud83d", date="2099", applicants=("\x00",))] * 6])
def test_next_to_nothing_can_still_be_shown(patents):
    analysis, stream = analyse(patents, None), io.BytesIO()
    write_workbook(stream, analysis)
    assert analysis.landscape.decided.nobody == len(patents)
    assert "Not decided" in document(analysis.landscape) and zipfile.is_zipfile(stream)


def test_exports_that_overlap_count_a_publication_once():
    landscape = analyse([Patent("US9900001B2"), Patent("US9900002B2")] * 2, None).landscape
    assert (landscape.unit, landscape.families, landscape.publications) == ("publications", 2, 2)
