"""From which confidence up the model's word can be taken unread, and what that would miss."""

import math
from typing import NamedTuple

import numpy as np

from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.kernels.arrays import Ints
from patentcat_training.evaluation.intervals import bounds
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.page import ReportTable

MARKS = (0.9, 0.95)
_MOST_NAMED, _MOST_MISSED, _MOST_ROWS = 8, 3, 25
_LEAST_TO_GUARD = 10


class Acceptance(NamedTuple):
    threshold: float
    accepted: int
    right: int
    missed: Ints
    """[class]: the accepted patents that belong to it and were not put in it."""


def least_patents(mark: float) -> int:
    """The fewest patents that, all right, show that share to be right."""
    return math.ceil(math.log(0.025) / math.log(mark))


def acceptance(found: Outcomes, rows: Ints, mark: float) -> Acceptance | None:
    """The lowest threshold for these rows at which the whole interval of the share right clears the mark.

    It must also leave each class that share of its patents, for a rare class can vanish within a high accuracy.
    """
    rows = rows[~np.isnan(found.confidence[rows])]
    rows = rows[np.argsort(-found.confidence[rows], kind="stable")]
    # Rounded down as the report prints them, so that a printed threshold gives the printed count.
    levels = np.floor(found.confidence[rows] * 1000 + 1e-6) / 1000
    ends = np.flatnonzero(np.diff(levels, append=-1))
    right, missed = found.right[rows].cumsum()[ends], found.truth[rows] & ~found.chosen[rows]
    sizes = found.truth.sum(axis=0)
    allowed = np.where(sizes < _LEAST_TO_GUARD, np.inf, (1 - mark) * sizes + 1e-6)
    harmless = (missed.cumsum(axis=0, dtype=np.int32)[ends] <= allowed).all(axis=1)
    safe = np.flatnonzero(harmless & (bounds(right, ends + 1)[0] >= mark))
    if not len(safe):
        return None
    accepted = int(ends[safe[-1]]) + 1
    return Acceptance(float(levels[accepted - 1]), accepted, int(right[safe[-1]]), missed[:accepted].sum(axis=0))


def overall(found: Outcomes, mark: float) -> Acceptance | None:
    return acceptance(found, np.arange(len(found.patents)), mark)


def accept_unread(found: Outcomes, mark: float) -> ReportTable:
    """A row for all the patents, and one for those of each category. With several, a patent goes by its first."""
    first = np.where(found.chosen.any(axis=1), np.where(found.chosen, found.probabilities, -1).argmax(axis=1), -1)
    names = [*found.folds[0].model.classes, *[NO_CATEGORY] * found.multi_label]
    first[(first < 0) & found.multi_label] = len(names) - 1
    groups = {name: np.flatnonzero((first == at) & found.answered) for at, name in enumerate(names)}
    by_size = sorted(groups.items(), key=lambda group: -len(group[1]))
    too_few = [name for name, rows in by_size if len(rows) < least_patents(mark)]
    table, unsafe = [], []
    for name, rows in [("(any)", np.arange(len(first))), *by_size[: len(by_size) - len(too_few)]]:
        if safe := acceptance(found, rows, mark):
            counts = f"{safe.accepted:,} of {len(rows):,}", f"{safe.right / safe.accepted:.1%}"
            table.append([name, f"{safe.threshold:.3f}", *counts, _missed(found, safe.missed)])
        elif rows is groups.get(name):
            unsafe.append(name)
    note = "Read them all: no probability is shown to be safe."
    if table:
        note = (
            "Take the model's word where the column “probability” is this or more, and read the rest."
            + " A patent counts as right only if all its labels are, and stands under its first." * found.multi_label
            + " Within “(any)”, a single category may fall short." * (table[0][0] == "(any)")
        )
    note += f" Not shown to reach {mark:.0%}: {_some(unsafe)}." * bool(unsafe)
    note += f" Too few to tell, with under {least_patents(mark)} patents: {_some(too_few)}." * bool(too_few)
    header = ["The model says", "From probability", "Accepted", "Right", "What that misses"]
    return ReportTable(f"Accept unread, at {mark:.0%} right", header, table, note, folded=len(table) > _MOST_ROWS)


def _missed(found: Outcomes, missed: Ints) -> str:
    sizes = found.truth.sum(axis=0)
    # The larger share of a class comes first, unless the class is too small for that to mean much.
    worst = [at for at in np.argsort(-missed / (sizes + _LEAST_TO_GUARD), kind="stable") if missed[at]]
    parts = [f"{missed[at]:,} of {sizes[at]:,} “{found.classes[at]}”" for at in worst[:_MOST_MISSED]]
    rest = int(missed[worst[_MOST_MISSED:]].sum())
    return ", ".join(parts + [f"and {rest:,} of other classes"] * bool(rest)) or "Nothing among these"


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(f"“{name}”" for name in names[:_MOST_NAMED]) + f" and {rest:,} more" * (rest > 0)
