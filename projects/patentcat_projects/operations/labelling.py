"""Saving, skipping and undoing labels, and choosing the patents to show next."""

import time
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from patentcat_projects.operations.categories import CategoryNames, within
from patentcat_projects.operations.selecting import select
from patentcat_projects.schemas.patents import BulkLabels, Change, LabelList, Skip
from patentcat_projects.store import labels
from patentcat_projects.store.database import Database
from patentcat_projects.store.labels import UNJUDGED, Judgement, is_random
from patentcat_projects.store.results import Queue, read_result
from patentcat_projects.store.snapshot import Labels, Snapshot, snapshot
from patentcat_projects.store.state import State, revising

_RESERVED_SECONDS = 300


def set_labels(folder: Path, given: LabelList) -> Change:
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        adopt, changed = cache(CategoryNames(state).adopt), {}
        for label in given.labels:
            number = view.number_of(label.id)
            said = relabelled(view, number, None if label.labels is None else adopt(tuple(label.labels)))
            changed[number] = replace(said, pick=said.pick or _offered(view.database, number)) if label.picked else said
        return _record(view, state, changed, given.by)


def set_all(folder: Path, given: BulkLabels) -> Change:
    matching = select(folder, given.filters)
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        names = None if given.labels is None else CategoryNames(state).adopt(given.labels)
        numbers = (view.number_of(matching.view.index.ids[number]) for number in matching.numbers)
        return _record(view, state, {number: relabelled(view, number, names) for number in numbers}, given.by)


def skip(folder: Path, given: Skip) -> Change:
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        said = view.judgements.get(number := view.number_of(given.id), UNJUDGED)
        return _record(view, state, {number: replace(said, skipped=said.labels is None)}, given.by)


def undo(folder: Path, change: int) -> Change:
    """A category that was removed since comes back with its labels."""
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        labels.undo(view.database, change)
        names, now = CategoryNames(state), labels.judgements(view.database)
        used = {said.labels for said in now.values() if said.labels}
        spelled = {name: names.adopt([name])[0] for name in sorted(set(chain(*used)))}
        labels.rename(view.database, {old: new for old, new in spelled.items() if old != new})
        state.multi_label |= any(len(some) > 1 for some in used)
        changed = sum(now.get(number, UNJUDGED) != said for number, said in view.judgements.items())
        labelled = sum(said.labels is not None for said in now.values())
        return Change(change=change, patents=changed, labelled=labelled, revision=state.revision)


def relabelled(view: Snapshot, number: int, names: Labels | None) -> Judgement:
    before = view.judgements.get(number, UNJUDGED)
    return Judgement(names, before.pick, confirmed=before.labels is not None and names is not None)


def offer(folder: Path, count: int, reader: str) -> tuple[Snapshot, dict[int, bool]]:
    """The next patents to label, each with whether it is of the random sample."""
    try:
        with snapshot(folder, write=True) as view:
            picks = _next(view, count, reader)
            rows = [(number, pick, reader, time.time()) for number, pick in picks.items()]
            view.database.executemany("REPLACE INTO offers VALUES (?, ?, ?, ?)", rows)
    except OSError:  # With a full disk, one can still look.
        with snapshot(folder) as view:
            picks = _next(view, count, reader)
    return view, {number: is_random(pick) for number, pick in picks.items()}


def _next(view: Snapshot, count: int, reader: str) -> dict[int, str]:
    query = "SELECT patent FROM offers WHERE ?1 != '' AND reader NOT IN ('', ?1) AND at > ?2"
    reserved = [number for (number,) in view.database.execute(query, [reader, time.time() - _RESERVED_SECONDS])]
    queue = read_result(view.database, Queue, view.state)
    return dict(islice(_candidates(view, queue.picks if queue else [], reserved), count))


def _candidates(view: Snapshot, queue: list[tuple[int, str]], reserved: list[int]) -> Iterator[tuple[int, str]]:
    """One a family. When the queue is used up, others stand in until the next training is done."""

    def stand_ins() -> Iterator[tuple[int, str]]:
        """The least sure, after the surest of the category that is to be found."""
        find, shuffled = view.state.find, np.random.default_rng(0).permutation(len(view))
        wanted = view.where(lambda names: find is not None and any(within(name, find) for name in names))
        keys = np.where(wanted, -view.confidence, view.confidence)
        for number in shuffled[np.argsort(keys[shuffled], kind="stable")].tolist():
            yield number, ""

    families = view.index.families
    taken = set(families[view.labelled | view.skipped | view.mask(reserved)].tolist())
    for number, pick in chain(queue, stand_ins()):
        if families[number] not in taken:
            taken.add(families[number])
            yield number, pick


def _offered(database: Database, number: int) -> str:
    found = database.execute("SELECT pick FROM offers WHERE patent = ?", [number]).fetchone()
    return found[0] if found else ""


def _record(view: Snapshot, state: State, changed: Mapping[int, Judgement], author: str) -> Change:
    more = sum((said.labels is not None) - (number in view.labels) for number, said in changed.items())
    change = labels.record(view.database, changed, author)
    return Change(change=change, patents=len(changed), labelled=len(view.labels) + more, revision=state.revision)
