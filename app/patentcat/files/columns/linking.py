"""Joins files that hold different fields of the same patents, such as one of texts and one of codes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from patentcat.files.columns.export import Export
from patentcat.files.columns.layout import Choices
from patentcat.files.columns.numbers import RowNumbers
from patentcat.files.tables import cells
from patentcat.files.tables.table import Piece, Row, pieces_of
from patentcat.patent import CODE_FIELDS, DETAIL_FIELDS, TEXT_FIELDS
from patentcat.publications import Number, NumberIndex

_FIELDS = TEXT_FIELDS + CODE_FIELDS


@dataclass
class _Linked:
    """What the other files hold of one patent."""

    id: str
    numbers: list[Number]
    values: dict[str, Any] = field(default_factory=dict)


def linked(exports: Sequence[Export], choices: Choices, tell: Callable[[str], object]) -> dict[Export, Export]:
    """What to read in place of each table. One that only adds fields to another's patents is made part of that.

    Tables of the same fields follow each other as ever. A row that matches none becomes a row at the end.
    """
    kinds: dict[tuple[str, ...], list[Export]] = defaultdict(list)
    for export in exports if len(exports) > 1 else ():
        if "id" in export.layout and (filled := _filled_fields(export)):
            kinds[filled].append(export)
    unchanged = {export: export for export in exports}
    if len(kinds) < 2:
        return unchanged
    first, *others = sorted(kinds, key=lambda fields: (_FIELDS.index(fields[0]), -len(fields)))
    bases, held = kinds[first], set(first)
    added: list[Export] = []
    entries: list[_Linked] = []
    for fields in others:
        # Two sets of labels are left to lie one over the other.
        labelled = [any("labels" in e.layout for e in some) for some in (bases + added, kinds[fields])]
        if held.isdisjoint(fields) and not all(labelled):
            new = [entry for export in kinds[fields] for entry in _entries(export)]
            if _matched(bases, new):
                held.update(fields)
                added += kinds[fields]
                _absorb(entries, new)
    if not added:
        return unchanged
    matched = _matched(bases, entries)
    rest = [entry for position, entry in enumerate(entries) if position not in matched]
    tell(
        f"Joined by number: {', '.join(e.table.name for e in added)} to {', '.join(e.table.name for e in bases)}."
        f" Patents that matched: {len(matched):,}." + (f" Added as rows at the end: {len(rest):,}." if rest else "")
    )
    wider = {base: _widened(base, entries, rest if base is bases[-1] else [], choices) for base in bases}
    return {export: wider.get(export, export) for export in exports if export not in added}


def _filled_fields(export: Export) -> tuple[str, ...]:
    patents = export.fields.patents(export.sample())
    return tuple(name for name in _FIELDS if any(getattr(patent, name) for patent in patents))


def _entries(export: Export) -> list[_Linked]:
    """Each patent's fields, and from its rows the columns that are no field, such as labels and dates."""
    used = {p for name, found in export.layout.items() if name not in ("labels", *DETAIL_FIELDS) for p in found}
    other = [(p, name) for p, name in enumerate(export.table.header) if p not in used and name not in _FIELDS]
    fields = [name for name in (*_FIELDS, "family") if name in export.layout]
    numbers = RowNumbers(export)
    entries: list[_Linked] = []
    for batch in export.batches(details=False):
        for patent in map(batch.patents.__getitem__, batch.new):
            entries.append(_Linked(patent.id or "", [], {name: _cell(getattr(patent, name)) for name in fields}))
        for row, owner in zip(batch.rows, batch.ordinals, strict=True):
            entry = entries[owner]
            entry.numbers = entry.numbers or numbers.of(row)
            _add(entry.values, ((name, row[position]) for position, name in other))
    return entries


def _cell(value: str | tuple[str, ...] | None) -> str:
    return "; ".join(value) if isinstance(value, tuple) else value or ""


def _add(values: dict[str, Any], more: Iterable[tuple[str, Any]]) -> None:
    """Different values of one column are listed, except texts, of which the first stays."""
    for name, value in more:
        old, new = cells.shown(values.get(name)), cells.shown(value)
        if not old:
            values[name] = value
        elif new and name not in (*TEXT_FIELDS, "family") and len(old) < 50_000 and f"; {new}; " not in f"; {old}; ":
            values[name] = f"{old}; {new}"


def _absorb(entries: list[_Linked], new: list[_Linked]) -> None:
    """Add entries, as part of any that has the same id."""
    by_id = {entry.id: entry for entry in entries if entry.id}
    for entry in new:
        if entry.id in by_id:
            _add(by_id[entry.id].values, entry.values.items())
        else:
            entries.append(entry)


def _matched(bases: Sequence[Export], entries: Sequence[_Linked]) -> set[int]:
    index = NumberIndex([entry.numbers for entry in entries])
    rows = (numbers for base in bases for numbers in map(RowNumbers(base).of, base.table.rows()))
    return {found for numbers in rows for found in index.find(numbers)}


def _widened(base: Export, entries: Sequence[_Linked], rest: Sequence[_Linked], choices: Choices) -> Export:
    index = NumberIndex([entry.numbers for entry in entries])
    columns = list(dict.fromkeys(name for entry in entries for name in entry.values))
    width, numbers = len(base.table.header), RowNumbers(base)

    def rows() -> Iterator[Row]:
        for row in base.table.rows():
            values: dict[str, Any] = {}
            for found in index.find(numbers.of(row)):
                _add(values, entries[found].values.items())
            yield [*row, *(values.get(name, "") for name in columns)]
        for entry in rest:
            start = [entry.id if position == base.layout["id"][0] else "" for position in range(width)]
            yield [*start, *(entry.values.get(name, "") for name in columns)]

    def pieces() -> Iterator[Piece]:
        return pieces_of(rows())

    table = replace(base.table, header=base.table.header + columns, pieces=pieces, arrow_types=[])
    return Export(table, choices, base.fields.main_first)
