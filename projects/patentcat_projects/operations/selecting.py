"""Filters, and the order of a table of patents."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.system.accents import without_accents
from patentcat_projects.operations.categories import CategoryNames, within
from patentcat_projects.operations.landscape import behind
from patentcat_projects.operations.search import search
from patentcat_projects.schemas.patents import Filters
from patentcat_projects.store.database import Database
from patentcat_projects.store.labels import is_random
from patentcat_projects.store.patents import read_titles
from patentcat_projects.store.snapshot import Labels, Snapshot, remembered, snapshot

_OF_LANDSCAPE = ("year", "applicant", "country", "theme")
_DIGITS = re.compile(r"\d+")


class Selection(NamedTuple):
    view: Snapshot
    numbers: Ints


def select(folder: Path, filters: Filters) -> Selection:
    """With any filter of the landscape's, a family has one category, as it has there."""
    wanted = {name: value for name in _OF_LANDSCAPE if (value := getattr(filters, name)) not in (None, "")}
    by_family = {
        "category": filters.category or None,
        "decided_by": filters.decided_by,
        "members": not filters.families,
    }
    found = behind(folder, wanted | by_family) if wanted or filters.families else None
    with snapshot(folder) as view:
        keep = np.ones(len(view), np.bool_)
        if filters.q and filters.q.strip():
            keep &= view.mask(list(search(view, filters.q)))
    if found:
        found[0].check_patents(view.state)
        keep &= view.mask(found[1])
    else:
        if filters.category:
            keep &= view.where(partial(_is_in, _category(view, filters.category)))
        if filters.decided_by:
            keep &= view.labelled if filters.decided_by == "user" else by_model(view)
    if filters.only:
        keep &= _kind(view, filters.only)
    if filters.min_confidence is not None:
        keep &= shown_confidence(view) >= filters.min_confidence
    if filters.max_confidence is not None:
        keep &= shown_confidence(view) <= filters.max_confidence
    if filters.export is not None:
        keep &= view.index.exports == filters.export
    return Selection(view, np.flatnonzero(keep))


def shown_confidence(view: Snapshot) -> Floats:
    """Rounded as the API gives it, so that a range holds the patents that are shown at its ends."""
    return view.confidence.astype(np.float64).round(4)


def ordered(view: Snapshot, database: Database, numbers: Ints, order: str) -> Ints:
    if order == "file":
        return numbers
    if order == "last_labelled":
        keys: Floats = np.zeros(len(view))
        keys[list(view.labels)] = -np.arange(1, len(view.labels) + 1)
    elif order == "number":
        keys = remembered(view.folder, "id ranks", view.state.patents_revision, lambda: _ranks(view.index.ids))
    elif order == "title":
        keys = remembered(
            view.folder, "title ranks", view.state.patents_revision, lambda: _ranks(read_titles(database))
        )
    elif order == "category":
        guessed = view.sort.label_sets if view.sort else []
        ranks = _ranks([", ".join(labels) for labels in (*guessed, *view.labels.values())])
        keys = np.append(ranks[: len(guessed)], np.inf)[view.guesses]
        keys[list(view.labels)] = ranks[len(guessed) :]
    elif order == "least_sure":
        keys = np.nan_to_num(view.confidence, nan=0) + view.labelled  # What a person has decided needs no look.
    else:
        keys = -np.nan_to_num(view.confidence, nan=0)
    return numbers[np.argsort(keys[numbers], kind="stable")]


def _ranks(texts: Sequence[str]) -> Floats:
    """Each text's place in the alphabet, whatever its case and accents, with 9 before 10 and empty ones last."""
    plain = (without_accents(text.casefold()) for text in texts)
    keys = [_DIGITS.sub(lambda digits: digits[0].zfill(20), text) for text in plain]
    places = {key: place for place, key in enumerate(sorted(set(keys)))} | {"": np.inf}
    return np.array([places[key] for key in keys], np.float64)


def by_model(view: Snapshot) -> Bools:
    return (view.guesses >= 0) & ~view.labelled


def _category(view: Snapshot, name: str) -> str:
    return name if any(within(other, name) for other in view.state.names) else CategoryNames(view.state).find(name)


def _is_in(category: str, labels: Labels) -> bool:
    return any(within(name, category) for name in labels)


def _kind(view: Snapshot, kind: str) -> Bools:
    if kind == "no_category":
        return ~view.where(bool)
    if kind == "random":
        return view.mask([number for number in view.labels if is_random(view.judgements[number].pick)])
    return {"doubtful": view.doubtful, "skipped": view.skipped, "off_topic": view.off_topic}[kind]
