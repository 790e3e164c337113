"""A project's patents and their labels."""

from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from patentcat.model.explain import Explanation
from patentcat.service.schemas import Shape
from patentcat_projects.schemas.projects import MOST_CATEGORIES, CategoryName, RequestBody

MOST_LABELS, LONGEST_PAGE = 200_000, 10_000
Text = Annotated[str, StringConstraints(max_length=1000)]
Labels = Annotated[list[CategoryName], Field(max_length=MOST_CATEGORIES)]
Picked = Literal["random", "model"]


class Filters(RequestBody):
    """All that are given must hold."""

    q: Text | None = Field(None, description='Words or "a phrase" in the whole text, a number, or a code.')
    category: Text | None = Field(None, description="A category, or the parent of some.")
    decided_by: Literal["user", "model"] | None = None
    only: Literal["doubtful", "skipped", "off_topic", "no_category", "random"] | None = None
    min_confidence: float | None = Field(None, ge=0, le=1, description="The lowest `probability` to list.")
    max_confidence: float | None = Field(None, ge=0, le=1, description="The highest `probability` to list.")
    export: int | None = Field(None, ge=0, lt=2**31, description="The patents that were new in this export.")
    year: int | None = Field(None, ge=0, le=9999)
    applicant: Text | None = None
    country: Text | None = None
    theme: int | None = Field(None, ge=0, lt=2**31, description="A theme's position in the landscape.")
    families: bool = Field(False, description="One patent a family, as the landscape counts them.")


class PatentQuery(Filters):
    """For `GET P/patents`."""

    order: Literal["file", "least_sure", "most_sure", "last_labelled", "number", "title", "category"] = "file"
    reverse: bool = Field(False, description="The last comes first.")
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(100, ge=0, le=LONGEST_PAGE)


class PatentRow(Shape):
    id: str = Field(description="The patent's own. One that has none, or shares it with another, is given one.")
    title: str
    abstract: str
    date: str | None
    applicants: list[str]
    labels: list[str] = Field(description="A person's if there are any, or else the model's.")
    decided_by: Literal["user", "model"] | None = Field(description="Null until it is sorted.")
    guess: list[str] | None = Field(description="The model's labels.")
    probability: float | None = Field(description="How sure the model is of its guess.")
    note: str = Field(description="What could not be read, and what the guess rests on.")
    off_topic: bool
    doubtful: bool = Field(description="Whether a person's label should be checked again. Saving it again clears this.")
    skipped: bool


class PatentList(Shape):
    total: int = Field(description="How many match the filters.")
    patents: list[PatentRow]


class Code(Shape):
    symbol: str
    title: str | None = Field(description="Null unless the CPC scheme is installed.")


class LabelEvent(Shape):
    labels: list[str] | None
    at: str
    by: str = Field(description="A person's name or a file's, if one was given.")
    undone: bool


class PatentDetails(PatentRow):
    """From `GET P/patents/{id}`."""

    claims: str
    cpc: list[Code]
    ipc: list[Code]
    country: str | None
    link: str | None
    family: list[str] = Field(description="The ids of the family's other members.")
    probabilities: dict[str, float] | None
    explanation: Explanation | None
    history: list[LabelEvent] = Field(description="The newest first.")


class Suggestion(PatentDetails):
    picked: Picked = Field(description="Send it back with the label. For `random`, the model's guess is left out.")


class NextPatents(Shape):
    """From `GET P/next?count=1`: a patent from each of the next families to label. Empty if none is left.

    With `by=NAME`, they are kept from others who give a name, for a few minutes.
    """

    patents: list[Suggestion]


class Label(Shape):
    id: Text
    labels: Labels | None = Field(description="Null takes a label off. An empty list is no category.")
    picked: Picked | None = None


_EXAMPLE: dict[str, Any] = {"labels": [{"id": "US10000000B2", "labels": ["solar"]}]}


class Signed(RequestBody):
    by: str = Field("", max_length=100, description="Who does this, for the history.")


class LabelList(Signed, json_schema_extra={"examples": [_EXAMPLE]}):
    """For `PUT P/labels`. Other patents keep theirs. All are saved, or none. A new name becomes a category."""

    labels: list[Label] = Field(max_length=MOST_LABELS)


class BulkLabels(Signed):
    """For `POST P/labels/bulk`: the same labels for every patent that matches."""

    filters: Filters
    labels: Labels | None


class Skip(Signed):
    """For `POST P/skips`: its family is not offered again."""

    id: Text


class Change(Shape):
    """What is now on disk. `DELETE P/changes/{change}` undoes it, except where a later change has replaced it."""

    change: int
    patents: int = Field(description="How many were changed.")
    labelled: int = Field(description="How many the project now has.")
    revision: int


class ApplicantMerges(RequestBody):
    """For `PUT P/applicants`. `GET P/landscape`, `P/landscape.html` and `P/landscape.xlsx` follow it."""

    names: dict[Text, Text | None] = Field(
        max_length=100_000, description="For a spelling, the name to count it under. Null takes a correction back."
    )


class ThemeCategory(RequestBody):
    """For `POST P/landscape/themes`: a theme's words become the keywords of a new category."""

    theme: int = Field(ge=0)
    name: CategoryName | None = None
