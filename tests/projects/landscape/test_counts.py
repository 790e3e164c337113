"""Every figure of a landscape, against a count made with pandas from the same file."""

import random

import pandas as pd
import pytest

from patentcat.files import read
from patentcat.patent import Patent
from patentcat_projects.landscape.applicants import applicant_key
from patentcat_projects.landscape.build import Guesses, analyse

COMPANIES = {"Acme": ["Acme Inc.", "ACME, INC", "Acme"], "Zenith": ["Zénith S.A.", "ZENITH SA"], "Kite": ["Kite"]}


def check(path, table, model, company):
    """`table` has a row for each of the file's: family, date, applicants, country, label, and how it sorts."""
    patents = [p._replace(labels=None if pd.isna(x) else (x,)) for p, x in zip(read(path), table.label, strict=True)]
    predictions = model.predict(patents)
    analysis = analyse(patents, Guesses.of(predictions))
    landscape, by_family = analysis.landscape, table.groupby("family")

    sorts = pd.DataFrame(predictions.probabilities, columns=model.classes)[~predictions.off_topic].dropna()
    given = pd.crosstab(table.family[sorts.index], sorts.idxmax(axis=1)) > 0
    guess = sorts.groupby(table.family).mean()[given.columns].where(given).idxmax(axis=1)
    off_topic = pd.Series(predictions.off_topic).groupby(table.family).any()
    unsorted = off_topic.map({True: model.categories.rest or "(off topic)", False: "(not classified)"})
    label = by_family.label.first()
    category = label.astype(object).fillna(guess).fillna(unsorted).rename("category")

    assert (landscape.families, landscape.publications) == (table.family.nunique(), len(table))
    assert {c.name: c.families for c in landscape.categories if c.families} == category.value_counts().to_dict()
    assert {c.name: c.by_user for c in landscape.categories if c.by_user} == label.value_counts().to_dict()
    nobody = (category == "(not classified)").sum()
    decided = {"user": label.count(), "model": len(category) - label.count() - nobody, "nobody": nobody}
    assert landscape.decided.model_dump() == decided

    def crossed(column):
        pairs = column.dropna().rename("key").reset_index().drop_duplicates().join(category, on="family")
        return {key: (len(rows), rows.category.value_counts().to_dict()) for key, rows in pairs.groupby("key")}

    rows = table.set_index("family")
    assert {r.year: (r.families, r.categories) for r in landscape.years} == crossed(by_family.date.min().dt.year)
    assert {r.name: (r.families, r.categories) for r in landscape.countries} == crossed(rows.country)
    applicants = crossed(rows.applicants.explode().dropna().map(company))
    assert landscape.applicants_in_all == len(applicants)
    assert len(landscape.applicants) == min(20, len(applicants))
    for row in landscape.applicants:
        assert (row.families, row.categories) == applicants[company(row.name)]
        for name, count in row.categories.items():
            assert len(analysis.select(applicant=row.name, category=name)) == count
    assert [len(analysis.select(year=row.year)) for row in landscape.years] == [r.families for r in landscape.years]
    assert [len(analysis.select(theme=at)) for at, _ in enumerate(landscape.themes)] == [
        theme.families for theme in landscape.themes
    ]
    assert analysis.select(members=True) == list(range(len(table)))
    return landscape


@pytest.mark.parametrize("seed", range(2))
def test_invented_export(tmp_path, invent, model, seed):
    rng, spellings = random.Random(seed), {name: company for company, names in COMPANIES.items() for name in names}
    patents = [*invent(110, seed + 5), *(Patent(title=f"Sandal {n}", abstract="A shoe of leather.") for n in "abcd")]
    table = pd.DataFrame(
        {
            "family": rng.randrange(100, 170),
            "date": pd.Timestamp(rng.randrange(2010, 2021), rng.randrange(1, 13), rng.randrange(1, 29)),
            "applicants": rng.sample([*spellings], rng.randrange(3)),
            "country": rng.choice(["US", "EP", "CN"]),
        }
        for _ in patents
    )
    table["label"] = [model.classes[family % 3] if rng.random() < 0.1 else None for family in table.family]
    table.loc[::9, "date"] = None
    export = {
        "Publication number": table.country + (table.index + 9_900_000).astype(str) + "A1",
        "Family ID": table.family,
        "Priority date": table.date.dt.strftime("%d/%m/%Y"),
        "Applicants": table.applicants.str.join("; "),
        "Title": [patent.title for patent in patents],
        "Abstract": [patent.abstract for patent in patents],
    }
    pd.DataFrame(export).to_csv(tmp_path / "export.csv", index=False)
    landscape = check(tmp_path / "export.csv", table, model, spellings.get)
    assert [row.year for row in landscape.years if row.incomplete] == [2019, 2020]
    assert {frozenset(merge.spellings) for merge in landscape.merges} == {
        frozenset(COMPANIES[name]) for name in ("Acme", "Zenith")
    }


def lens(path):
    given = pd.read_csv(path)
    members = given["Simple Family Members"].str.split(";;").map(min)
    return members, given["Earliest Priority Date"], given.Applicants.str.split(";;"), given.Jurisdiction


def espacenet(path):
    lines = path.read_text("cp1252").splitlines()
    start = next(at for at, line in enumerate(lines) if "Publication number" in line)
    given = pd.read_csv(path, sep=";", skiprows=start, dtype=str, encoding="cp1252")
    names = given.Applicants.str.replace(r"\s*\[\w\w\]", "", regex=True).str.strip().str.split(r"\s*\n", regex=True)
    dates = pd.to_datetime(given["Earliest priority"], dayfirst=True)
    return given["Family number"], dates, names, given["Publication number"].str[:2]


def google(path):
    given = pd.read_csv(path)
    return given.id, given["priority date"].fillna(given["filing/creation date"]), given.assignee, given.id.str[:2]


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("lens/lens-current.csv", lens),
        ("espacenet/espacenet-en-resaved-excel.csv", espacenet),
        ("google-patents/gp-2025-url-row-deleted.csv", google),
    ],
)
def test_real_exports(real_data, model, name, columns):
    path = real_data / "exports" / name
    family, date, applicants, country = columns(path)
    table = pd.DataFrame({"family": family, "date": pd.to_datetime(date), "applicants": applicants, "country": country})
    table["label"] = ["wind" if row == 3 else None for row in table.index]
    check(path, table, model, applicant_key)
