"""The shapes of requests and answers, for the OpenAPI file.

`Patent.from_fields` checks patents and `Predictions.results` writes results; contract tests hold both to these.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from patentcat.model.explain import Explanation
from patentcat.patent import CODE_FIELDS, INPUT_TYPES

PATENT_EXAMPLE: dict[str, Any] = {
    "id": "example-1",
    "title": "Receive coil array for magnetic resonance imaging",
    "abstract": "A flexible coil array acquires magnetic resonance signals from which an image is reconstructed.",
    "cpc": ["A61B 5/055", "G01R 33/3415"],
}
_RESULT_EXAMPLE: dict[str, Any] = {
    "id": "example-1",
    "model": {"name": "biomedical", "version": 1},
    "label": "imaging",
    "labels": ["imaging"],
    "off_topic": False,
    "probabilities": {"imaging": 0.93, "other": 0.05},
    "learners": {"words": {"probabilities": {"imaging": 0.88, "other": 0.09}}, "ipc-tree": {"probabilities": None}},
    "warnings": ["no IPC codes: ipc-tree abstained"],
}
_FAILURE_EXAMPLE: dict[str, Any] = {"id": "example-2", "error": "A patent has no field 'titel'. Did you mean 'title'?"}
_FIELD_NOTES = {
    "id": "Given back in the result, as text.",
    **dict.fromkeys(CODE_FIELDS, "A list, or one delimited string, in any common spelling."),
    "date": "In any usual spelling, best as ISO: 2019-03-05, 2019-03 or 2019. It does not affect the result.",
    "applicants": "A list, or one string with semicolons. They do not affect the result.",
    "country": "The office that published it, such as US or EP. It does not affect the result.",
    "link": "The address of its page. It does not affect the result.",
    **dict.fromkeys(("labels", "label", "family"), "Allowed, so that training records can be sent as they are."),
}


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


_FIELDS: dict[str, Any] = {n: (kind, Field(None, description=_FIELD_NOTES.get(n))) for n, kind in INPUT_TYPES.items()}
Patent = create_model(
    "Patent",
    __base__=Shape,
    __doc__="Each field is optional, but there must be some text or a code.",
    __cls_kwargs__={"json_schema_extra": {"examples": [PATENT_EXAMPLE]}},
    **_FIELDS,
)


class Batch(Shape, json_schema_extra={"examples": [{"patents": [PATENT_EXAMPLE, {"ipc": "A61F 2/30; A61L 27/06"}]}]}):
    patents: list[Patent]


class ModelVersion(Shape):
    name: str
    version: int


class Opinion(Shape):
    probabilities: dict[str, float] | None = Field(description="Null where the learner abstained.")


class Result(Shape, json_schema_extra={"examples": [_RESULT_EXAMPLE]}):
    id: str | None
    model: ModelVersion
    label: str | None = Field(
        description="The likeliest class. Null without evidence, or off topic with no rest class."
    )
    labels: list[str] = Field(description="The classes that reach their thresholds, likeliest first.")
    off_topic: bool = Field(description="Whether it is unlike the training patents. Then `label` is the rest, or null.")
    probabilities: dict[str, float] | None
    parents: dict[str, float] = Field(
        default_factory=dict, description="Only with sub-categories: the probability of `Tools`, for `Tools > Vectors`."
    )
    sure_of: str | None = Field(None, description="Only where the patent is surely in this parent, in an unsure child.")
    learners: dict[str, Opinion] = Field(default_factory=dict, description="Only with `breakdown`.")
    explanation: Explanation | None = Field(None, description="Only with `explain`.")
    warnings: list[str] = Field(description="What was not read or is missing, and learners that abstained.")


class Failure(Shape, json_schema_extra={"examples": [_FAILURE_EXAMPLE]}):
    """Stands in a batch's results for a patent that could not be classified."""

    id: str | None
    error: str


class Results(Shape, json_schema_extra={"examples": [{"results": [_RESULT_EXAMPLE, _FAILURE_EXAMPLE]}]}):
    results: list[Result | Failure] = Field(description="In the order of the patents.")


class ModelSummary(Shape):
    name: str
    version: int | None = Field(description="The version that answers. Null if none can be loaded.")
    classes: list[str]
    multi_label: bool
    scored: bool = Field(description="False for a first sort from descriptions, which has no scores yet.")
    default: bool = Field(description="Whether it answers requests that name no model.")
    versions: list[int]
    pinned: int | None
    problems: list[str] = Field(description="Why a version is refused.")


class Models(Shape):
    models: list[ModelSummary]


class ModelDetails(ModelSummary):
    target: str
    thresholds: dict[str, float]
    learners: list[str]
    recipe: dict[str, Any]
    data: dict[str, Any] = Field(description="Counts and a fingerprint of what it was trained on.")
    scores: dict[str, Any] = Field(
        description="From cross-validation. Empty for a first sort, which has no scores yet."
    )


class Status(Shape, json_schema_extra={"examples": [{"status": "ok"}]}):
    status: str


class ErrorOption(Shape):
    name: str
    key: str = Field(description="The entry, where the option is a mapping: for `columns`, the patent's field.")


class Error(Shape):
    """Beside the message are its facts, for a client that words the remedy itself."""

    error: str = Field(description="The cause, and what to do.")
    cause: str | None = Field(None, description="The message without its remedy, where the two are apart.")
    options: list[ErrorOption] = Field(default_factory=list, description="What the remedy asks to be set.")
    damaged: bool = Field(False, description="Whether a file was cut off or garbled.")
    too_large: bool = Field(False, description="Whether a file is past the limits on uploads.")
