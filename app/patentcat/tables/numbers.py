"""Finds a publication by its number, however the number is spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from patentcat.tables import cells, names
from patentcat.tables.export import Export
from patentcat.tables.table import Row

_NUMBER = re.compile(r"([A-Z]{2})?(RE|PP|[DHST])?(\d{4,15})(?:([A-Z]\d?)(?:(?:19|20)\d{6})?)?")
# These offices have given the same digits to unrelated applications, grants and utility models.
_KIND_MATTERS = ("CN", "JP", "KR", "TW")


class Number(NamedTuple):
    """`US 2017/0285738 A1` has the serial 2017285738. Country and kind may be empty."""

    country: str
    serial: str
    kind: str
    written: str

    @classmethod
    def of(cls, written: str, country: str = "") -> "Number":
        text = re.sub(r"^特[開表許]第?", "JP", unicodedata.normalize("NFKC", written).upper())
        match = _NUMBER.fullmatch(re.sub(r"[\W_号]", "", text))
        if not match:
            return cls("", text.lstrip("0") or text, "", written)
        country, digits = match[1] or country, match[3]
        if country == "WO" and len(digits) in (7, 8):
            digits = ("19" if digits[:2] >= "78" else "20") + digits
        elif country == "KR" and len(digits) in (9, 13) and digits[:2] in ("10", "20"):
            digits = digits[2:]
        if len(digits) >= 9 and digits[:2] in ("19", "20") and country in ("", "US", "WO", "KR", "JP"):
            # A year and a serial number, which databases pad to different widths.
            digits = digits[:4] + digits[4:].lstrip("0").zfill(6)
        return cls(country, (match[2] or "") + digits.lstrip("0"), match[4] or "", written)

    def may_be(self, other: "Number") -> bool:
        """Whether two numbers with one serial are the same application, at whatever stage."""
        if not (self.country and other.country):
            return self.country == other.country or len(self.serial) >= 6
        reused = self.country in _KIND_MATTERS and len(self.serial) < 9 and self.kind and other.kind
        return self.country == other.country and not (reused and self.kind[0] != other.kind[0])


def row_numbers(export: Export, row: Row) -> list[Number]:
    """Every number that a row gives its patent."""
    header, found = export.table.header, export.layout.get("id", [])
    ranks = [names.rank(header[position], "id") or 0 for position in found]
    found = [p for p, rank in zip(found, ranks, strict=True) if rank < names.FIRST_WEAK_ID] or found[:1]
    countries = [cells.plain(row[position]).upper() for position in export.layout.get("country", ())]
    country = next((code for code in countries if len(code) == 2), "")
    numbers = [Number.of(written, country) for p in found for written in cells.identifiers(row[p])]
    # Beside a publication number, a bare "id" is a row count that means nothing in another file.
    return [number for number in numbers if number.country] or numbers


class NumberIndex:
    """The rows of a file, by their numbers."""

    def __init__(self, rows: Sequence[Sequence[Number]]) -> None:
        self._by_serial: dict[str, list[tuple[Number, int]]] = defaultdict(list)
        for row, numbers in enumerate(rows):
            for number in numbers:
                self._by_serial[number.serial].append((number, row))

    def find(self, numbers: Sequence[Number]) -> list[int]:
        """The rows for any of these numbers. The same kind code goes before another stage."""
        rows: set[int] = set()
        for number in numbers:
            near = [(other, row) for other, row in self._by_serial.get(number.serial, ()) if number.may_be(other)]
            if same := [row for other, row in near if other[:3] == number[:3]]:
                rows.update(same)
            elif number.country or len({other.country for other, _ in near}) == 1:
                rows.update(row for _, row in near)
        return sorted(rows)
