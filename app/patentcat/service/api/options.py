"""The query options of `/classify` and `/batch`."""

from functools import lru_cache
from typing import Annotated
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, PositiveInt, ValidationError
from pydantic.json_schema import SkipJsonSchema

from patentcat.errors import InputError, did_you_mean


class Options(BaseModel, frozen=True):
    model: str = Field("", description="`NAME` or `NAME@VERSION`. Without it, the default model.")
    top_k: PositiveInt | SkipJsonSchema[None] = Field(None, description="List only this many classes, likeliest first.")
    breakdown: bool = Field(True, description="Give each base learner's probabilities.")
    explain: bool = Field(False, description="Give the words, codes and training patents that led to the label.")
    threshold: tuple[Annotated[str, Field(examples=["imaging:0.3"])], ...] = Field(
        (),
        description="The least probability for a class to be among `labels`, in place of the model's own:"
        " `CLASS:0.3` for one class, or `0.3` for all. May be repeated.",
    )


@lru_cache(maxsize=256)
def parse_options(query: bytes) -> Options:
    """Remembered, since a client sends the same options each time."""
    pairs = parse_qsl(query.decode(errors="replace"), keep_blank_values=True)
    given: dict[str, object] = {}
    for name, value in pairs:
        if name not in Options.model_fields:
            known = list(Options.model_fields)
            raise InputError(
                f"There is no option {name[:80]!r}.{did_you_mean(name[:80], known)} The options are {', '.join(known)}."
            )
        if name != "threshold" and given.setdefault(name, value) != value:
            raise InputError(f"The option {name} is given twice.")
    try:
        return Options.model_validate({**given, "threshold": [value for name, value in pairs if name == "threshold"]})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The option {first['loc'][0]}: {first['msg']}.") from None
