"""Splitting a category. Its labels go to the likeliest parts, marked for a person to check again."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from patentcat.errors import ConflictError, InputError, LimitError
from patentcat.patent import Patent
from patentcat_projects.operations.categories import CategoryNames, name_key, tidied
from patentcat_projects.schemas.projects import MOST_CATEGORIES, Split
from patentcat_projects.store import labels
from patentcat_projects.store.patents import read_patents
from patentcat_projects.store.snapshot import Snapshot, snapshot
from patentcat_projects.store.state import Category, State, revising


def prepare(folder: Path, given: Split) -> tuple[list[Category], dict[str, Patent]]:
    """The parts, and by id the patents that are to be shared among them."""
    parts = tidied(given.into)
    with snapshot(folder) as view:
        numbers = _labelled_as(view, _checked(view.state, given.name, parts))
        return parts, dict(zip((view.index.ids[n] for n in numbers), read_patents(view.database, numbers), strict=True))


def split(folder: Path, name: str, parts: Sequence[Category], guesses: Mapping[str, str | None]) -> None:
    """A patent without a guess goes to the first part."""
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        at = state.names.index(name := _checked(state, name, parts))
        state.categories[at : at + 1] = parts
        state.find = state.find if state.find in state.names else None
        changed = {
            number: replace(labels.renamed(view.judgements[number], {name: part}), recheck=True, confirmed=False)
            for number in _labelled_as(view, name)
            for part in [guesses.get(view.index.ids[number]) or parts[0].name]
        }
        labels.record(view.database, changed, "a split")


def _checked(state: State, name: str, parts: Sequence[Category]) -> str:
    """The category's name, as the project spells it."""
    name = CategoryNames(state).find(name)
    if len(parts) < 2:
        raise InputError("Give two or more different names to split a category into.")
    if len(state.names) + len(parts) - 1 > MOST_CATEGORIES:
        raise LimitError(f"A project has at most {MOST_CATEGORIES:,} categories.")
    others = {name_key(other) for other in state.names if other != name}
    if taken := [part.name for part in parts if name_key(part.name) in others]:
        raise ConflictError(f"There is a category {taken[0]!r} already. Split under a new name, then merge the two.")
    return name


def _labelled_as(view: Snapshot, name: str) -> list[int]:
    return [number for number, names in view.labels.items() if name in names]
