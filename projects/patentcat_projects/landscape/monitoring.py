"""What is new in an export since an earlier one, by family and by category."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from patentcat.errors import InputError, column_option
from patentcat.families import connected
from patentcat.files.columns.export import Export
from patentcat.files.columns.layout import check_choices
from patentcat.files.formats import open_tables
from patentcat.files.labels.table_labels import read_labelled
from patentcat.files.reader import Columns, Reader
from patentcat.files.tables.limits import NO_LIMITS
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat.publications import Number, is_identifier
from patentcat_projects.landscape.applicants import merged_names
from patentcat_projects.landscape.decisions import Family, Guesses, decide

NEW_FAMILY, NEW_MEMBER, SET_ASIDE, KNOWN = "new family", "new in a known family", "new, off topic", "known"


@dataclass
class News:
    patents: list[Patent]
    """The publications that the earlier exports lack."""
    families: dict[str, list[Family]]
    """Their families, under `NEW_FAMILY`, `NEW_MEMBER` and `SET_ASIDE`."""
    _status: dict[Hashable, str] = field(init=False)

    def __post_init__(self) -> None:
        self._status = {
            _as_read(self.patents[row]): status
            for status, families in self.families.items()
            for family in families
            for row in family.members
        }

    def status(self, patent: Patent) -> str:
        return self._status.get(_as_read(patent), KNOWN)

    def by_category(self, status: str) -> Counter[str]:
        return Counter(name for family in self.families[status] for name in family.categories)


def find_news(earlier: Sequence[Patent], patents: Sequence[Patent], guess: Callable[[list[Patent]], Guesses]) -> News:
    """`guess` is asked only about the new publications."""
    # A bare title such as "Solar cooker" is no sign of a family, where there is a number to go by.
    groups = connected([p.fingerprints(text=bool(p.abstract or not _number(p))) for p in (*earlier, *patents)])
    known_groups, seen = set(groups[: len(earlier)].tolist()), {key for p in earlier for key in _seen_as(p)}
    rows = [row for row, patent in enumerate(patents) if seen.isdisjoint(_sought_as(patent))]
    new = [patents[row] for row in rows]
    guesses = guess(new)
    found: dict[str, list[Family]] = {NEW_FAMILY: [], NEW_MEMBER: [], SET_ASIDE: []}
    for family in decide(new, guesses, merged_names(Counter(name for p in new for name in p.applicants), {})):
        if family.decided_by == "model" and guesses.off_topic[family.members].all():
            found[SET_ASIDE].append(family)
        else:
            is_known = any(groups[len(earlier) + rows[member]] in known_groups for member in family.members)
            found[NEW_MEMBER if is_known else NEW_FAMILY].append(family)
    return News(new, found)


def news_in_files(
    reader: Reader,
    since: Sequence[Path],
    model: Model,
    *,
    columns: Columns | None = None,
    thresholds: Mapping[str, float] | None = None,
) -> News:
    """`since` are earlier exports, their results, or lists of publication numbers."""
    choices = {**check_choices(columns), "labels": []}
    earlier: list[Patent] = []
    for path in since:
        tables = open_tables(path, [name for names in choices.values() for name in names], NO_LIMITS)
        exports = [Export(table, choices, main_first=True) for table in tables]
        found = [p for p in _patents([e for e in exports if e.layout]) if _number(p) or p.title or p.abstract]
        if not found:
            raise InputError(f"{path} has no publication numbers or titles.", "Name them with {}.", column_option("id"))
        earlier += found
    patents = list(_patents(reader.exports))
    patents = [p._replace(labels=labels) for p, labels in zip(patents, model.training_labels(patents), strict=True)]
    return find_news(earlier, patents, lambda new: Guesses.of(model.predict(new, thresholds=thresholds)))


def _patents(exports: Sequence[Export]) -> Iterator[Patent]:
    return (entry.patent for export in exports for entry in read_labelled(export, {"labels": []}).entries)


def _number(patent: Patent) -> Number | None:
    """Unless the id may be a row count, which another file gives to another patent."""
    written = patent.id or ""
    return Number.of(written) if is_identifier(written) and (len(written) > 5 or not written.isdigit()) else None


def _seen_as(patent: Patent) -> list[Hashable]:
    number, text = _number(patent), (patent.title.casefold(), patent.abstract[:200].casefold())
    if number is None:
        return [text, ("unnumbered", text)]
    return [text, (number.country, number.serial, number.kind), (number.country, number.serial, "any")]


def _sought_as(patent: Patent) -> list[Hashable]:
    """A grant is news beside its application. Where either number has no kind code, they count as the same."""
    number, text = _number(patent), (patent.title.casefold(), patent.abstract[:200].casefold())
    if number is None:
        return [text]
    kinds = (number.kind, "") if number.kind else ("any",)
    return [("unnumbered", text), *((number.country, number.serial, kind) for kind in kinds)]


def _as_read(patent: Patent) -> Hashable:
    return patent.id, patent.title, patent.abstract[:200]
