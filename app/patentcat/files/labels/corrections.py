"""Reads a table of our results back. A row is a label only where a person changed its category or marked it."""

from collections.abc import Sequence
from typing import NamedTuple

from patentcat.files.columns.earlier_results import Run, is_json_results, runs
from patentcat.files.labels import ticks
from patentcat.files.labels.contradictions import contradicted
from patentcat.files.labels.label_names import UNDECIDED, Labels, folded, label_key, read_names
from patentcat.files.tables import cells
from patentcat.files.tables.table import Row

USER, MODEL = "user", "model"
FROM_TRAINING = "your label, from the model's training"
"""The note of a row that only repeats a label. It gives way to any other label for the patent."""


class Decision(NamedTuple):
    """What a row of results says: a person's labels, a model's guess, or nothing."""

    labels: Labels = None
    repeated: bool = False
    guessed: bool = False


def decisions_in(header: Sequence[str], rows: Sequence[Row]) -> list[Decision]:
    """Where there are several runs, the last one counts. Results as JSON lines are guesses, since nobody edits them."""
    found = [Decision(guessed=is_json_results(header))] * len(rows)
    for run in runs(header):
        pairs = zip(found, _decisions(run, rows), strict=True)
        found = [old if new.labels is None and old.labels is not None else new for old, new in pairs]
    return found


def _decisions(run: Run, rows: Sequence[Row]) -> list[Decision]:
    both = read_names([run.column("category", rows) + run.column("guess", rows)], _class_names(run, rows))
    shown, guesses = both[: len(rows)], both[len(rows) :]
    if "guess" in run.columns:
        changed = [folded(labels) != folded(guess) for labels, guess in zip(shown, guesses, strict=True)]
    else:
        changed = contradicted(run, rows, shown)
    decisions = []
    for row, labels, is_changed, note in zip(rows, shown, changed, run.column("note", rows), strict=True):
        marks = (label_key(cells.plain(row[position])) for position in run.marks)
        if labels == (UNDECIDED,):
            decisions.append(Decision())
        elif labels is None or is_changed:
            decisions.append(Decision(labels))
        elif any(mark and not mark.startswith(MODEL) and ticks.tick(mark) is not False for mark in marks):
            decisions.append(Decision(labels, repeated=FROM_TRAINING in cells.shown(note)))
        else:
            decisions.append(Decision(guessed=True))
    return decisions


def _class_names(run: Run, rows: Sequence[Row]) -> set[str]:
    choices = [position for name, position in run.columns.items() if name.startswith("choice")]
    return {*run.classes, *(cells.plain(row[position]) for row in rows for position in choices)} - {""}
