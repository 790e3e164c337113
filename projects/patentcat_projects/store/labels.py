"""Labels, as a history. Each change adds an event for its patents, and the last that is not undone holds."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from patentcat.errors import NotFoundError
from patentcat.picks import RANDOM, Pick
from patentcat_projects.store.database import Database, now
from patentcat_projects.store.state import as_json


class Judgement(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What people have said of a patent."""

    labels: tuple[str, ...] | None = None
    pick: str = ""
    """How it was picked for labelling: see `patentcat.picks`."""
    skipped: bool = False
    recheck: bool = False
    """Whether the label comes from splitting a category, and nobody has looked at it since."""
    confirmed: bool = False
    """Whether a person gave it a label for a second time."""


class Event(NamedTuple):
    judgement: Judgement
    at: str
    author: str
    export: int | None
    undone: bool


UNJUDGED = Judgement()
_decode = msgspec.json.Decoder(Judgement).decode
_EVENTS = "events JOIN changes ON changes.number = change"


def is_random(pick: str) -> bool:
    return (read := Pick.read(pick)) is not None and read.how == RANDOM


def judgements(database: Database) -> dict[int, Judgement]:
    """By patent, for each that has a history, from the one judged longest ago."""
    rows = database.execute(
        f"SELECT patent, json, max(change) FROM {_EVENTS} WHERE NOT undone GROUP BY 1 ORDER BY 3, 1"
    )
    return {patent: _decode(json) for patent, json, _ in rows}


def record(database: Database, given: Mapping[int, Judgement], author: str, export: int | None = None) -> int:
    """Add a change, and give its number. `export` is the one that brought these labels."""
    change = database.execute("INSERT INTO changes (at, author, export) VALUES (?, ?, ?)", [now(), author, export])
    rows = ((patent, change.lastrowid, as_json(judgement)) for patent, judgement in given.items())
    database.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
    return change.lastrowid or 0


def undo(database: Database, change: int) -> None:
    if not database.execute("UPDATE changes SET undone = 1 WHERE number = ?", [change]).rowcount:
        raise NotFoundError(f"There is no change {change}.")


def history(database: Database, patent: int) -> list[Event]:
    """The newest first."""
    query = f"SELECT json, at, author, export, undone FROM {_EVENTS} WHERE patent = ? ORDER BY change DESC"
    return [Event(_decode(json), *rest) for json, *rest in database.execute(query, [patent])]


def check_history(database: Database) -> None:
    """Raises `msgspec.DecodeError` if an event cannot be read."""
    for (json,) in database.execute("SELECT DISTINCT json FROM events"):
        _decode(json)


def from_exports(database: Database) -> set[tuple[int, tuple[str, ...] | None]]:
    """Each patent with each set of labels that an export has given it."""
    rows = database.execute(f"SELECT patent, json FROM {_EVENTS} WHERE export IS NOT NULL AND NOT undone")
    return {(patent, _decode(json).labels) for patent, json in rows}


def given_by_people(database: Database) -> set[int]:
    """The patents whose present state does not come from an export."""
    rows = database.execute(f"SELECT patent, export, max(change) FROM {_EVENTS} WHERE NOT undone GROUP BY patent")
    return {patent for patent, export, _ in rows if export is None}


def rename(database: Database, names: Mapping[str, str]) -> None:
    """Throughout the history, so that undoing brings no former name back."""
    rows = [(_decode(json), *key) for json, *key in database.execute("SELECT json, patent, change FROM events")]
    database.executemany(
        "UPDATE events SET json = ? WHERE patent = ? AND change = ?",
        (
            (as_json(renamed(judgement, names)), *key)
            for judgement, *key in rows
            if not names.keys().isdisjoint(judgement.labels or ())
        ),
    )


def renamed(judgement: Judgement, names: Mapping[str, str]) -> Judgement:
    labels = judgement.labels and tuple(dict.fromkeys(names.get(name, name) for name in judgement.labels))
    return msgspec.structs.replace(judgement, labels=labels)
