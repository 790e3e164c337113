"""A project as a whole: its state, its exports and its categories."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, Json, StringConstraints, model_validator
from pydantic_core import PydanticCustomError, from_json

from patentcat.service.schemas import ModelVersion, Shape

MOST_CATEGORIES = 1000


def _one_line(name: str) -> str:
    if not name or min(name) < " ":
        raise PydanticCustomError("name", "A name must be one line of text, and not empty")
    return name


CategoryName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), AfterValidator(_one_line)]
NewName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100), AfterValidator(_one_line)]
TrainingState = Literal["idle", "running", "waiting", "paused", "failed"]
Phrases = Annotated[list[Annotated[str, StringConstraints(max_length=500)]], Field(max_length=1000)]


class RequestBody(Shape, defer_build=False):
    """What FastAPI parses. If pydantic builds that only at its first use, it writes a warning into the log."""

    @model_validator(mode="before")
    @classmethod
    def _whatever_its_type(cls, body: Any) -> Any:
        """As `/classify` does, take JSON that is sent as something else, such as by `curl -d`."""
        return from_json(body) if isinstance(body, bytes) else body


class ProjectName(RequestBody, json_schema_extra={"examples": [{"name": "Solar cookers"}]}):
    """For `POST /projects`, and to rename: `PATCH P`."""

    name: NewName = Field(description="Any text without a slash. Names that differ only in letter case are the same.")


class ProjectSummary(Shape):
    name: str
    patents: int
    labelled: int
    changed: str = Field(description="When it was last changed, in ISO 8601.")
    bytes: int = Field(description="What it takes on disk.")
    problem: str | None = Field(None, description="Why it cannot be opened.")


class ProjectList(Shape):
    """From `GET /projects`. The last one changed comes first."""

    projects: list[ProjectSummary]


class Category(Shape):
    name: CategoryName
    description: str = Field("", max_length=5000)
    keywords: Phrases = Field([], description="Words or short phrases. A single word may end in `*`.")
    codes: Phrases = Field([], description="CPC or IPC codes, of any level.")
    parent: CategoryName | None = Field(None, description="In answers, a child's name is `Parent > Child`.")


class CategoryCounts(Shape):
    name: str
    description: str
    keywords: list[str]
    codes: list[str]
    parent: str | None
    labelled: int = Field(description="Patents that a person put here.")
    predicted: int = Field(description="Patents that the model put here.")


class CategoryList(
    RequestBody, json_schema_extra={"examples": [{"categories": [{"name": "solar"}, {"name": "wind"}]}]}
):
    """For `PUT P/categories`: the whole list. One that has labels cannot be left out: merge it, or take them off."""

    categories: list[Category] = Field(max_length=MOST_CATEGORIES)
    find: CategoryName | None = Field(
        None, description='"Find more like these": the category to find. "other" is added if it stands alone.'
    )
    multi_label: bool | None = Field(None, description="Whether a patent may have several. Null leaves it as it is.")
    revision: int | None = Field(
        None, description="The `categories_revision` that was edited. If they changed since, the answer is 409."
    )


class Merge(RequestBody):
    """For `POST P/categories/merge`. With one name and a new `into`, it renames. Labels follow."""

    names: list[CategoryName] = Field(min_length=1, max_length=MOST_CATEGORIES)
    into: CategoryName


class Split(RequestBody):
    """For `POST P/categories/split`. Each label goes to the likeliest part, and is marked to be checked again."""

    name: CategoryName
    into: list[Category] = Field(min_length=2, max_length=MOST_CATEGORIES)


class RestoreForm(Shape):
    name: NewName | None = Field(None, description="By default, the one that it had.")


class ExportForm(Shape):
    columns: Json[dict[str, str | list[str]]] = Field(
        "{}",
        validate_default=True,
        description='The columns of the fields that are not found by themselves, as in `{"abstract": "Inhalt"}`.'
        " An empty name leaves a field out.",
    )

    def choices(self) -> dict[str, list[str]]:
        return {field: [given] if isinstance(given, str) else given for field, given in self.columns.items()}


class TablePreview(Shape):
    name: str
    header: list[str]
    columns: dict[str, list[str]] = Field(description="For each field that was found, its columns.")
    rows: list[list[str]] = Field(description="The first few, cut short.")


class ExportPreview(Shape):
    """From `POST P/exports/preview`, which takes the same form as `POST P/exports` and keeps nothing."""

    tables: list[TablePreview]
    fields: list[str] = Field(description='What the form\'s `columns`, as in `{"abstract": "Inhalt"}`, can name.')
    problem: str | None = Field(description="Why it cannot be read with these columns.")


class Export(Shape):
    """From `POST P/exports`: a form with `file` and, if need be, `columns`. `DELETE P/exports/{number}` removes it.

    The project's workbook, edited and sent back, is read by the same route.
    """

    number: int | None = Field(description="Null if it brought only labels, and the file was not kept.")
    file: str
    added: str = Field(description="When, in ISO 8601.")
    patents: int
    new_patents: int = Field(description="Those that the project did not have. The filter `export` lists them.")
    new_families: int
    labels: int = Field(description="The labels that it added or changed.")
    notes: list[str] = Field(description="Which columns were read, and what was passed over.")


class News(Shape):
    """From `GET P/exports/{number}/news`: the families that came with an export."""

    families: int
    by_category: dict[str, int]
    off_topic: int = Field(description="Set aside, and not in `by_category`.")
    unsorted: int
    known_families: int = Field(description="Those that only gained a publication. They are not in `families`.")
    warning: str | None


class Training(Shape):
    """`DELETE P/training` cancels and pauses it, and `POST P/training` starts it again. Both give the project."""

    state: TrainingState = Field(description="`waiting` is for patents, categories or labels.")
    message: str | None = Field(description="What it waits for, or why it failed.")


class Estimate(Shape):
    value: float
    low: float
    high: float
    method: str = Field(description="In plain words.")


class Scores(Shape):
    accuracy: Estimate | None = None
    recall: Estimate | None = Field(None, description="With `find`: the share of the wanted patents found so far.")
    weakest: str | None = Field(None, description="The category that most needs labels.")
    stop: bool = Field(False, description="Whether more labels are unlikely to be worth their time.")
    advice: str = ""


class Project(Shape):
    """From `GET P`, and from every route that changes the project as a whole.

    `DELETE P` deletes it for good. `GET P/archive` gives it as one file, which `POST /projects/restore` takes as a
    form with `file` and, for another name, `name`. `GET P/workbook` gives the sorted workbook.
    """

    name: str
    revision: int = Field(description="Goes up with each change of patents, categories or labels.")
    categories_revision: int
    sorted_revision: int | None = Field(description="The revision that the sort reflects.")
    up_to_date: bool = Field(description="Whether the sort reflects every label and category.")
    patents: int
    families: int
    labelled: int
    skipped: int
    off_topic: int
    doubtful: int
    categories: list[CategoryCounts]
    find: str | None
    multi_label: bool
    exports: list[Export]
    training: Training
    scores: Scores
    published: ModelVersion | None


class Publish(RequestBody):
    """For `POST P/publish`, which trains on every label, and answers with the model's name and version."""

    model: str | None = Field(None, max_length=100, description="By default, a name made from the project's.")
