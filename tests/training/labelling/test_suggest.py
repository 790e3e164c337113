from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import patentcat
from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat_cli.main import main
from patentcat_training.data.categories import read_categories
from patentcat_training.labelling.first import suggest_first
from patentcat_training.labelling.pool import Pool
from patentcat_training.labelling.rounds import suggest
from patentcat_training.labelling.uncertain import doubtful

EXAMPLES = Path(__file__).parents[3] / "examples"


def unlabelled(patents):
    return [patent._replace(labels=None) for patent in patents]


@pytest.fixture
def categories(tmp_path):
    def read(text):
        (tmp_path / "categories.csv").write_text(text, "utf-8")
        return read_categories(tmp_path / "categories.csv")

    return read


def test_it_picks_the_patents_that_mix_topics(model, invent):
    pool = invent(300, seed=1, most_labels=2)
    mixed = {patent.id for patent in pool if len(patent.labels) > 1}
    picked = doubtful(model, unlabelled(pool), 10)
    assert len(picked) == 10
    assert all(pick.patent.id in mixed and pick.guess in model.classes for pick in picked)


def test_a_rare_class_does_not_move_the_picks_off_the_boundary(model, invent):
    sizes = dict.fromkeys(model.classes, 1000) | {model.classes[0]: 5}
    uneven, pool = model.model_copy(update={"data": {"class_sizes": sizes}}), unlabelled(invent(200, seed=1))
    shares = np.tile([0.1, 0.9, 0.0], (len(pool), 1))
    shares[:5] = 0.5, 0.5, 0.0
    found = replace(uneven.predict(pool), probabilities=shares)
    assert doubtful(uneven, pool, 1, predictions=found)[0].patent in pool[:5]


def test_off_topic_patents_do_not_outweigh_those_that_a_sure_model_doubts_most(model, invent):
    pool = unlabelled(invent(250, seed=1))
    shares, off_topic = np.tile([0.1, 0.9, 0.0], (len(pool), 1)), np.arange(len(pool)) < 50
    found = replace(model.predict(pool), probabilities=shares, off_topic=off_topic)
    assert sum(pick.patent in pool[:50] for pick in doubtful(model, pool, 10, predictions=found)) == 1


def test_a_multi_label_model_picks_near_its_thresholds(multi_label_model, invent):
    def distance(patents):
        found = multi_label_model.predict(patents)
        return np.abs(found.probabilities - found.thresholds).min(axis=1).mean()

    pool = unlabelled(invent(400, seed=1, most_labels=2))
    assert distance([pick.patent for pick in doubtful(multi_label_model, pool, 5)]) < distance(pool)


def test_it_picks_one_of_each_kind_before_a_second():
    kinds = ["rotor blade hub"] * 20 + ["anode cathode cell"] * 5 + ["wafer junction panel"] * 3
    pool = Pool([Patent(f"X{n}", f"{kind} part{n}") for n, kind in enumerate(kinds)])
    assert len({kinds[row] for row in pool.varied(range(len(kinds)), np.ones(len(kinds)), 3)}) == 3


def test_patents_without_evidence_do_not_crowd_out_the_rest(model, invent):
    foreign = [Patent(f"F{n}", f"zzz{n} qqq") for n in range(1000)]
    picked = suggest(model, foreign + unlabelled(invent(200, seed=1, most_labels=2)), 10)
    assert 1 <= sum(pick.why == "unlike any labelled patent" for pick in picked) <= 5


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1, max_size=30), st.integers(1, 12))
def test_one_a_family_and_none_labelled_or_trained_on(model, invent, marks, count):
    pool = [
        patent._replace(family=f"F{family}", labels=patent.labels if labelled and family < 5 else None)
        for patent, (family, labelled) in zip(invent(len(marks), seed=2), marks, strict=True)
    ]
    free = {p.family for p in pool} - {p.family for p in pool if p.labels}
    copies = [patent._replace(id=None) for patent in unlabelled(invent(5))]
    families = [pick.patent.family for pick in suggest(model, [*copies, *pool, Patent("empty")], count)]
    assert len(families) == len(set(families)) == min(count, len(free))
    assert set(families) <= free


def test_without_a_model_each_category_gets_its_share(categories, invent):
    pool = invent(90)
    rules = categories("category,keywords,codes\nwind,,F03D\nsolar,,H02S20; H02S30/00; h02s 40\n")
    picked = suggest_first(rules, unlabelled(pool), 12)
    topics = {patent.id: patent.labels[0].replace("battery", "other") for patent in pool}
    assert Counter(pick.guess for pick in picked) == {"wind": 4, "solar": 4, "other": 4}
    assert all(pick.guess == topics[pick.patent.id] for pick in picked)


@pytest.mark.parametrize(
    ("keywords", "codes", "matching"),
    [
        ("Fuel cell", "", {"A"}),
        ("battery", "", {"B"}),
        ("Batter*", "", {"B"}),
        ("stacks*", "", set()),
        ("방독면", "", {"C"}),
        ("", "H01M4", {"A"}),
        ("", "H01M 4/3", {"A"}),
        ("", "H01M4/38*", {"A"}),
        ("", "H01M", {"A", "B"}),
        ("cel", "H01M4/5", set()),
    ],
)
def test_keywords_are_whole_words_and_prefixes_whole_groups(categories, keywords, codes, matching):
    pool = [
        Patent("A", "Stack of FUEL CELLS", cpc=("H01M4/386",)),
        Patent("B", "Cell for fuel and batteries", ipc=("H01M41/00",)),
        Patent("C", "방독면의 필터"),
    ]
    picked = suggest_first(categories(f"My list\n\nName;Keywords;CPC\nx;{keywords};{codes}\n"), pool, 3)
    assert len(picked) == 3
    assert {pick.patent.id for pick in picked if pick.guess == "x"} == matching


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind,hints\na,b\n", "needs the column 'category'"),
        ("category,codes\na,blue\n", "not the start of a CPC or IPC code"),
        ("category,keywords\na,the\n", "cannot be searched for"),
        ("category,keywords\n,rotor\n", "needs one category name"),
    ],
)
def test_a_bad_file_of_categories_is_explained(categories, text, message):
    with pytest.raises(InputError, match=message):
        categories(text)


def test_the_workbook_has_a_drop_down_reads_back_and_is_never_lost(tmp_path, capsys):
    sheet = tmp_path / "next.xlsx"
    command = f"suggest {EXAMPLES}/export.csv --categories {EXAMPLES}/categories.csv -n 99 -o {sheet}".split()
    assert main(command) == main(command) == 0
    assert "Only 36 families" in capsys.readouterr().err
    assert {p[:7] for p in patentcat.read(sheet)} < {p[:7] for p in patentcat.read(EXAMPLES / "export.csv")}

    book = openpyxl.load_workbook(sheet)
    [rule] = book.active.data_validations.dataValidation
    lists, cells = rule.formula1.split("!")
    assert [cell.value for cell in book[lists][cells][0]] == ["batteries", "solar", "wind", "hydrogen", "other"]
    assert str(rule.sqref) == "A2:A37"
    book.active["A2"] = "wind"
    book.save(sheet)
    assert [patent.labels for patent in patentcat.read(sheet)[:2]] == [("wind",), None]

    assert main(command) == 1
    assert "may hold your work" in capsys.readouterr().err


def test_a_pool_with_nothing_left_says_so_and_the_remedy_works(tmp_path, capsys):
    command = f"suggest {EXAMPLES}/energy.csv --categories {EXAMPLES}/categories.csv -o {tmp_path}/next.csv".split()
    assert main(command) == 1
    assert "--column labels=" in capsys.readouterr().err
    assert main([*command, "--column", "labels="]) == 0
