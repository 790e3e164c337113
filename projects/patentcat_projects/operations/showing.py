"""Patents as the API gives them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from patentcat.model.scope import OFF_TOPIC
from patentcat.patent import CODE_FIELDS, Patent
from patentcat.taxonomy.scheme import NO_SCHEME, installed_scheme
from patentcat_projects.operations.labelling import offer
from patentcat_projects.operations.selecting import ordered, select
from patentcat_projects.schemas.patents import (
    NextPatents,
    PatentDetails,
    PatentList,
    PatentQuery,
    PatentRow,
    Suggestion,
)
from patentcat_projects.store.database import Database, transaction
from patentcat_projects.store.drafts import draft_model
from patentcat_projects.store.labels import history
from patentcat_projects.store.patents import read_patents
from patentcat_projects.store.snapshot import Snapshot, snapshot
from patentcat_projects.store.state import read_state

_HIDDEN = dict.fromkeys(("decided_by", "guess", "probability", "probabilities", "explanation"))
_MOST_RELATIVES = 200


def list_patents(folder: Path, query: PatentQuery) -> PatentList:
    view, numbers = select(folder, query)
    with _again(view) as database:
        numbers = ordered(view, database, numbers, query.order)[:: -1 if query.reverse else 1]
        patents = read_patents(database, page := numbers[query.offset : query.offset + query.limit].tolist())
    model = draft_model(view) if patents else None
    notes = model.predict(patents).notes if model else [list(patent.warnings) for patent in patents]
    rows = [PatentRow(**_row(view, *row)) for row in zip(page, patents, notes, strict=True)]
    return PatentList(total=len(numbers), patents=rows)


def show_patent(folder: Path, id_: str) -> PatentDetails:
    with snapshot(folder) as view:
        number = view.number_of(id_)
    return PatentDetails(**_details(view, number))


def next_patents(folder: Path, count: int, reader: str) -> NextPatents:
    view, picks = offer(folder, count, reader)
    return NextPatents(
        patents=[
            Suggestion(**_details(view, number, hidden=random), picked="random" if random else "model")
            for number, random in picks.items()
        ]
    )


@contextmanager
def _again(view: Snapshot) -> Iterator[Database]:
    """A later transaction, in which the snapshot's numbers still mean the same patents."""
    with transaction(view.folder) as database:
        view.check_patents(read_state(database))
        yield database


def _row(view: Snapshot, number: int, patent: Patent, notes: Sequence[str]) -> dict[str, Any]:
    given, guess, sure = view.labels.get(number), view.guess(number), float(view.confidence[number])
    return {
        "id": view.index.ids[number],
        "title": patent.title,
        "abstract": patent.abstract,
        "date": patent.date or None,
        "applicants": patent.applicants,
        "labels": (guess or ()) if given is None else given,
        "decided_by": "user" if given is not None else "model" if guess is not None else None,
        "guess": guess,
        "probability": None if np.isnan(sure) else round(sure, 4),
        "note": "; ".join(note for note in notes if note != OFF_TOPIC or view.off_topic[number]),
        "off_topic": bool(view.off_topic[number]),
        "doubtful": bool(view.doubtful[number]),
        "skipped": bool(view.skipped[number]),
    }


def _details(view: Snapshot, number: int, *, hidden: bool = False) -> dict[str, Any]:
    with _again(view) as database:
        [patent], events = read_patents(database, [number]), history(database, number)
    model = None if hidden else draft_model(view)
    found = model.predict([patent], explain=True) if model else None
    result = found.results()[0] if found else {}
    relatives = np.flatnonzero(view.index.families == view.index.families[number])[:_MOST_RELATIVES].tolist()
    details = _row(view, number, patent, found.notes[0] if found else patent.warnings)
    details |= {field: _titled(getattr(patent, field)) for field in CODE_FIELDS}
    details |= {
        "claims": patent.claims,
        "country": patent.country or None,
        "link": patent.link if patent.link.lower().startswith(("https://", "http://")) else None,
        "family": [view.index.ids[other] for other in relatives if other != number],
        "probabilities": result.get("probabilities"),
        "explanation": result.get("explanation"),
        "history": [
            {"labels": event.judgement.labels, "at": event.at, "by": event.author, "undone": event.undone}
            for event in events
        ],
    }
    return details | _HIDDEN | {"labels": [], "off_topic": False} if hidden else details


def _titled(symbols: Sequence[str]) -> list[dict[str, str | None]]:
    scheme = installed_scheme() or NO_SCHEME
    return [{"symbol": symbol, "title": scheme.title(symbol) or None} for symbol in symbols]
