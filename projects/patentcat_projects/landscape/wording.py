"""The sentences and the choice of columns that the HTML file and the workbook share."""

from collections.abc import Sequence
from typing import NamedTuple

from patentcat.hierarchy import ancestors
from patentcat_projects.landscape.shapes import CategoryCount, Count, Landscape, YearCount
from patentcat_training.report.layout.charts import COLOURS

GREY, FURTHER = "#c3cad4", "#6b5d4f"
_MOST_YEARS, _MOST_COLUMNS = 25, 12
_HUES = COLOURS[:7]


class Series(NamedTuple):
    """Categories that share a colour."""

    name: str
    colour: str
    categories: tuple[str, ...]

    def count(self, row: Count) -> int:
        return sum(row.categories.get(name, 0) for name in self.categories)


def columns(landscape: Landscape) -> list[CategoryCount]:
    """The categories to set others against: those without children if they are few, and else the top level."""
    filled = [category for category in landscape.categories if category.families]
    parents = {category.parent for category in filled}
    top = [category for category in filled if not category.parent]
    leaves = [category for category in filled if category.name not in parents]
    # A person may have given a family a parent alone, which the leaves would lose.
    complete = landscape.multi_label or sum(leaf.families for leaf in leaves) == landscape.families
    return leaves if complete and (len(leaves) <= _MOST_COLUMNS or sum(not c.outside for c in top) < 2) else top


def leading_columns(landscape: Landscape) -> list[CategoryCount]:
    found = columns(landscape)
    largest = {c.name for c in sorted(found, key=lambda c: (c.outside, -c.families))[:_MOST_COLUMNS]}
    return [category for category in found if category.name in largest]


def series(landscape: Landscape) -> list[Series]:
    """A colour for each of the largest categories, one for the further ones, and grey for no category."""
    found = columns(landscape)
    inside = [c.name for c in sorted(found, key=lambda c: -c.families) if not c.outside]
    coloured = [Series(name, hue, (name,)) for name, hue in zip(inside, _HUES, strict=False)]
    further, outside = tuple(inside[len(_HUES) :]), tuple(c.name for c in found if c.outside)
    rest = (further, FURTHER, f"{len(further)} further categories"), (outside, GREY, "no category")
    return coloured + [Series(name if some[1:] else some[0], hue, some) for some, hue, name in rest if some]


def recent_years(landscape: Landscape) -> list[YearCount]:
    """The years to draw, with none skipped. A stray date far ahead does not stretch them."""
    given = {row.year: row for row in landscape.years}
    first_incomplete = next((row.year for row in landscape.years if row.incomplete), 0)
    last = max((year for year in given if year <= first_incomplete + 2), default=0)
    first = min((year for year in given if year > last - _MOST_YEARS), default=1)
    incomplete = last - ("publication" not in landscape.dates or len(landscape.dates.keys() - {"none"}) > 1)
    return [
        given.get(year) or YearCount(year=year, incomplete=year >= incomplete, families=0, categories={})
        for year in range(first, last + 1)
    ]


def about_categories(landscape: Landscape) -> str:
    several = " Some are in several categories, so the shares add up to over 100%." * landscape.multi_label
    if landscape.sample:
        return (
            f"The estimates correct the model's errors by a random sample of {landscape.sample:,} that people"
            f" labelled, and have 95% intervals.{several}"
        )
    unchecked = (
        " No random sample was labelled, so the model's part has no interval." if landscape.decided.model else ""
    )
    return f"A person's label beats the model's.{unchecked}{several}"


def about_years(landscape: Landscape) -> str:
    kinds = {kind: count for kind, count in landscape.dates.items() if kind != "none"}
    named = {kind: "the date given" if kind == "unspecified" else f"{kind} date" for kind in kinds}
    parts = [f"{named[kind]} ({kinds[kind]:,})" for kind in sorted(kinds, key=lambda kind: -kinds[kind])]
    basis = f"By {', or else '.join(parts)}." + (
        " A family counts at its earliest." if landscape.unit == "families" else ""
    )
    hidden = sum(row.families for row in landscape.years) - sum(row.families for row in recent_years(landscape))
    why = "the export may end within it" if [*kinds] == ["publication"] else "applications stay secret for 18 months"
    return f"{basis} A year marked * may be incomplete: {why}." + (
        f" In years not shown: {hidden:,}." if hidden else ""
    )


def about_applicants(landscape: Landscape) -> str:
    ranked = any(c.outside and c.families for c in landscape.categories) * ", by what they have within the categories"
    return (
        f"The leading {len(landscape.applicants)} of {landscape.applicants_in_all:,}{ranked}."
        " A joint application counts for each."
    )


def about_countries(landscape: Landscape) -> str:
    return "By patent office." + (
        " A family counts wherever the export has a member." if landscape.unit == "families" else ""
    )


def colour(among: Sequence[Series], category: str) -> str:
    """That of the category or its parent. A parent of several colours has a neutral one."""
    names = {category, *ancestors(category)}
    return next((one.colour for one in among if not names.isdisjoint(one.categories)), COLOURS[-1])


def largest(rows: Sequence[Count], categories: Sequence[str]) -> int:
    return max((row.categories.get(name, 0) for row in rows for name in categories), default=0)
