"""The base of all that a bundle stores. Its fields are its stored form: JSON values, arrays, other components.

Changing a field, or what a component computes from its fields, changes the bundle format: see docs/architecture.md.
"""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from patentcat.kernels.arrays import Array


def _load(value: str | Array, info: ValidationInfo) -> Array:
    array = np.ascontiguousarray(info.context[value] if isinstance(value, str) and info.context else value)
    if array.flags.writeable:  # Mapped files are not; so each kernel is compiled for one type of array.
        array = array.view()
        array.flags.writeable = False
    return array


def _save(array: Array, info: SerializationInfo[Any]) -> str:
    name: str = info.context(array)
    return name


Stored = Annotated[Array, PlainValidator(_load), PlainSerializer(_save)]
"""An array that the manifest names by its file. The context maps names to arrays, or is a function that saves."""


class Component(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled as its fields alone, without the tables that it has built from them."""
        return type(self).model_validate, ({name: getattr(self, name) for name in type(self).model_fields},)
