"""Lays files of labels over one another. The later label wins, and every change is reported."""

from collections.abc import Hashable, Sequence

from patentcat.errors import InputError, column_option
from patentcat.files.columns.merging import with_details
from patentcat.files.labels.audit import listed
from patentcat.files.labels.label_names import Labels, as_cell, label_key
from patentcat.files.labels.table_labels import Entry
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.picks import Pick
from patentcat.publications import Number, NumberIndex

_MOST_COMPARED = 20
"""Patents that are told apart under one id, which is then a placeholder."""


class Overlay:
    """The patents of the files so far. With `distinct`, a patent that comes again is one even if it has no label."""

    def __init__(self, entries: Sequence[Entry] = (), *, distinct: bool = False) -> None:
        self._distinct = distinct
        self.entries = list(entries)
        self.notes: list[str] = []
        self._places: dict[Hashable, list[int]] = {}
        for place, entry in enumerate(entries):
            self._index(entry, place)

    def add_patents(self, name: str, entries: Sequence[Entry]) -> list[int]:
        """A file of patents, and each one's place. One that comes again, labelled or picked, stays one patent."""
        first_new = len(self.entries)
        places: list[int] = []
        given: dict[int, Labels] = {}
        changes: dict[int, Labels] = {}
        several: dict[str, None] = {}
        for entry in entries:
            patent, labels = entry.patent, entry.patent.labels
            place = self._place_of(entry, first_new)
            places.append(place)
            if place == len(self.entries):
                self._index(entry, place)
                self.entries.append(entry)
                given[place] = None if entry.repeated else labels
                continue
            earlier = self.entries[place]
            self.entries[place] = earlier._replace(patent=_completed(earlier.patent, patent))
            if labels is None or (entry.repeated and earlier.patent.labels is not None):
                continue
            # Within one file, a row for each label is a way to give several.
            if (beside := given.get(place)) is not None and _differ(beside, labels):
                labels = tuple(dict.fromkeys(beside + labels))
                several[_shown(patent)] = None
            given[place] = labels
            self._relabel(place, labels, changes if place < first_new else {}, repeated=entry.repeated)
        self._report(name, changes, list(several))
        return places

    def add_labels(self, name: str, entries: Sequence[Entry]) -> None:
        """A file of labels alone, joined by publication number. It may add a missing family."""
        rows = [entry for entry in entries if entry.patent.labels is not None]
        patents = NumberIndex([entry.numbers for entry in self.entries])
        rivals = [patents.rivals(row.numbers[0]) if row.numbers else [] for row in rows]
        index = NumberIndex([[] if found else row.numbers for row, found in zip(rows, rivals, strict=True)])
        matched, several, changes = set[int](), list[str](), dict[int, Labels]()
        for place, entry in enumerate(self.entries):
            matched.update(found := index.find(entry.numbers))
            if not found or (entry.patent.labels is not None and all(rows[row].repeated for row in found)):
                continue
            theirs = [rows[row].patent for row in found]
            family = entry.patent.family or next((patent.family for patent in theirs if patent.family), None)
            self.entries[place] = entry._replace(
                patent=entry.patent._replace(family=family, picked=_pick([entry.patent, *theirs]))
            )
            self._relabel(place, tuple(dict.fromkeys(x for patent in theirs for x in patent.labels or ())), changes)
            if len({patent.labels for patent in theirs}) > 1:
                several.append(_shown(entry.patent))
        notes = _notes_on_unused(rows, rivals, matched)
        if rows and not matched:
            raise InputError(
                f"No label matched a patent. {' '.join(notes)} The patents are"
                f" {listed((_written(entry.numbers) for entry in self.entries), 3)}.",
                "Name the column of publication numbers with {}.",
                column_option("id"),
            )
        self.notes += notes
        self._report(name, changes, several)

    def _index(self, entry: Entry, place: int) -> None:
        places = self._places.setdefault(_bucket(entry), [])
        if len(places) < _MOST_COMPARED:
            places.append(place)

    def _place_of(self, entry: Entry, first_new: int) -> int:
        """Where this patent already stands, or else the next free place. Its file began at `first_new`."""
        always = self._distinct or _is_marked(entry.patent)
        for place in self._places.get(_bucket(entry), ()):
            other = self.entries[place]
            if _are_one(other, entry, within_file=place >= first_new) and (always or _is_marked(other.patent)):
                return place
        return len(self.entries)

    def _relabel(self, place: int, labels: Labels, changes: dict[int, Labels], *, repeated: bool = False) -> None:
        entry = self.entries[place]
        changes.setdefault(place, entry.patent.labels)
        self.entries[place] = Entry(entry.patent._replace(labels=labels), entry.numbers, repeated)

    def _report(self, name: str, changes: dict[int, Labels], several: Sequence[str]) -> None:
        self.notes += changed(name, [(self.entries[place].patent, old) for place, old in changes.items()])
        if several:
            self.notes.append(f"Patents with different labels on different rows keep them all: {listed(several)}.")


def changed(name: str, pairs: Sequence[tuple[Patent, Labels]]) -> list[str]:
    """A note, if needed, on the patents whose labels differ from their earlier ones."""
    changes = [
        f"{_shown(patent)} from {as_cell(old)!r} to {as_cell(patent.labels or ())!r}"
        for patent, old in pairs
        if old is not None and _differ(old, patent.labels or ())
    ]
    return [f"{name} changes earlier labels ({len(changes):,}): {listed(changes)}."] if changes else []


def _notes_on_unused(rows: Sequence[Entry], rivals: Sequence[Sequence[Number]], matched: set[int]) -> list[str]:
    """On the rows of labels whose number fits no patent, or several."""
    unmatched, ambiguous, notes = [], [], []
    for at, (row, found) in enumerate(zip(rows, rivals, strict=True)):
        if found:
            ambiguous.append(f"{_written(row.numbers)} ({' or '.join(number.written for number in found[:4])})")
        elif at not in matched:
            unmatched.append(_written(row.numbers))
    if unmatched:
        notes.append(f"Labels that matched no patent ({len(unmatched):,}): {listed(unmatched, 10)}.")
    if ambiguous:
        notes.append(
            f"Labels left out as ambiguous ({len(ambiguous):,}): {listed(ambiguous)}. Write the country and kind code."
        )
    return notes


def _differ(one: Sequence[str], other: Sequence[str]) -> bool:
    return {*map(label_key, one)} != {*map(label_key, other)}


def _bucket(entry: Entry) -> Hashable:
    number, patent = entry.numbers[0] if entry.numbers else None, entry.patent
    return (number.country, number.serial) if number else (patent.title, patent.abstract, patent.cpc, patent.ipc)


def _are_one(one: Entry, other: Entry, *, within_file: bool) -> bool:
    """A publication number settles it between files. Any other id may be a row count, so the texts must agree."""
    if not one.numbers:
        return not within_file and bool(one.patent.abstract or one.patent.title)
    first, second = one.numbers[0], other.numbers[0]
    if first.kind and second.kind and first.kind != second.kind:
        return False
    if first.country and not within_file:
        return True
    texts = ((getattr(one.patent, field), getattr(other.patent, field)) for field in TEXT_FIELDS)
    agree = [a.split() == b.split() for a, b in texts if a and b]
    return all(agree) if agree else within_file or len(first.serial) > 6


def _completed(patent: Patent, other: Patent) -> Patent:
    missing = {field: getattr(other, field) for field in (*TEXT_FIELDS, "family") if not getattr(patent, field)}
    lists = {f: tuple(dict.fromkeys(getattr(patent, f) + getattr(other, f))) for f in (*CODE_FIELDS, "related")}
    patent = with_details(patent, other)
    return patent._replace(picked=_pick([patent, other]), **missing, **lists)  # type: ignore[arg-type]


def _is_marked(patent: Patent) -> bool:
    return patent.labels is not None or patent.picked is not None


def _pick(rows: Sequence[Patent]) -> Pick | None:
    """Of one patent's rows: the first time that it was offered and labelled, or else the last that it was offered."""
    if answered := [row.picked for row in rows if row.picked and row.labels is not None]:
        return min(answered)
    return max((row.picked for row in rows if row.picked), default=None)


def _shown(patent: Patent) -> str:
    return patent.id or repr(patent.title[:40])


def _written(numbers: Sequence[Number]) -> str:
    return numbers[0].written if numbers else "(no id)"
