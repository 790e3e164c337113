"""A project as one ZIP file: the rows of each table as JSON lines, and the exports.

SQLite never opens a file that somebody sent. The rows go into a new database of the archive's schema, which is then
migrated like any other, and checked.
"""

import shutil
import sqlite3
import zipfile
from pathlib import Path
from typing import IO, Annotated, Literal

import msgspec

from patentcat.errors import DamagedFileError
from patentcat.service.http.errors import past_limit
from patentcat.system.zips import ZIP_DAMAGE
from patentcat_projects.store import labels, patents
from patentcat_projects.store.database import Database, migrate, new_database, transaction, version
from patentcat_projects.store.shelf import Shelf, exports_lock, name_of, sync
from patentcat_projects.store.state import read_state, write_state

_MANIFEST, _LONGEST_MANIFEST, _LONGEST_ROW = "project.json", 10_000, 1 << 28
_NOT_KEPT = ("results", "offers", "sqlite_sequence")
_DAMAGE = (*ZIP_DAMAGE, KeyError, OverflowError, UnicodeError)


class _Manifest(msgspec.Struct):
    kind: Literal["patentcat project"]
    schema: Annotated[int, msgspec.Meta(ge=1)]
    name: Annotated[str, msgspec.Meta(max_length=100, pattern=r"\A[^\x00-\x1f]+\Z")]


def write_archive(folder: Path, stream: IO[bytes]) -> None:
    with exports_lock(folder), zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with transaction(folder) as database:  # Compressing would keep others from saving labels for too long.
            manifest = _Manifest("patentcat project", version(database), name_of(folder))
            tables = {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in _tables(database)}
            exports = patents.read_exports(database)
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        for name, rows in tables.items():
            archive.writestr(f"{name}.jsonl", msgspec.json.Encoder().encode_lines(rows))
        for export in exports.values():
            archive.write(folder / export.stored_as, f"exports/{export.stored_as}")


def restore(shelf: Shelf, path: Path, name: str | None) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            # zipfile gives no more of a member than the size that it declares.
            shelf.check_room(None, sum(member.file_size for member in archive.infolist()))
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
                raise zipfile.BadZipFile("it was packed again by another method")
            with archive.open(_MANIFEST) as content:
                manifest = msgspec.json.decode(content.read(_LONGEST_MANIFEST), type=_Manifest)
            with shelf.draft(name or manifest.name) as (draft, folder), new_database(draft, manifest.schema) as base:
                _fill(base, archive)
                migrate(base)
                _check(base, shelf.settings.max_project_patents)
                for export in patents.read_exports(base).values():
                    with archive.open(f"exports/{export.stored_as}") as given:
                        with (draft / export.stored_as).open("wb") as copy:
                            shutil.copyfileobj(given, copy)
                        sync(draft / export.stored_as)
    except (*_DAMAGE, msgspec.DecodeError, sqlite3.Error) as error:
        raise DamagedFileError(
            f"This is not a whole project as patentcat saves it ({str(error)[:200]}). Download it again."
        ) from None
    return folder


def _tables(database: Database) -> list[str]:
    """In the order in which they were made, so each comes after those that it refers to."""
    names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
    return [name for (name,) in names if name not in _NOT_KEPT]


def _fill(database: Database, archive: zipfile.ZipFile) -> None:
    for table in _tables(database):
        kinds = tuple(
            (int if kind == "INTEGER" else str) if required or key else (int if kind == "INTEGER" else str) | None
            for _, _, kind, required, _, key in database.execute(f"PRAGMA table_info({table})")
        )
        decode = msgspec.json.Decoder(tuple[kinds]).decode  # type: ignore[valid-type]
        with archive.open(f"{table}.jsonl") as content:
            rows = map(decode, iter(lambda: content.readline(_LONGEST_ROW), b""))
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(kinds))})", rows)


def _check(database: Database, most_patents: int) -> None:
    """All that the rest of the code takes for granted."""
    count, low, high = database.execute("SELECT count(*), min(number), max(number) + 1 FROM patents").fetchone()
    if count > most_patents:
        raise past_limit("The project has too many patents", most_patents, "max_project_patents")
    state, families = read_state(database), patents.read_index(database).families
    places = {number for tables in patents.read_places(database).values() for table in tables for number in table}
    labels.check_history(database)
    used = {name for said in labels.judgements(database).values() for name in said.labels or ()}
    counters = database.execute("SELECT seq FROM sqlite_sequence").fetchall()
    sound = (
        (low or 0, high or 0) == (0, count)
        and len(patents.read_records(database)) == count
        and places == set(range(count))
        and ((families >= 0) & (families < count)).all()
        and used <= {*state.names}
        and state.find in (None, *state.names)
        and max(state.patents_revision, state.categories_revision, state.oldest_sort) <= state.revision
        and all(0 <= number < 2**31 for number in (state.revision, *(seq for (seq,) in counters)))
    )
    if not sound:
        raise zipfile.BadZipFile("its parts do not agree")
    # A model of that name here may be somebody else's.
    state.paused, state.published = False, None
    write_state(database, state)
