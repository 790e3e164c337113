"""Finds corrections in results that have lost the column "guess": categories that the probabilities rule out."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from patentcat.files.columns.earlier_results import Run
from patentcat.files.labels.label_names import Labels, folded
from patentcat.files.tables import cells
from patentcat.files.tables.table import Row

_ROUNDING = 0.00051
"""A workbook shows three decimals, and a CSV file saved from it has no more."""
_ByClass = Mapping[str, float]
"""A row's probabilities: of every class if the run has a column for each, or else of the likeliest few."""


def contradicted(run: Run, rows: Sequence[Row], shown: Sequence[Labels]) -> list[bool]:
    """For each row, whether the model cannot have given the labels that it shows."""
    tables = [_probabilities(run, row) for row in rows]
    if not any(tables):
        return [False] * len(rows)
    multi_label = _is_multi_label(run, tables)
    contradicts = _contradicts_multi_label if multi_label else _contradicts_single_label
    changed = []
    for labels, table, value in zip(shown, tables, run.column("probability", rows), strict=True):
        names = [name.casefold() for name in labels or ()]
        if "probability" in run.columns:
            stated = _number(value)
        elif multi_label and names:
            stated = table.get(names[0], math.nan)
        else:
            stated = max(table.values(), default=math.nan)
        changed.append(contradicts(run, names, table, stated))
    if multi_label:
        for row in _against_thresholds(tables, shown, changed):
            changed[row] = True
    return changed


def _is_multi_label(run: Run, tables: Sequence[_ByClass]) -> bool:
    """A single-label model's probabilities sum to one, and its results always have a second choice."""
    sums = [sum(table.values()) for table in tables if table]
    slack = 0.01 + _ROUNDING * len(run.classes)
    if max(sums) > 1 + slack:
        return True
    return min(sums) < 1 - slack if run.classes else "choice 2" not in run.columns


def _contradicts_single_label(run: Run, names: Sequence[str], table: _ByClass, stated: float) -> bool:
    return len(names) != 1 or not _is_probability(stated, names[0], table)


def _contradicts_multi_label(run: Run, names: Sequence[str], table: _ByClass, stated: float) -> bool:
    """The row may state the confidence in all its labels, or the probability of the first."""
    if table and _is_confidence(stated, names, table, whole=bool(run.classes)):
        return False
    if not names:
        return not table or ("probability" in run.columns and not math.isnan(stated))
    if run.classes and not table.keys() >= {*names}:
        return True
    if names[0] not in table:  # A class that is not shown is no likelier than those that are.
        return not stated <= min(table.values(), default=0)
    return not _is_probability(stated, names[0], table)


def _is_probability(value: float, name: str, table: _ByClass) -> bool:
    return name in table and abs(table[name] - value) <= _ROUNDING


def _is_confidence(value: float, names: Sequence[str], table: _ByClass, *, whole: bool) -> bool:
    """Whether a multi-label model has this confidence in these labels. Classes not in `table` can only lower it."""
    right = [p if name in names else 1 - p for name, p in table.items()]
    low, high = (math.prod(max(p + error, 0) for p in right) + error for error in (-_ROUNDING, _ROUNDING))
    return table.keys() >= {*names} and (low if whole else 0) <= value <= high


def _against_thresholds(tables: Sequence[_ByClass], shown: Sequence[Labels], changed: Sequence[bool]) -> list[int]:
    """A multi-label model gives a class from one probability up. These rows break that rule, wherever it is put."""
    by_class: dict[str, list[tuple[float, bool, int]]] = defaultdict(list)
    for row, (table, labels) in enumerate(zip(tables, map(folded, shown), strict=True)):
        if labels is not None and not changed[row]:
            for name, p in table.items():
                by_class[name].append((p, name in labels, row))
    breaking = []
    for entries in map(sorted, by_class.values()):
        errors = list(accumulate((1 if given else -1 for _, given, _ in entries), initial=0))
        fewest = min(errors)
        best = [cut for cut, count in enumerate(errors) if count == fewest]
        breaking += [row for _, given, row in entries[: best[0]] if given]
        breaking += [row for _, given, row in entries[best[-1] :] if not given]
    return breaking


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
