"""What classifying a file came to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.model.result_columns import ResultColumns, categories
from patentcat.patent import Patent

if TYPE_CHECKING:
    from patentcat.model.predictions import Predictions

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
    off_topic: int = 0
    remarks: Counter[str] = field(default_factory=Counter)
    """How many patents have each remark on a field that was missing or not read."""
    with_notes: int = 0
    by_user: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: "Predictions", new: Sequence[int], labelled: Mapping[int, Sequence[str]]) -> "Summary":
        """The counts for the patents at the positions `new`. A person has decided those in `labelled`."""
        predicted = categories(predictions)
        found = [labelled[at] or [NO_CATEGORY] if at in labelled else predicted[at] for at in new]
        return cls(
            patents=len(new),
            unclassified=found.count([]),
            off_topic=sum(bool(predictions.off_topic[at]) for at in new if at not in labelled),
            remarks=Counter(remark.partition(":")[0] for at in new for remark in predictions.remarks[at]),
            with_notes=sum(bool(predictions.patents[position].warnings) for position in new),
            by_user=len(labelled.keys() & new) if labelled else 0,
            counts=Counter(name for names in found for name in names),
        )

    def add(self, other: "Summary") -> None:
        self.patents += other.patents
        self.unclassified += other.unclassified
        self.off_topic += other.off_topic
        self.remarks.update(other.remarks)
        self.with_notes += other.with_notes
        self.by_user += other.by_user
        self.counts.update(other.counts)
        self.examples += other.examples[: EXAMPLES - len(self.examples)]
        self.notes += other.notes


def examples(predictions: "Predictions") -> list[Example]:
    columns = ResultColumns(predictions.model, top_k=1, explain=True)
    category, _, probability, *_, note, reasons = columns.cells(predictions, range(len(predictions.patents)), ())
    return list(map(Example, predictions.patents, category, probability, note, reasons))
