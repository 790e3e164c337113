"""A table's patents with their labels, from a person's columns and from corrections to our results."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from patentcat.files.columns.earlier_results import runs
from patentcat.files.columns.export import Export, RowBatch
from patentcat.files.columns.layout import Choices
from patentcat.files.columns.numbers import RowNumbers
from patentcat.files.labels.corrections import Decision, decisions_in
from patentcat.files.labels.label_cells import LabelCells, patents_rows
from patentcat.files.labels.label_names import Labels
from patentcat.files.tables import names
from patentcat.patent import Patent
from patentcat.picks import COLUMN, Pick
from patentcat.publications import Number


class Entry(NamedTuple):
    """A patent as one table has it."""

    patent: Patent
    numbers: list[Number]
    repeated: bool = False
    """Whether its labels only repeat what a model was trained on."""


class LabelledTable(NamedTuple):
    entries: list[Entry]
    columns: list[int]
    """The person's columns that were taken for labels."""
    guesses: int
    """The patents that only a model has classified."""
    overruled: list[tuple[Patent, Labels]]
    """The patents whose corrected results differ from the person's columns, each with what those hold."""


def read_labelled(export: Export, choices: Choices, *, only_labels: bool = False) -> LabelledTable:
    """Each of the table's patents, with its labels. `only_labels` is for a file that was given for its labels."""
    gathered, label_cells = _Gathered(export), LabelCells(export, choices, only_labels)
    decisions: list[Decision] = []
    for batch in export.batches():
        gathered.add(batch)
        rows = patents_rows(batch.rows, [batch.patents[owner] for owner in batch.owners])
        label_cells.add(rows)
        decisions += (
            decisions_in(export.table.header, rows) if choices.get("labels", True) else [Decision()] * len(rows)
        )
    columns, labels = label_cells.read()
    owners = gathered.owners
    given = _by_patent(owners, labels)
    corrected = _by_patent(owners, [None if decision.repeated else decision.labels for decision in decisions])
    repeated = _by_patent(owners, [decision.labels for decision in decisions])
    entries: list[Entry] = []
    overruled: list[tuple[Patent, Labels]] = []
    for at, (patent, numbers, _) in enumerate(gathered.entries):
        final = corrected.get(at, given.get(at, repeated.get(at)))
        related = gathered.related[at] - {Number.of(patent.id or "").key}
        patent = patent._replace(labels=final, related=tuple(sorted(related)), picked=gathered.picks.get(at))
        entries.append(Entry(patent, numbers, repeated=at in repeated and at not in corrected and at not in given))
        if at in given and {*given[at]} != {*(final or ())}:
            overruled.append((patent, given[at]))
    guessed = {owner for owner, decision in zip(owners, decisions, strict=True) if decision.guessed}
    return LabelledTable(entries, columns, sum(entries[at].patent.labels is None for at in guessed), overruled)


class _Gathered:
    """A table's patents, each with the numbers and the first pick that its rows give."""

    def __init__(self, export: Export) -> None:
        self.entries: list[Entry] = []
        self.owners: list[int] = []
        """For each row, the place of its patent."""
        self.related: dict[int, set[str]] = defaultdict(set)
        self.picks: dict[int, Pick] = {}
        self._numbers = RowNumbers(export)
        header = export.table.header
        self._pick_columns = [position for position, name in enumerate(header) if names.key(name[:100]) == COLUMN]
        self._pick_columns += [run.columns["note"] for run in runs(header) if "note" in run.columns]

    def add(self, batch: RowBatch) -> None:
        self.entries += [Entry(batch.patents[position], []) for position in batch.new]
        self.owners += batch.ordinals
        for row, owner in zip(batch.rows, batch.ordinals, strict=True):
            numbers = self._numbers.of(row)
            self.entries[owner].numbers.extend(numbers)
            self.related[owner].update(self._numbers.related(row, numbers))
            for position in self._pick_columns:
                if pick := Pick.read(row[position]):
                    self.picks.setdefault(owner, pick)


def _by_patent(owners: Sequence[int], labels: Sequence[Labels]) -> dict[int, tuple[str, ...]]:
    """A patent on several rows has the labels of them all."""
    found: dict[int, tuple[str, ...]] = {}
    for owner, given in zip(owners, labels, strict=True):
        if given is not None:
            found[owner] = tuple(dict.fromkeys(found[owner] + given)) if owner in found else given
    return found
