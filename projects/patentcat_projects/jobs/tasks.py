"""What the training process does. `runner` calls these by name."""

import gc
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import Timeout

from patentcat.errors import CancelledError, InputError
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.system.memory import reuse_memory
from patentcat_projects.jobs.inputs import described, for_training, labels_in_project, predict_all, refreshed
from patentcat_projects.jobs.progress import review
from patentcat_projects.store import state as stored
from patentcat_projects.store.database import transaction
from patentcat_projects.store.drafts import save_draft
from patentcat_projects.store.results import Outcome, Queue, Sort, StoredResult, needs_training, write_result
from patentcat_projects.store.shelf import lock_in
from patentcat_projects.store.snapshot import Labels, Snapshot, remembered, snapshot
from patentcat_projects.store.state import editing, read_state
from patentcat_training.cross_validation import CrossValidated
from patentcat_training.labelling.rounds import suggest
from patentcat_training.workflow import train

_QUEUE, _FIND_QUEUE = 20, 200
"""The likeliest cost no more to pick in number, and the stopping rule counts only patents that were picked."""
_STALEST_SCORES = 10
"""While labels keep coming, the order matters more than the scores, until those are this many changes behind."""
_LOOK_SECONDS = 0.1

gc.set_threshold(100_000, 20, 20)  # Patents make many objects and few cycles.
reuse_memory()


def warm_up() -> None:
    """Importing this module is most of it."""
    with suppress(InputError):
        patents = [Patent(title=f"{word} device", cpc=("A61B5/00",)) for word in ("solar", "wind")]
        suggest(train(patents, None, categories=["solar", "wind"]), patents, 1)


def retrain(folder: Path) -> bool:
    """Bring the sort up to date. False if another process is at it."""
    try:
        with lock_in(folder, "training", 0):
            with snapshot(folder) as view:
                if not needs_training(view.database, view.state):
                    return True
                patents = for_training(view)
            with suppress(CancelledError):
                _Round(view, patents).run()
    except Timeout:
        return False
    return True


def publish(folder: Path, name: str, models: Path) -> int:
    """Train on every label, and give the version that the model is stored as."""
    with snapshot(folder) as view:
        patents = for_training(view)
    if problem := _waiting_for(view):
        raise InputError(f"There is nothing to publish yet. {problem}")
    version = train(patents, name, models, categories=described(view.state.categories)).version
    with editing(folder) as state:
        state.published = name, version
    return version


def assign(patents: Sequence[Patent], parts: Sequence[stored.Category]) -> list[str | None]:
    """The likeliest part for each patent of a category that is split, from the parts' descriptions alone."""
    try:
        return train(patents, None, categories=described(parts)).predict(patents).label
    except InputError:
        return [None] * len(patents)


def _waiting_for(view: Snapshot) -> str | None:
    if not len(view):
        return "Add an export."
    return None if view.state.categories else "Name the categories, or pick one to find more of."


class _Round:
    """One training. Each result is stored as soon as there is one: the order, the sort, and last the scores."""

    def __init__(self, view: Snapshot, patents: list[Patent]) -> None:
        self._view, self._patents, self._revision = view, patents, view.state.revision
        self._found: Predictions | None = None
        self._looked = time.monotonic()

    def run(self) -> None:
        view, tested = self._view, list[CrossValidated]()
        if problem := _waiting_for(view):
            self._store(Outcome(self._revision, problem))
            return
        categories, trained = described(view.state.categories), None
        try:
            model = train(
                self._patents,
                None,
                categories=categories,
                cancel=self,
                classify_pool=self._classify,
                on_tested=tested.append,
            )
            trained = model, tested[0]
        except InputError as error:
            if self._found is None:  # Too few labels, as a rule. Picking the next ones needs no model.
                problem = error.cause
                self._queue()
        self._store(review(view, self._patents, self._found, trained), Outcome(self._revision, problem))

    def is_set(self) -> bool:
        """Whether to give up: training is paused, or there is a newer order to make."""
        if time.monotonic() - self._looked < _LOOK_SECONDS:
            return False
        with transaction(self._view.folder) as database:
            state, self._looked = read_state(database), time.monotonic()
        behind = self._revision - (self._view.review.revision if self._view.review else -_STALEST_SCORES)
        overtaken = self._found is not None and state.revision > self._revision and behind < _STALEST_SCORES
        return state.paused or state.oldest_sort > self._revision or overtaken

    def _classify(self, model: Model) -> list[list[str]]:
        view, sets = self._view, dict[Labels, int]()
        last = remembered(view.folder, "predictions", view.state.patents_revision, list[Predictions])
        if last and (mixed := refreshed(last[0], model, view, self.is_set)):
            self._queue(mixed)
        last[:] = [found := predict_all(model, self._patents, self.is_set)]
        self._queue(found)
        guesses = [
            -1 if labels is None else sets.setdefault(labels, len(sets)) for labels in labels_in_project(view, found)
        ]
        arrays = np.array(guesses, np.int32), found.confidence.astype(np.float32), found.off_topic
        draft = save_draft(view, model, found.probabilities)
        self._store(Sort(self._revision, draft, list(sets), *(array.tobytes() for array in arrays)))
        self._found = found
        pairs = zip(found.labels, self._patents, strict=True)
        return [labels for labels, patent in pairs if patent.labels is None and not patent.is_empty]

    def _queue(self, found: Predictions | None = None) -> None:
        view, patents = self._view, list(self._patents)
        families = view.index.families
        for number in np.flatnonzero(np.isin(families, families[view.skipped]) & ~view.labelled).tolist():
            patents[number] = Patent()  # An empty patent is never offered.
        model, categories = (found.model, None) if found else (None, described(view.state.categories))
        with suppress(InputError):
            count = _FIND_QUEUE if view.state.find else _QUEUE
            picked = suggest(model, patents, count, find=view.state.find, predictions=found, categories=categories)
            self._store(Queue(self._revision, [(pick.row, str(pick.patent.picked)) for pick in picked]))

    def _store(self, *results: StoredResult) -> None:
        with transaction(self._view.folder, write=True) as database:
            if read_state(database).paused:
                raise CancelledError("The training was cancelled.")
            for result in results:
                write_result(database, result)
