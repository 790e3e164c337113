"""A project at one moment, as arrays over its patents. What has not changed since the last look is not read again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from patentcat.errors import ConflictError, NotFoundError
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.patent import Patent
from patentcat.picks import Pick
from patentcat.publications import Number, NumberIndex
from patentcat_projects.store.database import Database, transaction
from patentcat_projects.store.labels import Judgement, judgements
from patentcat_projects.store.patents import Index, read_index, read_patents
from patentcat_projects.store.results import Review, Sort, read_result
from patentcat_projects.store.state import State, read_state

T = TypeVar("T")
Labels = tuple[str, ...]
_PROJECTS_KEPT = 4
_kept: dict[Path, dict[str, tuple[object, Any]]] = {}
_keeping = Lock()


def remembered(folder: Path, what: str, version: object, compute: Callable[[], T]) -> T:
    """One version of each thing is kept, for the few projects that this process used last."""
    with _keeping:
        things = _kept[folder] = _kept.pop(folder, {})
        for other in list(_kept)[:-_PROJECTS_KEPT]:
            del _kept[other]
    if (known := things.get(what)) is None or known[0] != version:
        known = things[what] = version, compute()
    value: T = known[1]
    return value


def forget(folder: Path) -> None:
    with _keeping:
        _kept.pop(folder, None)


class Snapshot:
    """`database`, and all that reads it, can be used until the transaction ends."""

    def __init__(self, folder: Path, database: Database) -> None:
        self.folder, self.database, self.state = folder, database, read_state(database)
        self.index: Index = self._of_patents("index", lambda: read_index(database))
        self.judgements: dict[int, Judgement] = remembered(
            folder, "judgements", self.state.revision, lambda: judgements(database)
        )
        self.sort, self.review = read_result(database, Sort, self.state), read_result(database, Review, self.state)

    def __len__(self) -> int:
        return len(self.index.ids)

    def patents(self) -> list[Patent]:
        """All of them, each with a person's labels and its pick."""
        patents = list(self._of_patents("patents", lambda: read_patents(self.database)))
        for number, said in self.judgements.items():
            if said.labels is not None:
                patents[number] = patents[number]._replace(labels=said.labels, picked=Pick.read(said.pick))
        return patents

    def check_patents(self, later: State) -> None:
        """Whether this snapshot's numbers still mean the same patents."""
        if later.patents_revision != self.state.patents_revision:
            raise ConflictError("The project's exports have just changed. Try again.")

    def number_of(self, id_: str) -> int:
        """A publication number may be spelled in another way, if it then fits only one patent."""
        ids = self.index.ids
        if (number := self._of_patents("numbers", lambda: {x: at for at, x in enumerate(ids)}).get(id_)) is not None:
            return number
        index = self._of_patents("spellings", lambda: NumberIndex([[Number.of(x)] for x in ids]))
        if len(found := index.find([Number.of(id_)])) != 1:
            raise NotFoundError(f"The project has no patent {id_[:80]!r}.")
        return found[0]

    @cached_property
    def labels(self) -> dict[int, Labels]:
        """People's."""
        return {number: said.labels for number, said in self.judgements.items() if said.labels is not None}

    @cached_property
    def labelled(self) -> Bools:
        return self.mask(list(self.labels))

    @cached_property
    def skipped(self) -> Bools:
        return self.mask([number for number, said in self.judgements.items() if said.skipped])

    @cached_property
    def doubtful(self) -> Bools:
        doubted = set(self.review.doubtful if self.review else ())
        said = self.judgements
        return self.mask([n for n in self.labels if said[n].recheck or (n in doubted and not said[n].confirmed)])

    @property
    def guesses(self) -> Ints:
        """Each patent's place in the sort's `label_sets`, or -1."""
        return self._sorted[0]

    @property
    def confidence(self) -> Floats:
        return self._sorted[1]

    @cached_property
    def off_topic(self) -> Bools:
        """By the model's word, unless a person has given theirs."""
        return self._sorted[2] & ~self.labelled

    def guess(self, number: int) -> Labels | None:
        return self.sort.label_sets[at] if self.sort and (at := self.guesses[number]) >= 0 else None

    def where(self, holds: Callable[[Labels], bool]) -> Bools:
        """The patents whose labels pass a test: a person's labels if there are any, or else the model's."""
        found: Bools = np.array([*map(holds, self.sort.label_sets if self.sort else ()), False])[self.guesses]
        answers = {labels: holds(labels) for labels in set(self.labels.values())}
        found[list(self.labels)] = [answers[labels] for labels in self.labels.values()]
        return found

    def mask(self, numbers: Sequence[int] | Ints) -> Bools:
        mask = np.zeros(len(self), np.bool_)
        mask[np.asarray(numbers, np.int64)] = True
        return mask

    @cached_property
    def _sorted(self) -> tuple[Ints, Floats, Bools]:
        return (self.sort or Sort(0, "", [], b"", b"", b"")).arrays(len(self))

    def _of_patents(self, what: str, compute: Callable[[], T]) -> T:
        return remembered(self.folder, what, self.state.patents_revision, compute)


@contextmanager
def snapshot(folder: Path, *, write: bool = False) -> Iterator[Snapshot]:
    with transaction(folder, write=write) as database:
        yield Snapshot(folder, database)
