"""A landscape as JSON. Every count is of families, unless its name says otherwise."""

from typing import Literal

from pydantic import Field

from patentcat.service.schemas import Shape


class CountEstimate(Shape):
    """The count corrected by a random sample, with its 95% interval."""

    value: int
    low: int
    high: int


class CategoryCount(Shape):
    name: str = Field(description="In full, as `Parent > Child`. A parent counts each of its families once.")
    parent: str | None
    outside: bool = Field(description="Whether it stands for no category: the rest, off topic, or not classified.")
    families: int
    by_user: int
    estimate: CountEstimate | None


class Count(Shape):
    families: int
    categories: dict[str, int] = Field(description="Parents included. Those with none are left out.")


class YearCount(Count):
    year: int = Field(description="That of the family's earliest date.")
    incomplete: bool = Field(description="Whether applications of this year may still have been unpublished.")


class NamedCount(Count):
    """A family counts for each of its applicants, and in each country where it has a publication."""

    name: str


class ApplicantMerge(Shape):
    name: str
    spellings: dict[str, int] = Field(description="Each with its number of publications.")


class Example(Shape):
    id: str | None
    title: str
    link: str | None


class Point(Shape):
    """A family on the map, from 0 to 1 each way."""

    x: float
    y: float
    id: str | None
    title: str
    category: str
    theme: int | None


class Theme(Shape):
    """Similar families that fit no category."""

    name: str
    words: list[str]
    families: int
    typical: list[Example]


class Decided(Shape):
    user: int
    model: int
    nobody: int


class Landscape(Shape):
    title: str
    unit: Literal["families", "publications"] = Field(description="Publications where nothing shows any family.")
    families: int
    publications: int
    multi_label: bool
    decided: Decided
    sample: int = Field(description="The size of the random sample behind the estimates, or 0.")
    categories: list[CategoryCount] = Field(description="Each parent is followed by its children.")
    dates: dict[str, int] = Field(description="By kind of date: priority, filing, publication, unspecified or none.")
    years: list[YearCount]
    applicants: list[NamedCount] = Field(description="The leading ones, by their families within the categories.")
    applicants_in_all: int
    merges: list[ApplicantMerge] = Field(
        description="The applicants with several spellings or a corrected one, largest first."
    )
    countries: list[NamedCount]
    map: list[Point] = Field(description="A random sample, if there are many families.")
    themes: list[Theme]
    notes: list[str] = Field(description="What is missing from the export.")
