"""What a model sorts patents into."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from patentcat.component import Component
from patentcat.errors import InputError
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Bools, Floats

_REST_NAMES = (
    r"(not|non|ir|un) ?(relevant|related|pertinent)|off ?topic|out of scope|not in scope|noise|excluded?"
    r"|nicht relevant|hors sujet|no relevante",
    r"(all )?others?|other (patents|fields|topics)|(the )?rest|everything else|none( of the above)?|misc(ellaneous)?"
    r"|sonstiges?|andere|autres?|otr[oa]s?|outros?|altro|其他|その他|기타",
)
"""The surest first: beside "not relevant", "other" is for relevant patents."""
_DENIALS = re.compile(r"no?|neg(ative)?|false|0|out|reject(ed)?|nein|non")
"""These mean the rest only beside a single class: among many, "0" is a number and "negative" an electrode."""
_GAPS = re.compile(r"[\W_]+")


class Categories(Component):
    names: tuple[str, ...]
    """In the order of the columns of every table of scores."""
    multi_label: bool = False
    """Whether a patent can be in several classes, or in none. Otherwise its first label is the one to predict."""

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    @cached_property
    def rest(self) -> str | None:
        """The class for patents that belong in no other, such as `other` or `not_relevant`, if there is one."""
        plain = {_GAPS.sub(" ", name.casefold()).strip(): name for name in self.names if ">" not in name}
        for pattern in _REST_NAMES:
            for words, name in plain.items():
                if re.fullmatch(rf"(\d+ )?({pattern})", words):
                    return name
        if len(self.names) == len(plain) == 2:
            for words, opposite in zip(plain, reversed(plain), strict=True):
                if _DENIALS.fullmatch(words) or re.fullmatch(rf"(no|not|non) ?{re.escape(opposite)}", words):
                    return plain[words]
        return None

    @cached_property
    def parents(self) -> dict[str, tuple[int, ...]]:
        """Each category that has sub-categories, with the columns of the classes in it."""
        found: dict[str, list[int]] = {}
        for column, name in enumerate(self.names):
            for parent in ancestors(name):
                found.setdefault(parent, [self.columns[parent]] if parent in self.columns else []).append(column)
        return {parent: tuple(columns) for parent, columns in found.items()}

    def columns_of(self, label: str) -> tuple[int, ...]:
        """The classes that a label may mean: itself, or for a parent any class in it."""
        return (self.columns[label],) if label in self.columns else self.parents.get(label, ())

    def of_parents(self, probabilities: Floats) -> Floats:
        """[patent, parent], from [patent, class]. With several labels a patent, siblings are taken as independent."""
        table = np.empty((len(probabilities), len(self.parents)))
        for at, columns in enumerate(self.parents.values()):
            shares = probabilities[:, columns]
            table[:, at] = 1 - (1 - shares).prod(axis=1) if self.multi_label else shares.sum(axis=1).clip(max=1)
        return table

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
