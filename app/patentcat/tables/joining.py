"""Gives patents the labels that a separate file lists by publication number."""

from collections.abc import Sequence

from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat.tables.audit import SEVERAL_ROWS, listed
from patentcat.tables.labels import with_labels
from patentcat.tables.numbers import Number, NumberIndex

Numbered = Sequence[tuple[Patent, Sequence[Number]]]


def join_labels(patents: Numbered, labelled: Numbered) -> tuple[list[Patent], list[str]]:
    """The patents with the labels (and any missing family) of their rows in `labelled`, and notes."""
    index = NumberIndex([numbers for _, numbers in labelled])
    joined, matched, differing = [], set(), []
    for patent, numbers in patents:
        rows = index.find(numbers)
        matched.update(rows)
        entries = [labelled[row][0] for row in rows]
        for entry in entries:
            patent = with_labels(patent, entry.labels)._replace(family=patent.family or entry.family)
        if len({entry.labels for entry in entries}) > 1:
            differing.append(str(patent.id))
        joined.append(patent)
    unmatched = [_shown(numbers) for row, (_, numbers) in enumerate(labelled) if row not in matched]
    if not matched:
        raise InputError(
            f"No label matched a patent. The labels are for {listed(unmatched, 3)}, and the patents are"
            f" {listed((_shown(numbers) for _, numbers in patents), 3)}."
            " Name the column of publication numbers with --column id=NAME."
        )
    notes = [f"Labels that matched no patent ({len(unmatched):,}): {listed(unmatched, 10)}."] if unmatched else []
    return joined, notes + ([SEVERAL_ROWS.format(listed(differing))] if differing else [])


def _shown(numbers: Sequence[Number]) -> str:
    return numbers[0].written if numbers else "(no id)"
