"""Reads a table of our results back. A row is a label only where a person changed its category or marked it."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from patentcat.files.columns.earlier_results import Run, is_json_results, runs
from patentcat.files.labels import ticks
from patentcat.files.labels.label_names import Labels, label_key, read_names
from patentcat.files.tables import cells
from patentcat.files.tables.table import Row

USER, MODEL = "user", "model"
FROM_TRAINING = "your label, from the model's training"
"""The note of a row that only repeats a label. It gives way to any other label for the patent."""
_ROUNDING = 0.00051
"""A workbook shows three decimals, and a CSV file saved from it has no more."""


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
        changed = [_folded(labels) != _folded(guess) for labels, guess in zip(shown, guesses, strict=True)]
    else:
        changed = _against_probabilities(run, rows, shown)
    decisions = []
    for row, labels, is_changed, note in zip(rows, shown, changed, run.column("note", rows), strict=True):
        marks = (label_key(cells.plain(row[position])) for position in run.marks)
        if labels is None or is_changed:
            decisions.append(Decision(labels))
        elif any(mark and not mark.startswith(MODEL) and ticks.tick(mark) is not False for mark in marks):
            decisions.append(Decision(labels, repeated=FROM_TRAINING in cells.shown(note)))
        else:
            decisions.append(Decision(guessed=True))
    return decisions


def _class_names(run: Run, rows: Sequence[Row]) -> set[str]:
    choices = [position for name, position in run.columns.items() if name.startswith("choice")]
    return {*run.classes, *(cells.plain(row[position]) for row in rows for position in choices)} - {""}


def _folded(labels: Labels) -> set[str] | None:
    return None if labels is None else {name.casefold() for name in labels}


def _against_probabilities(run: Run, rows: Sequence[Row], shown: Sequence[Labels]) -> list[bool]:
    """Without the column "guess": which rows' categories the model cannot have given, going by its probabilities."""
    tables = [_probabilities(run, row) for row in rows]
    if not any(tables):
        return [False] * len(rows)
    sums = [sum(table.values()) for table in tables if table]
    slack = 0.01 + _ROUNDING * len(run.classes)
    several = max(sums) > 1 + slack or (min(sums) < 1 - slack if run.classes else "choice 2" not in run.columns)
    changed = []
    for labels, table, value in zip(shown, tables, run.column("probability", rows), strict=True):
        names, first = [name.casefold() for name in labels or ()], _number(value)
        if "probability" not in run.columns:
            first = table.get(names[0], math.nan) if several and names else max(table.values(), default=math.nan)
        if several and table and _is_confidence(first, names, table, whole=bool(run.classes)):
            changed.append(False)
        elif not names:
            changed.append(not (several and table) or ("probability" in run.columns and not math.isnan(first)))
        elif several and not run.classes and names[0] not in table:
            changed.append(not first <= min(table.values(), default=0))
        else:
            unknown = bool(run.classes) and not table.keys() >= {*names}
            other = not abs(table.get(names[0], math.nan) - first) <= _ROUNDING
            changed.append(unknown or other or (len(names) > 1 and not several))
    for row in _against_thresholds(tables, shown, changed) if several else ():
        changed[row] = True
    return changed


def _is_confidence(value: float, names: Sequence[str], table: Mapping[str, float], *, whole: bool) -> bool:
    """Whether a multi-label model has this confidence in these labels. Classes not in `table` can only lower it."""
    right = [p if name in names else 1 - p for name, p in table.items()]
    low, high = (math.prod(max(p + error, 0) for p in right) + error for error in (-_ROUNDING, _ROUNDING))
    return table.keys() >= {*names} and low * whole <= value <= high


def _probabilities(run: Run, row: Row) -> dict[str, float]:
    pairs = [(name, row[position]) for name, position in run.classes.items()]
    pairs += [
        (cells.plain(row[position]), row[run.columns[f"p({name})"]])
        for name, position in run.columns.items()
        if f"p({name})" in run.columns
    ]
    return {name.casefold(): p for name, value in pairs if not math.isnan(p := _number(value))}


def _number(value: Any) -> float:
    text = cells.plain(value).replace(",", ".")
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def _against_thresholds(
    tables: Sequence[Mapping[str, float]], shown: Sequence[Labels], changed: Sequence[bool]
) -> list[int]:
    """A multi-label model gives a class from one probability up. These rows break that rule, wherever it is put."""
    by_class: dict[str, list[tuple[float, bool, int]]] = {}
    for row, (table, labels) in enumerate(zip(tables, map(_folded, shown), strict=True)):
        for name, p in table.items() if labels is not None and not changed[row] else ():
            by_class.setdefault(name, []).append((p, name in (labels or ()), row))
    breaking = []
    for entries in map(sorted, by_class.values()):
        errors = list(accumulate((1 if given else -1 for _, given, _ in entries), initial=0))
        fewest = min(errors)
        best = [cut for cut, count in enumerate(errors) if count == fewest]
        breaking += [row for _, given, row in entries[: best[0]] if given]
        breaking += [row for _, given, row in entries[best[-1] :] if not given]
    return breaking
