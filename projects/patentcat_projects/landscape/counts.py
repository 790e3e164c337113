"""Families counted by category, year, applicant and country."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from patentcat.hierarchy import ancestors
from patentcat_projects.landscape.decisions import Family, Names, with_parents
from patentcat_projects.landscape.shapes import ApplicantMerge, CategoryCount, CountEstimate, NamedCount, YearCount
from patentcat_training.evaluation.estimates import Sample, estimate

K = TypeVar("K")


def by_category(
    families: Sequence[Family], classes: Sequence[str], outside: Collection[str], sample: Sample
) -> list[CategoryCount]:
    """Largest first at each level, with those that stand for no category last."""
    labelled = [with_parents(family.categories) for family in families if family.decided_by == "user"]
    predicted = [with_parents(family.categories) for family in families if family.decided_by != "user"]
    by_user = Counter(name for names in labelled for name in names)
    counts = Counter(dict.fromkeys(with_parents(tuple(classes)), 0))
    counts.update(name for names in labelled + predicted for name in names)
    judged = [(with_parents(tuple(wanted)), with_parents(tuple(got))) for wanted, got in sample]
    estimates = estimate(judged, predicted, labelled)
    ranges = {name: row["count"] for name, row in estimates["classes"].items()} if estimates else {}
    known = {*with_parents(tuple(classes))}

    def place(name: str) -> tuple[bool, list[tuple[int, str]]]:
        return name in outside, [(-counts[level], level) for level in (*ancestors(name), name)]

    return [
        CategoryCount(
            name=name,
            parent=next(reversed(ancestors(name)), None),
            outside=name in outside,
            families=counts[name],
            by_user=by_user[name],
            estimate=CountEstimate.model_validate(found) if name in known and (found := ranges.get(name)) else None,
        )
        for name in sorted(counts, key=place)
    ]


def by_year(families: Sequence[Family]) -> list[YearCount]:
    """An application is published 18 months after its first filing, so the last two years are incomplete.

    By publication dates, only the last one is. The export's latest year stands in for the day that it was made.
    """
    table = _cross(families, lambda family: (family.year,) if family.year else ())
    latest = max((year for year in table if year <= datetime.date.today().year), default=0)
    by_publication = all(family.date_kind == "publication" for family in families if family.date)
    return [
        YearCount(year=year, incomplete=year >= latest - (not by_publication), families=total, categories=counts)
        for year, (total, counts) in sorted(table.items())
    ]


def by_name(
    families: Sequence[Family], names: Callable[[Family], Names], outside: Collection[str], most: int | None = None
) -> list[NamedCount]:
    """Those with most families come first. Families in the categories named `outside` only settle ties."""
    totals = Counter(name for family in families for name in names(family))
    inside = Counter(name for family in families if family.categories[0] not in outside for name in names(family))
    leading = dict.fromkeys(sorted(totals, key=lambda name: (-inside[name], -totals[name], name))[:most])
    table = _cross(families, lambda family: filter(leading.__contains__, names(family)))
    return [NamedCount(name=name, families=table[name][0], categories=table[name][1]) for name in leading]


def merges(spellings: Counter[str], names: Mapping[str, str]) -> list[ApplicantMerge]:
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for spelling, count in spellings.most_common():
        groups[names[spelling]][spelling] = count
    merged = [ApplicantMerge(name=name, spellings=found) for name, found in groups.items() if [*found] != [name]]
    return sorted(merged, key=lambda merge: -sum(merge.spellings.values()))


def _cross(families: Sequence[Family], keys: Callable[[Family], Iterable[K]]) -> dict[K, tuple[int, dict[str, int]]]:
    """For each key, its families in all and in each category."""
    totals: Counter[K] = Counter()
    cells: dict[K, Counter[str]] = defaultdict(Counter)
    for (key, categories), count in Counter((k, f.categories) for f in families for k in keys(f)).items():
        totals[key] += count
        cells[key].update(dict.fromkeys(with_parents(categories), count))
    return {key: (total, dict(cells[key])) for key, total in totals.items()}
