"""From which confidence up the model's word can be taken unread, and what that would miss."""

import math
from typing import NamedTuple

import numpy as np

from patentcat.files.labels.audit import listed
from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.kernels.arrays import Floats, Ints
from patentcat_training.evaluation.intervals import bounds
from patentcat_training.report.layout.page import ReportTable
from patentcat_training.report.outcomes import Outcomes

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


def _ranked(probabilities: Floats, rows: Ints) -> tuple[Ints, Floats, Ints]:
    """The rows from the surest down, their probabilities, and the last place of each distinct one."""
    rows = rows[~np.isnan(probabilities[rows])]
    rows = rows[np.argsort(-probabilities[rows], kind="stable")]
    # Rounded down as the report prints them, so that a printed threshold gives the printed count.
    levels = np.floor(probabilities[rows] * 1000 + 1e-6) / 1000
    return rows, levels, np.flatnonzero(np.diff(levels, append=-1))


def acceptance(found: Outcomes, rows: Ints, mark: float) -> Acceptance | None:
    """The lowest threshold for these rows at which the whole interval of the share right clears the mark.

    It must also leave each class that share of its patents, for a rare class can vanish within a high accuracy.
    """
    rows, levels, ends = _ranked(found.confidence, rows)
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
            table.append(
                [name, f"{safe.threshold:.3f}", *counts, what_is_missed(found, safe.missed) or "Nothing among these"]
            )
        elif rows is groups.get(name):
            unsafe.append(name)
    note = "Read them all: no probability is shown to be safe."
    if table:
        note = (
            "Take the model's word where the column “probability” is this or more, and read the rest. Each"
            f" threshold is set so that at least {mark:.0%} are right, and no class loses over {1 - mark:.0%} of its"
            " patents."
            + " A patent counts as right only if all its labels are, and stands under its first." * found.multi_label
            + (" Within “(any)”, a single category may fall short." if table[0][0] == "(any)" else "")
        )
    if unsafe:
        note += f" Not shown to reach {mark:.0%}: {_some(unsafe)}."
    if too_few:
        note += f" Too few to tell, with under {least_patents(mark)} patents: {_some(too_few)}."
    header = ["The model says", "From probability", "Accepted", "Right", "What that misses"]
    return ReportTable(f"Accept unread, at {mark:.0%} right", header, table, note, folded=len(table) > _MOST_ROWS)


def labels_to_trust(found: Outcomes, mark: float) -> ReportTable:
    """With several labels a patent, one of them is often sure where the whole set is not."""
    table, sizes = [], found.truth.sum(axis=0)
    for at in np.argsort(-sizes, kind="stable"):
        rows, levels, ends = _ranked(found.probabilities[:, at], np.flatnonzero(found.chosen[:, at]))
        right = found.truth[rows, at].cumsum()[ends]
        if len(safe := np.flatnonzero(bounds(right, ends + 1)[0] >= mark)):
            end, hits = ends[safe[-1]], right[safe[-1]]
            counts = f"{end + 1:,}", f"{hits / (end + 1):.1%}", f"{sizes[at] - hits:,} of {sizes[at]:,}"
            table.append([found.classes[at], f"{levels[end]:.3f}", *counts])
    note = f"No label is shown to be {mark:.0%} right from any probability up."
    if table:
        note = (
            "Trust this one label where the class's probability is this or more. The patent's other labels may still be"
            f" wrong. Classes that are not listed have too few patents to tell, or do not reach {mark:.0%}."
        )
    header = ["Label", "From probability", "Accepted", "Right", "Left to find"]
    return ReportTable(f"Single labels to trust, at {mark:.0%} right", header, table, note)


def what_is_missed(found: Outcomes, missed: Ints, most: int = _MOST_MISSED) -> str:
    """Empty if nothing is."""
    sizes = found.truth.sum(axis=0)
    # The larger share of a class comes first, unless the class is too small for that to mean much.
    worst = [at for at in np.argsort(-missed / (sizes + _LEAST_TO_GUARD), kind="stable") if missed[at]]
    parts = [f"{missed[at]:,} of {sizes[at]:,} “{found.classes[at]}”" for at in worst[:most]]
    rest = int(missed[worst[most:]].sum())
    return ", ".join(parts + ([f"and {rest:,} of other classes"] if rest else []))


def _some(names: list[str]) -> str:
    return listed((f"“{name}”" for name in names), _MOST_NAMED)
