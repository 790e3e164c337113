"""Between a project and the training call."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from patentcat.errors import CancelledError
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.system.cores import cores
from patentcat_projects.operations.categories import OTHER
from patentcat_projects.store import state as stored
from patentcat_projects.store.snapshot import Labels, Snapshot
from patentcat_training.data.categories import Category
from patentcat_training.labelling.screening import probabilities_of

_CHUNK, SHORTLIST = 1024, 4096


def described(categories: Sequence[stored.Category]) -> list[Category]:
    return [Category(c.name, c.description, c.keywords, c.codes) for c in categories]


def for_training(view: Snapshot) -> list[Patent]:
    """Where a patent has one category, "none of these" is a class like any other."""
    patents, rest = view.patents(), next((name for name in view.state.names if name.casefold() == OTHER), OTHER)
    for number, labels in () if view.state.multi_label else view.labels.items():
        if not labels:
            patents[number] = patents[number]._replace(labels=(rest,))
    return patents


def labels_in_project(view: Snapshot, found: Predictions) -> list[Labels | None]:
    """The model's labels, and None where it has nothing to go by. A class that is no category is "none of these"."""
    extra = {OTHER} - {*view.state.names}
    return [
        None if label is None and not off_topic else () if label in extra else tuple(labels)
        for label, labels, off_topic in zip(found.label, found.labels, found.off_topic.tolist(), strict=True)
    ]


def predict_all(model: Model, patents: Sequence[Patent], cancelled: Callable[[], bool]) -> Predictions:
    """On every core, since a model's kernels leave the interpreter free."""

    def predict(start: int) -> Predictions:
        if cancelled():
            raise CancelledError("The training was cancelled.")
        return model.predict(patents[start : start + _CHUNK])

    with threadpool_limits(1), ThreadPoolExecutor(cores()) as threads:
        parts = list(threads.map(predict, range(0, len(patents), _CHUNK)))
    return replace(
        parts[0],
        patents=[patent for part in parts for patent in part.patents],
        probabilities=np.vstack([part.probabilities for part in parts]),
        known=np.hstack([part.known for part in parts]),
        off_topic=np.hstack([part.off_topic for part in parts]),
        remarks=[remarks for part in parts for remarks in part.remarks],
    )


def refreshed(earlier: Predictions, model: Model, view: Snapshot, cancelled: Callable[[], bool]) -> Predictions | None:
    """An earlier model's predictions, with this one's for the few patents that may be offered next.

    None if the earlier ones do not fit, or if predicting all takes little longer.
    """
    fits = len(earlier.patents) == len(view) and earlier.model.categories.model_dump() == model.categories.model_dump()
    if not fits or len(view) < 3 * SHORTLIST:
        return None
    wanted = probabilities_of(earlier, view.state.find) if view.state.find else None
    priority = np.nan_to_num(-earlier.confidence if wanted is None else wanted, nan=-np.inf)
    rows = np.argsort(np.where(view.labelled, np.inf, -priority), kind="stable")[:SHORTLIST]
    fresh = predict_all(model, [earlier.patents[row] for row in rows], cancelled)
    probabilities, off_topic = earlier.probabilities.copy(), earlier.off_topic.copy()
    probabilities[rows], off_topic[rows] = fresh.probabilities, fresh.off_topic
    return replace(earlier, model=model, probabilities=probabilities, off_topic=off_topic, thresholds=fresh.thresholds)
