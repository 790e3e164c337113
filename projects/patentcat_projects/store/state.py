"""What a project is set to, as one document."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from patentcat_projects.store.database import Database, transaction


class Category(msgspec.Struct, frozen=True):
    name: str
    """A child's is `Parent > Child`."""
    description: str = ""
    keywords: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()


class State(msgspec.Struct):
    token: str = msgspec.field(default_factory=lambda: secrets.token_hex(4))
    """Marks the project's workbooks. It outlasts renaming and restoring."""
    revision: int = 0
    """Goes up with all that the sort depends on."""
    patents_revision: int = 0
    categories_revision: int = 0
    oldest_sort: int = 0
    """A sort of an earlier revision speaks of patents or categories that are gone."""
    categories: list[Category] = []
    find: str | None = None
    multi_label: bool = False
    paused: bool = False
    published: tuple[str, int] | None = None
    applicants: dict[str, str] = {}
    """For a spelling, the name that a person wants it counted under."""

    @property
    def names(self) -> list[str]:
        return [category.name for category in self.categories]


def read_state(database: Database) -> State:
    found = database.execute("SELECT json FROM documents WHERE name = 'state'").fetchone()
    return msgspec.json.decode(found[0] if found else "null", type=State)


def write_state(database: Database, state: State) -> None:
    database.execute("REPLACE INTO documents VALUES ('state', ?)", [as_json(state)])


@contextmanager
def revising(database: Database) -> Iterator[State]:
    """For a change that the sort depends on. The state comes with its new revision."""
    state = read_state(database)
    categories = (list(state.categories), state.find, state.multi_label)
    state.revision += 1
    yield state
    if categories != (state.categories, state.find, state.multi_label):
        state.categories_revision = state.revision
    if not {category.name for category in categories[0]} <= {*state.names}:
        state.oldest_sort = state.revision
    write_state(database, state)


@contextmanager
def editing(folder: Path) -> Iterator[State]:
    """For a change that the sort does not depend on."""
    with transaction(folder, write=True) as database:
        yield (state := read_state(database))
        write_state(database, state)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
