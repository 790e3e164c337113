"""How far the search for one category has come: what is found, what remains, and whether to stop."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from patentcat.errors import InputError
from patentcat.families import families
from patentcat.files.labels.label_names import label_key
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.picks import LIKELIEST
from patentcat_training.labelling.stopping import SIGNIFICANCE, allowed_misses, at_most, expected_gains, p_value

RECALL = 0.95
_WHOLE = 0.9
"""Of the patents that `suggest` was given, this share must be here. The rest may be examples from another file."""
_MARGIN = 1.25
"""A ranking that learns no more is worse than the one that the curve was fitted to."""


class ScreeningStatus(TypedDict):
    """Unread patents are counted one a family."""

    category: str
    recall: float
    """The target. It is for the patents that were not labelled before `suggest` began."""
    found: int
    """All that are labelled with the category."""
    new: int
    """Those of them that `suggest` offered."""
    read: int
    """The labelled patents that were offered as likeliest."""
    unread: int
    remaining: int | None
    """About how many of the unread are in the category. None where it is too early to tell."""
    at_most: int
    p_value: float
    reached: bool
    threshold: float | None
    """The probability from which the unread must be kept, to reach the target without reading them."""
    kept: int | None
    """How many that is."""


class _Progress(NamedTuple):
    answers: Bools
    found: int
    new: int
    unread_rows: Ints
    absent: int
    """Patents that `suggest` was given and that are not here. They count as unread."""


def screening_status(
    patents: Sequence[Patent],
    category: str,
    recall: float = RECALL,
    model: Model | Predictions | None = None,
    groups: Ints | None = None,
) -> ScreeningStatus:
    """From all the patents, with their `labels` and `picked`.

    The threshold needs a model, or its predictions for all the patents. `groups` is their `families`, for a caller
    that has them.
    """
    check_recall(recall)
    answers, found, new, rows, absent = _progress(patents, category, families(patents) if groups is None else groups)
    unread = len(rows) + absent
    p, limit = p_value(answers, unread, allowed_misses(new, recall)), at_most(answers, unread)
    gains = expected_gains(answers, unread) if limit else np.zeros(0)
    status: ScreeningStatus = {
        "category": category,
        "recall": recall,
        "found": found,
        "new": new,
        "read": len(answers),
        "unread": unread,
        "remaining": None if gains is None else min(round(float(gains.sum())), limit),
        "at_most": limit,
        "p_value": p,
        "reached": p < SIGNIFICANCE,
        "threshold": None,
        "kept": None,
    }
    if model and gains is not None and not absent and not status["reached"]:
        given = probabilities_of(model.predict(patents) if isinstance(model, Model) else model, category)
        status["threshold"], status["kept"] = (
            (None, None) if given is None else _threshold(answers, new, recall, given[rows])
        )
    return status


def searched_for(patents: Sequence[Patent]) -> str | None:
    """The category that the latest round was to find, if it was such a round."""
    latest = max((patent.picked for patent in patents if patent.picked), default=None)
    return latest.category if latest and latest.how == LIKELIEST else None


def sentences(status: ScreeningStatus) -> list[str]:
    name, target, unread = repr(status["category"]), f"{100 * status['recall']:g}%", status["unread"]
    said = [f"Found so far: {status['found']:,} labelled {name}, {status['new']:,} of them from suggestions."]
    if not unread:
        return [*said, "Nothing is left to read."]
    if status["remaining"] is None:
        said.append(f"It is too early to say how many of the {unread:,} unread patents are {name} too.")
    else:
        said.append(
            f"About {status['remaining']:,} more remain among the {unread:,} unread, and at most {status['at_most']:,}."
        )
    if status["reached"]:
        return [*said, f"You can stop: {target} recall is reached, with 95% confidence (p = {status['p_value']:.3f})."]
    said.append(f"Read on: {target} recall is not yet shown (p = {status['p_value']:.2f}; it must fall under 0.05).")
    if status["threshold"] is not None:
        said.append(
            f"To stop now and expect {target}, classify the export with this model and also keep the unread patents"
            f" whose p({status['category']}) is {status['threshold']:g} or more, or that have no"
            f" probability: {status['kept']:,} families."
        )
    return said


def check_recall(recall: float) -> None:
    if not 0.5 <= recall <= 1:
        raise InputError(f"The target recall must be from 0.5 to 1, such as 0.95, not {recall:g}.")


def members(patents: Sequence[Patent], category: str) -> Bools:
    """Which are labelled with the category, or with one below it."""
    key = label_key(category)
    within = {
        labels: any(label_key(name) == key for label in labels or () for name in (label, *ancestors(label)))
        for labels in {patent.labels for patent in patents}
    }
    return np.array([within[patent.labels] for patent in patents], np.bool_)


def probabilities_of(predictions: Predictions, category: str) -> Floats | None:
    """None if the model lacks the category. NaN where it cannot judge."""
    categories = predictions.model.categories
    if category in categories.columns:
        given = predictions.probabilities[:, categories.columns[category]]
    elif category in categories.parents:
        given = predictions.parents[:, list(categories.parents).index(category)]
    else:
        return None
    return given


def _progress(patents: Sequence[Patent], category: str, groups: Ints) -> _Progress:
    relevant, key = members(patents, category), label_key(category)
    labelled = np.array([patent.labels is not None for patent in patents], np.bool_)
    picks = sorted((pick, row) for row in np.flatnonzero(labelled).tolist() if (pick := patents[row].picked))
    # Patents that were labelled beforehand may come from elsewhere, and `suggest` may not have been given them.
    export = len(patents) - int(labelled.sum()) + len(picks)
    # A round from a smaller export says nothing of the patents that have been added since.
    offered = [
        row
        for pick, row in picks
        if pick.how == LIKELIEST and label_key(pick.category) == key and export <= (pick.among or export)
    ]
    open_rows = np.flatnonzero(~np.isin(groups, groups[labelled]) & [not patent.is_empty for patent in patents])
    rows = open_rows[np.unique(groups[open_rows], return_index=True)[1]]
    among = picks[-1][0].among if picks else 0
    absent = among - export if len(patents) < _WHOLE * among else 0
    new = sum(bool(relevant[row]) for _, row in picks)
    return _Progress(relevant[offered], int(relevant.sum()), new, rows, absent)


def _threshold(answers: Bools, new: int, recall: float, unread: Floats) -> tuple[float | None, int | None]:
    """As far down the model's ranking as the cautious curve says that one would still have to read."""
    gains = expected_gains(answers, len(unread), cautious=True)
    judged = np.sort(unread[~np.isnan(unread)])[::-1]
    if gains is None or not len(judged):
        return None, None
    needed = recall * (new + gains.sum()) - new
    last = min(math.ceil(_MARGIN * int(np.searchsorted(gains.cumsum(), needed))), len(judged) - 1)
    # Rounded down to the three decimals that a workbook shows.
    threshold = math.floor(1000 * judged[last]) / 1000
    return threshold, len(unread) - int((judged < threshold).sum())
