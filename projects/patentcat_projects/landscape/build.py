"""From patents, a model's guesses and people's labels to a landscape."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from patentcat.files.labels.label_names import NO_CATEGORY, UNDECIDED
from patentcat.patent import Patent
from patentcat_projects.landscape import counts
from patentcat_projects.landscape.applicants import merged_names
from patentcat_projects.landscape.decisions import OFF_TOPIC, Family, Guesses, decide, with_parents
from patentcat_projects.landscape.shapes import Decided, Landscape, Point, Theme
from patentcat_projects.landscape.themes import MOST_POINTS, find_themes, heading, layout, sampled
from patentcat_training.evaluation.estimates import Sample

__all__ = ["Analysis", "Guesses", "analyse"]

LEADING_APPLICANTS = 20


@dataclass(frozen=True)
class Analysis:
    """A landscape, with the patents behind its figures."""

    landscape: Landscape
    patents: Sequence[Patent]
    families: list[Family]
    themes: dict[int, int]
    """By a family's position, that of its theme."""
    spellings: Counter[str]
    applicants: dict[str, str]
    """The name that each spelling counts under."""

    def select(self, **filters: Any) -> list[int]:
        """See `select`."""
        return select(self.families, self.themes, **filters)


def select(
    families: Sequence[Family],
    themes: Mapping[int, int],
    *,
    category: str | None = None,
    year: int | None = None,
    applicant: str | None = None,
    country: str | None = None,
    theme: int | None = None,
    decided_by: str | None = None,
    members: bool = False,
) -> list[int]:
    """The positions of the patents behind a bar or a cell: one for each family, or all its `members`."""
    return sorted(
        row
        for at, family in enumerate(families)
        if (category is None or category in with_parents(family.categories))
        and year in (None, family.year)
        and applicant in (None, *family.applicants)
        and country in (None, *family.countries)
        and theme in (None, themes.get(at))
        and decided_by in (None, family.decided_by)
        for row in family.members[: None if members else 1]
    )


def analyse(
    patents: Sequence[Patent],
    guesses: Guesses | None,
    merges: Mapping[str, str] | None = None,
    title: str = "",
    sample: Sample = (),
) -> Analysis:
    """People's labels are the patents' `labels`.

    `merges` has corrections: for an applicant's spelling, the name to count it under. A random `sample` of these
    patents, from `sample_for`, gives the categories' counts their intervals.
    """
    spellings = Counter(name for patent in patents for name in patent.applicants)
    applicants = merged_names(spellings, merges or {})
    families = decide(patents, guesses, applicants)
    classes, rest = (guesses.categories.names, guesses.categories.rest) if guesses else ((), None)
    outside = {NO_CATEGORY, OFF_TOPIC, UNDECIDED, *filter(None, [rest])}

    leads = [patents[family.members[0]] for family in families]
    themes, theme_of = _themes(families, leads, outside)
    points = _map(families, leads, theme_of)

    deciders = Counter(family.decided_by for family in families)
    publications = sum(count_publications(patents, family) for family in families)
    has_families = len(families) < publications or any(patent.family for patent in patents)
    categories = counts.by_category(families, classes, outside, sample)
    landscape = Landscape(
        title=title or "Patent landscape",
        unit="families" if has_families else "publications",
        families=len(families),
        publications=publications,
        multi_label=any(len(family.categories) > 1 for family in families),
        decided=Decided(user=deciders["user"], model=deciders["model"], nobody=deciders[None]),
        sample=len(sample) if any(category.estimate for category in categories) else 0,
        categories=categories,
        dates=Counter((family.date_kind or "unspecified") if family.date else "none" for family in families),
        years=counts.by_year(families),
        applicants=counts.by_name(families, lambda family: family.applicants, outside, LEADING_APPLICANTS),
        applicants_in_all=len(set(applicants.values())),
        merges=counts.merges(spellings, applicants),
        countries=counts.by_name(families, lambda family: family.countries, ()),
        map=points,
        themes=themes,
        notes=_missing(patents, families, has_families=has_families, has_map=bool(points)),
    )
    return Analysis(landscape, patents, families, theme_of, spellings, applicants)


def count_publications(patents: Sequence[Patent], family: Family) -> int:
    """Exports that overlap list some twice."""
    return len({patents[row].id or row for row in family.members})


def _themes(
    families: Sequence[Family], leads: Sequence[Patent], outside: set[str]
) -> tuple[list[Theme], dict[int, int]]:
    """The themes among the families that fit no category, and by a family's position that of its theme."""
    misfits = [at for at, family in enumerate(families) if outside.issuperset(family.categories)]
    others = [leads[at] for at in _drawn(families) if not outside.issuperset(families[at].categories)]
    themes, assigned = find_themes([leads[at] for at in misfits], others)
    return themes, {at: theme for at, theme in zip(misfits, assigned.tolist(), strict=True) if theme >= 0}


def _map(families: Sequence[Family], leads: Sequence[Patent], theme_of: Mapping[int, int]) -> list[Point]:
    drawn, points = _drawn(families), []
    for row, (x, y) in layout([leads[at] for at in drawn]).items():
        at = drawn[row]
        lead, category = leads[at], families[at].categories[0]
        points.append(Point(x=x, y=y, id=lead.id, title=heading(lead), category=category, theme=theme_of.get(at)))
    return points


def _drawn(families: Sequence[Family]) -> list[int]:
    return [int(at) for at in sampled(len(families), MOST_POINTS)]


def _missing(patents: Sequence[Patent], families: Sequence[Family], *, has_families: bool, has_map: bool) -> list[str]:
    notes = []
    if not has_families:
        notes.append("The export does not say which publications are one family, so each counts by itself.")
    elif not any(patent.family or len(patent.related) > 1 for patent in patents):
        notes.append("The export has no family ids, so only publications that share a number are counted as one.")
    for plural, by, lacking in (
        ("dates", "year", sum(not family.date for family in families)),
        ("applicants", "applicant", sum(not family.applicants for family in families)),
        ("countries", "country", sum(not family.countries for family in families)),
    ):
        if lacking == len(families):
            notes.append(f"The export has no {plural}, so there are no counts by {by}.")
        elif lacking:
            notes.append(f"Left out of the counts by {by}, for having no {plural}: {lacking:,} of {len(families):,}.")
    return notes + (["There is no map: too few patents have English text or known codes."] if not has_map else [])
