"""The settings that a search may try, and which of them it does try."""

import math
import random
from collections.abc import Callable, Mapping
from itertools import product
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, PositiveInt, ValidationError

from patentcat.errors import InputError, did_you_mean
from patentcat_training.fitting.spec import Spec

S = TypeVar("S", bound=Spec)
Ranges = dict[str, Annotated[list[Any], Field(min_length=1)]]
MOST_SETTINGS = 10_000

USUAL_RANGES: dict[str, Ranges] = {
    "svm": {"nu": [tenths / 10 for tenths in range(1, 10)]},
    "neighbours": {"k": [1, *range(5, 51, 5)]},
    "logistic": {"c": [10.0**power for power in range(-6, 6)]},
    "network": {
        "alpha": [10.0**power for power in range(-4, 3)],
        "hidden": [[50], [100], [200], [50, 12], [100, 12], [200, 12]],
    },
    "ridge": {"alpha": [0.03, 0.1, 0.3, 1, 3, 10]},
    "text": {
        "words": [[1, 1], [1, 2], [1, 3], [2, 2], [2, 3], [3, 3]],
        "norm": ["l2", "l1", "none"],
        "smooth_idf": [True, False],
        "sublinear": [True, False],
        "idf": [1, 0],
    },
    "trees": {"per_class": [10, 20, 50, 100, 200], "selection": ["random", "spanning"]},
}
"""By kind of head or view. All but ridge's are Table 3 of the paper on taxonomic graphs."""


class Search(Spec):
    budget: PositiveInt | Literal["grid"] = 20
    """How many settings to try. They are drawn at random from the grid, unless it has no more than that."""
    folds: int = Field(10, ge=2, le=20)
    head: Ranges | None = None
    view: Ranges | None = None
    """With neither this nor `head`, the usual ranges are searched."""

    def ranges(self, head: Any, views: Mapping[str, Any]) -> tuple[Ranges, Ranges]:
        """For the head and for the views. Raises an InputError unless each value can be used."""
        of_head, of_view = self.head or {}, self.view or {}
        if self.head is None and self.view is None:
            of_head = USUAL_RANGES.get(head.kind, {})
            of_view = {
                key: choices for view in views.values() for key, choices in USUAL_RANGES.get(view.kind, {}).items()
            }
        if not (of_head or of_view):
            raise InputError(f"the search has no ranges for a head of the kind {head.kind!r}. Give some in search.head")
        for part, ranges, specs in ("head", of_head, [head]), ("view", of_view, list(views.values())):
            known = {key for spec in specs for key in type(spec).model_fields} - {"kind"}
            for key, values in ranges.items():
                if key not in known:
                    raise InputError(f"search.{part} names {key!r}, which is no setting.{did_you_mean(key, known)}")
                for spec, value in product(specs, values):
                    changed(spec, {key: value})
        size = math.prod(len(values) for ranges in (of_head, of_view) for values in ranges.values())
        tried = size if self.budget == "grid" else min(size, self.budget)
        if max(tried, math.prod(map(len, of_head.values()))) > MOST_SETTINGS:
            raise InputError(f"the search has over {MOST_SETTINGS:,} settings. Give a budget, or fewer values")
        return of_head, of_view

    def settings(
        self, head: Any, views: Mapping[str, Any], suits: Callable[[Any], bool], seed: int
    ) -> list[tuple[Any, dict[str, Any]]]:
        """Heads and views to try. The settings as written come first, so they win a tie."""
        of_head, of_view = self.ranges(head, views)
        heads = [changed(head, dict(zip(of_head, point, strict=True))) for point in product(*of_head.values())]
        heads = list(filter(suits, heads)) or [head]
        size = len(heads) * math.prod(map(len, of_view.values()))
        count = size if self.budget == "grid" or self.budget >= size else self.budget
        found = [(head if suits(head) else heads[-1], dict(views))]
        for number in random.Random(seed).sample(range(size), count):
            number, at = divmod(number, len(heads))
            changes = {}
            for key, values in of_view.items():
                number, place = divmod(number, len(values))
                changes[key] = values[place]
            setting = heads[at], {name: changed(view, changes) for name, view in views.items()}
            if setting != found[0]:
                found.append(setting)
        return found if count == size else found[:count]


def changed(spec: S, changes: Mapping[str, Any]) -> S:
    """With those of the changes that are settings of its kind."""
    applicable = {key: value for key, value in changes.items() if key in type(spec).model_fields}
    try:
        return type(spec).model_validate(dict(spec) | applicable)
    except ValidationError as error:
        raise InputError(f"the search cannot use {applicable}: {error.errors()[0]['msg']}") from None
