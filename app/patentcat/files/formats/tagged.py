"""Text with one field a line: RIS, Web of Science (Derwent Innovations Index) and CNKI."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from patentcat.errors import DamagedFileError, LimitError
from patentcat.files.tables.limits import LONGEST_CELL, MOST_COLUMNS
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import Piece, Table, pieces_of


class TagSet(NamedTuple):
    start: re.Pattern[str]
    """Finds a record's first line among the first lines of a file."""
    line: re.Pattern[str]
    """Gives a tag and its value. Any other line goes on with the last value."""
    end: str | None
    """The tag that ends a record. Without one, a record ends where its first tag comes again."""
    columns: Mapping[str, str]
    """Names for tags. Any other tag is its column's name."""
    derived: tuple[tuple[str, str, re.Pattern[str]], ...] = ()
    """Columns that are part of another: the name, the other's name, and what finds the part."""


def _named(pairs: str) -> dict[str, str]:
    return dict(pair.strip().split(" ", 1) for pair in pairs.split("|"))


_DATE = re.compile(r"(\d\d [A-Z][a-z]{2} \d{4})")
_DIALECTS = (
    TagSet(
        re.compile(r"^TY {1,2}[-\u2013] \w+\s*$", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9]) {1,2}[-\u2013](?: |$)(.*)"),
        "ER",
        _named(
            """IS publication number | SN patent number | M1 application number | TI title | T1 title | AB abstract
            | N2 abstract | AU inventors | A1 inventors | PB applicants | A2 applicants | DA publication date
            | Y1 publication date | PY year | Y2 filing date | KW keywords | UR link | N1 notes | ID reference
            | TY type | CY place"""
        ),
    ),
    TagSet(
        re.compile(r"^PT [A-Z]\s*\n[A-Z][A-Z0-9] ", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
        "ER",
        _named(
            """PN publication number | TI title | AB abstract | IP IPC | AU inventors | AE applicants | PT type
            | GA Derwent accession number | DC Derwent class codes | MC Derwent manual codes | PD publication details
            | AD application details | PI priority details | FS field of search | CP cited patents
            | CR cited articles | DS designated states"""
        ),
        (
            ("application number", "application details", re.compile(r"^\S+ +([A-Z]{2}\S+)")),
            ("priority date", "priority details", _DATE),
            ("filing date", "application details", _DATE),
            ("publication date", "publication details", _DATE),
        ),
    ),
    TagSet(
        re.compile(r"^[A-Za-z]+-[\u4e00-\u9fff]+[:\uff1a].*\n[A-Za-z]+-[\u4e00-\u9fff]+[:\uff1a]", re.MULTILINE),
        re.compile(r"([A-Za-z]+)-[\u4e00-\u9fff()/]+[:\uff1a](.*)"),
        None,
        _named(
            """PubNo publication number | Title title | Summary abstract | Claims claims | Applicant applicants
            | Author inventors | PubTime publication date"""
        ),
    ),
)
_ABOUT_THE_FILE = ("FN", "VR", "EF")


def dialect_of(head: str) -> TagSet | None:
    """The kind of tagged text that starts so, if it is one."""
    start = "\n".join(line for line in head[:5000].replace("\xa0", " ").splitlines() if line.strip()).split("\n")[:8]
    return next((dialect for dialect in _DIALECTS if dialect.start.search("\n".join(start))), None)


def table(source: Source, lines: Callable[[], Iterator[str]], dialect: TagSet) -> Table:
    # Any record may bring a new tag, so the header takes a pass of its own.
    seen: dict[str, str] = {}
    for record in _records(source.name, lines(), dialect):
        seen |= record
        if len(seen) > MOST_COLUMNS:
            raise LimitError(f"{source.name} has over {MOST_COLUMNS:,} different tags.")
    header = list(seen)

    def pieces() -> Iterator[Piece]:
        records = _records(source.name, lines(), dialect)
        return pieces_of([record.get(column, "") for column in header] for record in records)

    return Table(source.name, header, pieces, source.progress)


def _records(name: str, lines: Iterator[str], dialect: TagSet) -> Iterator[dict[str, str]]:
    record: dict[str, list[str]] = {}
    value: list[str] = []
    size = 0
    for number, line in enumerate(lines, 1):
        size += len(line)
        if size > LONGEST_CELL:
            raise LimitError(f"{name}, line {number}: a record is past the limit of {LONGEST_CELL:,} characters.")
        if not (match := dialect.line.match(line.replace("\xa0", " ").rstrip())):
            value.append(line)
            continue
        tag, column = match[1], dialect.columns.get(match[1], match[1])
        if record and (tag == dialect.end or column == next(iter(record))):
            yield _finished(record, dialect)
            record, size = {}, 0
        value = [] if tag == dialect.end or tag in _ABOUT_THE_FILE else record.setdefault(column, [])
        value.append(match[2])
    if record and dialect.end:
        raise DamagedFileError(f"{name} is cut off: its last record has no line {dialect.end}.", "Export it again.")
    if record:
        yield _finished(record, dialect)


def _finished(record: dict[str, list[str]], dialect: TagSet) -> dict[str, str]:
    cells = {
        column: (" " if column in ("title", "abstract") else "\n").join(filter(None, map(str.strip, lines)))
        for column, lines in record.items()
    }
    return cells | {
        name: part[1] for name, whole, find in dialect.derived if (part := find.search(cells.get(whole, "")))
    }
