"""A project's patents, numbered from 0 without gaps, and the exports that they came in."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from patentcat.kernels.arrays import Ints
from patentcat.patent import Patent
from patentcat.publications import Number
from patentcat_projects.store.database import Database
from patentcat_projects.store.state import as_json

_STORED = [name for name in Patent._fields if name not in ("labels", "picked")]
_Record: Any = msgspec.defstruct(
    "Record",
    [
        *((name, Patent.__annotations__[name], Patent._field_defaults[name]) for name in _STORED),
        ("numbers", tuple[Number, ...], ()),
    ],
    omit_defaults=True,
    gc=False,
)
"""Fields are stored by name, so a `Patent` may gain one without a migration."""
_decode = msgspec.json.Decoder(_Record).decode


class StoredExport(msgspec.Struct):
    file: str
    stored_as: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{16}(\.[a-z0-9]{1,8}){0,2}\Z")]
    added: str
    columns: dict[str, list[str]]
    patents: int
    labels: int
    notes: list[str]


class Index(NamedTuple):
    """An entry for each patent."""

    ids: list[str]
    exports: Ints
    """The one that brought it first."""
    families: Ints


def read_index(database: Database) -> Index:
    rows = database.execute("SELECT id, export, family FROM patents ORDER BY number").fetchall()
    return Index([row[0] for row in rows], *(np.array([row[at] for row in rows], np.int64) for at in (1, 2)))


def read_records(database: Database, numbers: Iterable[int] | None = None) -> list[tuple[Patent, Sequence[Number]]]:
    """The patents without labels, each with its publication numbers."""
    if numbers is None:
        rows = database.execute("SELECT json FROM records ORDER BY patent").fetchall()
    else:
        rows = [database.execute("SELECT json FROM records WHERE patent = ?", [n]).fetchone() for n in numbers]
    records = (msgspec.structs.asdict(_decode(json)) for (json,) in rows)
    return [(Patent(**fields), numbers) for fields in records for numbers in [fields.pop("numbers")]]


def read_patents(database: Database, numbers: Iterable[int] | None = None) -> list[Patent]:
    return [patent for patent, _ in read_records(database, numbers)]


def read_titles(database: Database) -> list[str]:
    rows = database.execute("SELECT json_extract(json, '$.title') FROM records ORDER BY patent")
    return [title or "" for (title,) in rows]


def encode_record(patent: Patent, numbers: Sequence[Number]) -> str:
    return as_json(_Record(*[getattr(patent, name) for name in _STORED], numbers))


def read_exports(database: Database) -> dict[int, StoredExport]:
    rows = database.execute("SELECT number, json FROM exports ORDER BY number")
    return {number: msgspec.json.decode(json, type=StoredExport) for number, json in rows}


def read_places(database: Database) -> dict[int, list[list[int]]]:
    """For each export, each of its tables and each patent of that table: the patent's number."""
    rows = database.execute("SELECT number, places FROM exports ORDER BY number")
    return {number: msgspec.json.decode(places, type=list[list[int]]) for number, places in rows}


def remove_export(database: Database, export: int) -> None:
    """With the patents that no other export has. The rest move up to close the gaps."""
    places = read_places(database)
    del places[export]
    first = {number: other for other in reversed(places) for table in places[other] for number in table}
    moved = {old: new for new, old in enumerate(sorted(first))}
    gone = [row for row in database.execute("SELECT number FROM patents") if row[0] not in first]
    database.executemany("DELETE FROM patents WHERE number = ?", gone)
    rows = ((new, first[old], old) for old, new in moved.items())
    database.executemany("UPDATE patents SET number = ?, export = ? WHERE number = ?", rows)
    for other, tables in places.items():
        renumbered = as_json([[moved[number] for number in table] for table in tables])
        database.execute("UPDATE exports SET places = ? WHERE number = ?", [renumbered, other])
    database.execute("DELETE FROM exports WHERE number = ?", [export])


def set_families(database: Database, families: Sequence[int]) -> None:
    rows = ((family, number) for number, family in enumerate(families))
    database.executemany("UPDATE patents SET family = ?1 WHERE number = ?2 AND family != ?1", rows)
