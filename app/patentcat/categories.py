"""What a model sorts patents into."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from patentcat.component import Component
from patentcat.errors import InputError
from patentcat.kernels.arrays import Bools


class Categories(Component):
    names: tuple[str, ...]
    """In the order of the columns of every table of scores."""
    multi_label: bool = False
    """Whether a patent can be in several classes, or in none. Otherwise its first label is the one to predict."""

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def to_predict(self, labels: Sequence[str] | None) -> Sequence[str]:
        """Those of a patent's labels that a model should give it."""
        return (labels or ())[: None if self.multi_label else 1]

    def indicators(self, labels: Sequence[Sequence[str]]) -> Bools:
        """[patent, class]. Labels that are not among the classes are passed over."""
        columns, table = self.columns, np.zeros((len(labels), len(self.names)), np.bool_)
        for row, names in enumerate(labels):
            table[row, [columns[name] for name in names if name in columns]] = True
        return table

    def read_thresholds(self, entries: Sequence[str]) -> dict[str, float]:
        """From `CLASS=P` or `CLASS:P`. A bare `P` is for all the classes that no entry names."""
        given = {}
        for entry in entries:
            cut = max(entry.rfind("="), entry.rfind(":"))
            try:
                value = float(entry[cut + 1 :].replace(",", "."))
            except ValueError:
                value = np.nan
            if not 0 <= value <= 1:
                raise InputError(
                    f"Write a threshold as CLASS=0.3, CLASS:0.3 or 0.3, with a number from 0 to 1, not {entry[:80]!r}."
                )
            given[entry[: max(cut, 0)].strip()] = value
        return dict.fromkeys(self.names, given.pop("")) | given if "" in given else given
