"""What a view is, and the batch of patents in which views share their work."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from operator import add, attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from patentcat.component import Component
from patentcat.kernels.arrays import Bools, Floats, Ints, Ragged
from patentcat.kernels.matrix import Matrix
from patentcat.model.views.sentence_encoder import SentenceEncoder
from patentcat.model.views.words import Words, normalise, scan
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.taxonomy.trees import CodeTrees

if TYPE_CHECKING:
    from patentcat.model.views.distances import Distances

T = TypeVar("T")
FieldName = Literal["title", "abstract", "claims", "description", "cpc", "ipc"]
FIELD_BITS = {name: 1 << bit for bit, name in enumerate(TEXT_FIELDS + CODE_FIELDS)}
"""A set of fields is a *pattern*: the sum of their bits."""
_READ = attrgetter(*FIELD_BITS)
_STAND_IN_CHARACTERS = 1500


def pattern_of(fields: Iterable[str]) -> int:
    return sum(FIELD_BITS[name] for name in set(fields))


def with_abstract(patent: Patent) -> Patent:
    """Where there is no abstract, the opening of the claims or of the description stands in for it."""
    if patent.abstract or not (text := patent.claims or patent.description):
        return patent
    return patent._replace(abstract=text[:_STAND_IN_CHARACTERS])


class Features(NamedTuple):
    matrix: Matrix
    known: Bools
    """False where the view recognised nothing in the patent. That row of the matrix is zero."""


class View(Component):
    key: str
    """Equal for views of one model that give equal features."""
    fields: tuple[FieldName, ...]
    slow: ClassVar[bool] = False
    """Too slow to run again for each word of a patent, as explanations do."""

    @cached_property
    def pattern(self) -> int:
        return pattern_of(self.fields)

    @abstractmethod
    def features(self, batch: "FeatureBatch") -> Features: ...

    def warm_up(self) -> None:
        """Compile what only rare patents need."""


class Backend:
    """Computes the two slow kinds of feature. Training has one that looks them up instead."""

    def distances(self, batch: "FeatureBatch", view: "Distances") -> Floats:
        return view.edit_distances(batch.paths(view.fields))

    def encode(self, encoder: SentenceEncoder, texts: Sequence[str], tokens: int) -> Floats:
        return encoder.encode(texts, tokens)


DIRECT = Backend()


class FeatureBatch:
    """Patents, with a cache of their tokens and features."""

    def __init__(self, patents: Sequence[Patent], trees: CodeTrees, backend: Backend = DIRECT) -> None:
        self.patents, self.trees, self.backend = patents, trees, backend
        self._source: Callable[[View], Features] | None = None
        self._cache: dict[Hashable, Any] = {}

    def derived(self, patents: Sequence[Patent], present: Ints, source: Callable[[View], Features]) -> "FeatureBatch":
        """Patents made from these, taken to have the fields `present`, whose features `source` gives."""
        batch = FeatureBatch(patents, self.trees, self.backend)
        batch.present, batch._source = present, source
        return batch

    def __len__(self) -> int:
        return len(self.patents)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value

    def features(self, view: View) -> Features:
        found: Features = self._cache.get(view.key) or self._cache.setdefault(
            view.key, self._source(view) if self._source else view.features(self)
        )
        return found

    @cached_property
    def present(self) -> Ints:
        """The pattern of the fields that each patent has."""
        filled = (
            (1 if title else 0)
            | (2 if abstract else 0)
            | (4 if claims else 0)
            | (8 if description else 0)
            | (16 if cpc else 0)
            | (32 if ipc else 0)
            for title, abstract, claims, description, cpc, ipc in map(_READ, self.patents)
        )
        return np.fromiter(filled, np.int64)

    def codes(self, fields: Sequence[str]) -> list[tuple[str, ...]]:
        columns = [map(attrgetter(name), self.patents) for name in CODE_FIELDS if name in fields]
        return list(map(add, *columns) if len(columns) == 2 else columns[0]) if columns else [()] * len(self)

    def paths(self, fields: tuple[str, ...]) -> Ragged:
        return self.cached(("paths", fields), lambda: self.trees.paths(self.codes(fields)))

    def texts(self, fields: Sequence[str]) -> list[str]:
        """The fields' text, a line each. The text of a field of codes is their titles in the scheme."""
        columns = [map(attrgetter(name), self.patents) for name in fields if name in TEXT_FIELDS]
        if "cpc" in fields or "ipc" in fields:
            columns.append(map(self.trees.titles, self.codes(fields)))
        return list(columns[0] if len(columns) == 1 else map("\n".join, zip(*columns, strict=True)))

    def words(self, fields: tuple[str, ...], limit: int) -> Words:
        def compute() -> Words:
            # No language's words average 20 characters, so the cut only spares reading what is past the limit.
            return scan([normalise(text[: 20 * limit]) for text in self.texts(fields)], limit)

        return self.cached(("words", fields, limit), compute)

    def distances(self, view: "Distances") -> Floats:
        return self.backend.distances(self, view)

    def encode(self, encoder: SentenceEncoder, fields: tuple[str, ...], tokens: int) -> Floats:
        return self.backend.encode(encoder, [text.strip() for text in self.texts(fields)], tokens)
