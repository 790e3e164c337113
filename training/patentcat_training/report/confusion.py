"""The tables of which classes are taken for which."""

import numpy as np

from patentcat.kernels.arrays import Ints
from patentcat_training.report.layout.page import Cell, Heat, ReportTable
from patentcat_training.report.outcomes import Outcomes

_MOST_IN_MATRIX, _MOST_PAIRS = 20, 15
_MOST_LETTERS = 80
"""Names that take more room than this across the matrix give way to numbers."""


def confusion(found: Outcomes) -> list[ReportTable]:
    """With several labels a patent, most mistakes are a label too many or too few, and no matrix holds those."""
    counts = found.confusion()
    if found.multi_label:
        return [_mistakes(found), _mix_ups(found, counts)]
    return [_matrix(found, counts), *([_mix_ups(found, counts)] if len(found.classes) > _MOST_IN_MATRIX else [])]


def _matrix(found: Outcomes, counts: Ints) -> ReportTable:
    """Each row adds up to its class's patents. Past the largest classes, the others share a row and a column."""
    by_size = np.argsort(-found.truth.sum(axis=0), kind="stable").tolist()
    shown, others = by_size[:_MOST_IN_MATRIX], by_size[_MOST_IN_MATRIX:]
    groups = [[at] for at in shown] + ([others] if others else [])
    names = [found.classes[at] for at in shown] + ([f"({len(others):,} more)"] if others else [])
    header = list(names)
    if len(shown) * max(len(word) for name in names for word in [*name.split(), ""]) > _MOST_LETTERS:
        header = [*map(str, range(1, len(shown) + 1)), *(["…"] if others else [])]
        names[: len(shown)] = [f"{place}. {name}" for place, name in enumerate(names[: len(shown)], 1)]
    unanswered = bool(counts[:, -1].any())
    rows: list[list[Cell]] = []
    for name, group in zip(names, groups, strict=True):
        total = counts[group].sum()
        cells = [(counts[group][:, columns].sum(), columns != group) for columns in groups + [[-1]] * unanswered]
        shaded = (Heat(f"{count or ''}", np.sqrt(count / max(total, 1)), wrong) for count, wrong in cells)
        if total:
            rows.append([name, *shaded, f"{total:,}"])
    note = "A row holds the patents with one label, and the columns show where the model put them."
    if others:
        note += " The other classes share the column “…”; its last cell holds right and wrong answers."
    return ReportTable("Confusion matrix", ["Label", *header, *["no answer"] * unanswered, "All"], rows, note)


def _mix_ups(found: Outcomes, counts: Ints) -> ReportTable:
    pairs = counts[:-1, :-1].copy()
    np.fill_diagonal(pairs, 0)
    worst = zip(*np.unravel_index(np.argsort(-pairs.ravel(), kind="stable")[:_MOST_PAIRS], pairs.shape), strict=True)
    rows = [[found.classes[row], found.classes[at], f"{pairs[row, at]:,}"] for row, at in worst if pairs[row, at]]
    note = (
        "Patents on which the model gave one label in place of another." if rows else "No label is taken for another."
    )
    return ReportTable("Commonest mix-ups", ["Label", "The model said", "Patents"], rows, note, not found.multi_label)


def _mistakes(found: Outcomes) -> ReportTable:
    missed, extra = (found.truth & ~found.chosen).sum(axis=0), (found.chosen & ~found.truth).sum(axis=0)
    worst = [at for at in np.argsort(-(missed + extra), kind="stable")[:_MOST_PAIRS] if missed[at] + extra[at]]
    rows = [[found.classes[at], f"{missed[at]:,}", f"{extra[at]:,}"] for at in worst]
    note = f"In all, {missed.sum():,} of {found.truth.sum():,} labels were missed and {extra.sum():,} wrongly given."
    return ReportTable("Commonest mistakes", ["Label", "Missed", "Wrongly given"], rows, note, wide=False)
