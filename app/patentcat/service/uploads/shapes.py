"""What the page's routes take and give."""

from typing import Annotated, Any, TypeVar

from fastapi import Query
from pydantic import Field, Json, NonNegativeInt, StringConstraints, ValidationError

from patentcat.errors import InputError, did_you_mean
from patentcat.service.schemas import ModelVersion, Shape

S = TypeVar("S", bound=Shape)
ModelName = Annotated[str, Query(description="`NAME` or `NAME@VERSION`.", examples=["biomedical"])]
Category = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\n\r]*\S[^\n\r]*$")]


def checked(shape: type[S], given: bytes | dict[str, Any]) -> S:
    """From JSON, or from a form's fields."""
    try:
        return shape.model_validate_json(given) if isinstance(given, bytes) else shape.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise InputError(f"The body: {first['msg']}.") from None
        name = str(first["loc"][0])[:80]
        offer = did_you_mean(name, shape.model_fields) if name not in shape.model_fields else ""
        raise InputError(f"The field {name}: {first['msg']}.{offer}") from None


def _column(field: str) -> Any:
    return Field("", max_length=1000, description=f"The column of {field}, where it is not found by itself.")


class UploadForm(Shape):
    id_column: str = _column("publication numbers")
    title_column: str = _column("titles")
    abstract_column: str = _column("abstracts")
    claims_column: str = _column("claims")
    cpc_column: str = _column("CPC codes")
    ipc_column: str = _column("IPC codes")

    def columns(self) -> dict[str, str]:
        named = {name: getattr(self, name).strip() for name in UploadForm.model_fields}
        return {name.removesuffix("_column"): column for name, column in named.items() if column}


class WorkbookForm(UploadForm):
    corrections: Json[dict[NonNegativeInt, list[Category] | None]] = Field(
        "{}",
        validate_default=True,
        description="The user's labels, by position in the `patents` of `/upload`. An empty list is no category;"
        ' null drops a label that came with the file. For example: `{"0": ["imaging"]}`.',
    )
    only_checked: bool = Field(False, description="Leave out the patents that only the model has labelled.")


class UploadedPatent(Shape):
    id: str | None
    serial: str = Field(description="As `/publication-number` reads the id.")
    title: str
    abstract: str
    claims: str
    description: str
    cpc: list[str]
    ipc: list[str]
    labels: list[str] | None = Field(description="The model's. Null where it gives none.")
    probability: float | None = Field(description="That of the least sure label.")
    off_topic: bool = Field(description="Whether it is unlike the patents that the model was trained on.")
    checked: list[str] | None = Field(description="The user's own labels, where the file has them.")
    note: str


class Uploaded(Shape):
    model: ModelVersion
    classes: list[str]
    multi_label: bool
    notes: list[str] = Field(description="Which columns were read, and what was passed over.")
    patents: list[UploadedPatent] = Field(description="In the order of the file, each once.")
