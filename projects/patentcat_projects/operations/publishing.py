"""Pausing a project's training, and the name that its model is published under."""

import re
from pathlib import Path

from patentcat.bundles.store import Store, check_name
from patentcat.errors import ConflictError
from patentcat_projects.store.database import transaction
from patentcat_projects.store.shelf import name_of
from patentcat_projects.store.state import editing, read_state


def set_paused(folder: Path, paused: bool) -> None:
    with editing(folder) as state:
        state.paused = paused


def model_name(folder: Path, models: Store, given: str | None) -> str:
    """Another model gets a new version only if the user names it."""
    if given:
        check_name(given)
        return given
    with transaction(folder) as database:
        if published := read_state(database).published:
            return published[0]
    name = re.sub(r"[^\w-]+", "-", name_of(folder)).strip("-") or "project"
    if name.casefold() in map(str.casefold, models.names()):
        raise ConflictError(
            f"There is a model {name!r} already, which this project did not publish. Name the model: another name"
            " makes a new one, and this name replaces what it serves."
        )
    return name
