"""The numbers that a row gives its patent, and those of the publications that it is related to."""

import re

from patentcat.files.columns.export import Export
from patentcat.files.tables import cells, names
from patentcat.files.tables.table import Row
from patentcat.publications import Number, is_identifier

_APPLICATION = re.compile(
    r"(?:\w*?)(?:application|appln|appl)(?:number|no|nr|referencedocnumber)(?:text|s)?"
    r"|anmeldenummer|申请号|出願番号|출원번호"
)
_MEMBERS = re.compile(r"\w*family(?:patent)?members?(?:numbers?)?|related|familienmitglieder|\w*同族(?:专利)?")
_WIDER_FAMILY = re.compile(r"extended|inpadoc|扩展", re.IGNORECASE)
_APPLICATION_NUMBER = re.compile(r"([A-Z]{2}(?![A-Z]))?\W*(\S*\d.*?)(?:\W*[A-Z]\d?)?(?:\s+(?:19|20)\d{6})?")
_PUBLICATION_TAG = re.compile(r"^\([A-Z]{2}[^()]*\)\s+")
"""Orbit first names the publication that a cell is taken from."""
_APPLICATION_MARK = "APPLICATION "


class RowNumbers:
    def __init__(self, export: Export) -> None:
        header, found = export.table.header, export.layout.get("id", [])
        ranks = [names.rank(header[position], "id") or 0 for position in found]
        self._ids = [p for p, rank in zip(found, ranks, strict=True) if rank < names.FIRST_WEAK_ID] or found[:1]
        self._countries = export.layout.get("country", ())
        keys = [names.key(name[:100]) for name in header]
        columns = (p for p, name in enumerate(header) if not names.is_about_other_documents(name))
        self._applications = [p for p in columns if _APPLICATION.fullmatch(keys[p])][:1]
        members = [position for position, key in enumerate(keys) if _MEMBERS.fullmatch(key)]
        self._members = [p for p in members if not _WIDER_FAMILY.search(header[p])] or members

    def of(self, row: Row) -> list[Number]:
        country = next((code for p in self._countries if len(code := cells.plain(row[p]).upper()) == 2), "")
        numbers = [Number.of(written, country) for p in self._ids for written in cells.identifiers(row[p])]
        # Beside a publication number, a bare "id" is a row count that means nothing in another file.
        return [number for number in numbers if number.country] or numbers

    def related(self, row: Row, numbers: list[Number]) -> list[str]:
        """Keys for `Patent.related`."""
        listed = [written for p in self._members for cell in _members(row[p]) for written in _parts(cell)]
        keys = [number.key for number in (*numbers, *map(Number.of, listed)) if number.country]
        keys += [written for written in listed if written.startswith(_APPLICATION_MARK)]
        for position in self._applications:
            keys += _application_keys(row[position], numbers[0].country if numbers else "")
        return keys


def _application_keys(value: object, country: str) -> list[str]:
    """The key of the cell's first application, if it has one."""
    written = cells.identifier(_PUBLICATION_TAG.sub("", "\n".join(cells.strings(value)))).upper()
    match = _APPLICATION_NUMBER.fullmatch(written[:60])
    if not (match and is_identifier(written)):
        return []
    country, digits = match[1] or country, re.sub(r"\D", "", match[2])
    if country == "US" and len(digits) == 12:  # DOCDB, and so Lens, puts the year before the series and serial.
        digits = digits[4:]
    return [f"{_APPLICATION_MARK}{country}{serial}"] if len(serial := digits.lstrip("0")) >= 5 else []


def _members(value: object) -> list[str]:
    """Lens lists each member as an object."""
    if isinstance(value, list) and all(isinstance(item, dict) and "document_id" in item for item in value):
        parts = ("jurisdiction", "doc_number", "kind")
        return ["".join(str(item["document_id"].get(part, "")) for part in parts) for item in value]
    return cells.strings(value)


def _parts(cell: str) -> list[str]:
    return [number for part in cell.split(";") for number in cells.identifiers(part)]
