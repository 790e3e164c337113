"""The columns of the inputs, as they go into a table of results."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from patentcat.files.columns.earlier_results import result_columns
from patentcat.files.columns.export import Export
from patentcat.files.columns.fields import Fields
from patentcat.files.tables.table import Row
from patentcat.files.writers import Block, Column

_SOURCE = "source file"


class InputColumns:
    """The columns of every input, those of one name shared; and, of several inputs, which a row is from.

    Earlier results are left out, unless `with_results` is set, and so are the columns named in `without`.
    """

    def __init__(self, exports: Sequence[Export], *, with_results: bool = False, without: Sequence[str] = ()) -> None:
        self._with_results, self._without = with_results, without
        kinds: dict[tuple[str, int], set[Any]] = {}
        for table in (export.table for export in exports):
            for key, position in self._kept(table.header).items():
                kinds.setdefault(key, set()).add(table.arrow_types[position] if table.arrow_types else None)
        self._several = len(exports) > 1
        kinds |= {(_SOURCE, 0): {None}} if self._several else {}
        self._keys = list(kinds)
        self.columns = [Column(name, arrow_type=min(k) if len(k) == 1 else None) for (name, _), k in kinds.items()]

    def block(self, fields: Fields, rows: Sequence[Row]) -> Block:
        given, positions = list(zip(*rows, strict=True)), self._kept(fields.header)
        return [
            given[positions[key]]
            if rows and key in positions
            else [fields.name if key == (_SOURCE, 0) else None] * len(rows)
            for key in self._keys
        ]

    def _kept(self, header: Sequence[str]) -> dict[tuple[str, int], int]:
        results = () if self._with_results else result_columns(header)
        return {key: p for key, p in _numbered(header).items() if p not in results and key[0] not in self._without}


def _numbered(header: Sequence[str]) -> dict[tuple[str, int], int]:
    """Each column's position, by its name and by how many columns before it have that name."""
    seen: Counter[str] = Counter()
    positions = {}
    for position, name in enumerate(header):
        positions[name, seen[name]] = position
        seen[name] += 1
    return positions
