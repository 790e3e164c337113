"""What classifying a file came to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from patentcat.patent import Patent
from patentcat.tables.results import ResultColumns, categories

if TYPE_CHECKING:
    from patentcat.predictions import Predictions

EXAMPLES = 10


class Example(NamedTuple):
    patent: Patent
    category: str
    probability: float
    note: str
    reasons: str


@dataclass
class Summary:
    """A patent counts once, however many rows it has."""

    patents: int = 0
    unclassified: int = 0
    with_notes: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: "Predictions", new: Sequence[int]) -> "Summary":
        """The counts for the patents at the positions `new`."""
        found = list(map(categories(predictions).__getitem__, new))
        return cls(
            patents=len(new),
            unclassified=found.count([]),
            with_notes=sum(bool(predictions.patents[position].warnings) for position in new),
            counts=Counter(name for names in found for name in names),
        )

    def add(self, other: "Summary") -> None:
        self.patents += other.patents
        self.unclassified += other.unclassified
        self.with_notes += other.with_notes
        self.counts.update(other.counts)
        self.examples += other.examples[: EXAMPLES - len(self.examples)]
        self.notes += other.notes


def examples(predictions: "Predictions") -> list[Example]:
    columns = ResultColumns(predictions.model.classes, top_k=1, explain=True)
    category, probability, *_, note, reasons = columns.cells(predictions)
    return list(map(Example, predictions.patents, category, probability, note, reasons))
