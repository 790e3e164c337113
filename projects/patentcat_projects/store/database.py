"""A project's database: its schema, its migrations and its transactions.

It uses SQLite's rollback journal. Unlike a write-ahead log, that needs no room on the disk in order to read.
"""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from patentcat.errors import ConflictError, NotFoundError

Database = sqlite3.Connection
FILE = "project.sqlite"
_PATIENCE_SECONDS = 60

MIGRATIONS = [
    """
    CREATE TABLE documents (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE exports (number INTEGER PRIMARY KEY AUTOINCREMENT, json TEXT NOT NULL, places TEXT NOT NULL);
    CREATE TABLE patents (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        export INTEGER NOT NULL REFERENCES exports,
        family INTEGER NOT NULL
    );
    CREATE TABLE records (
        patent INTEGER PRIMARY KEY REFERENCES patents ON UPDATE CASCADE ON DELETE CASCADE,
        json TEXT NOT NULL
    );
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        author TEXT NOT NULL,
        export INTEGER,
        undone INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE events (
        patent INTEGER NOT NULL REFERENCES patents ON UPDATE CASCADE ON DELETE CASCADE,
        change INTEGER NOT NULL REFERENCES changes,
        json TEXT NOT NULL,
        PRIMARY KEY (patent, change)
    ) WITHOUT ROWID;
    CREATE TABLE offers (
        patent INTEGER PRIMARY KEY REFERENCES patents ON UPDATE CASCADE ON DELETE CASCADE,
        pick TEXT NOT NULL,
        reader TEXT NOT NULL,
        at REAL NOT NULL
    );
    CREATE TABLE results (name TEXT PRIMARY KEY, content BLOB NOT NULL)
    """,
]
"""The schema's version is the number of these that have run. Never edit one that is released: add another."""


@contextmanager
def transaction(folder: Path, *, write: bool = False) -> Iterator[Database]:
    """All or nothing, and on disk once the block ends. Writers take turns, across processes too."""
    with _connection(folder, "rw") as database:
        if version(database) != len(MIGRATIONS):
            database.execute("BEGIN IMMEDIATE")
            if not version(database):
                raise _damaged("its database is empty")
            migrate(database)
            database.execute("COMMIT")
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield database
        database.execute("COMMIT")


@contextmanager
def new_database(folder: Path, schema: int | None = None) -> Iterator[Database]:
    """To be filled at the version `schema`, or else at the newest."""
    with _connection(folder, "rwc") as database:
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("BEGIN IMMEDIATE")
        migrate(database, schema)
        yield database
        database.execute("COMMIT")


def version(database: Database) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: Database, to: int | None = None) -> None:
    """Within the caller's transaction, so a migration that fails or is killed changes nothing."""
    to = to or len(MIGRATIONS)
    if max(version(database), to) > len(MIGRATIONS):
        raise ConflictError("This project was saved by a newer release of patentcat. Upgrade to open it.")
    for script in MIGRATIONS[version(database) : to]:
        for statement in script.split(";"):
            database.execute(statement)
    database.execute(f"PRAGMA user_version = {to:d}")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def _connection(folder: Path, mode: str) -> Iterator[Database]:
    address = f"{(folder / FILE).absolute().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, _PATIENCE_SECONDS, isolation_level=None, uri=True)) as database:
            for setting in "synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON":
                database.execute(f"PRAGMA {setting}")
            database.execute("PRAGMA temp_store = MEMORY")
            yield database
    except sqlite3.DatabaseError as error:
        if not folder.is_dir():
            raise NotFoundError("The project has been deleted.") from None
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or not (folder / FILE).exists():
            raise _damaged(str(error)) from None
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise OSError(errno.ENOSPC, str(error)) from None
        if name.startswith("SQLITE_BUSY"):
            raise ConflictError("Another program has the project's database locked. Try again.") from None
        raise


def _damaged(cause: str) -> ConflictError:
    return ConflictError(f"The project is damaged ({cause}). Restore it from a copy that was downloaded.")
