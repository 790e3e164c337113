"""The model behind a project's sort. It is a bundle inside the project, where `/classify` never looks."""

import secrets
import shutil
from pathlib import Path

import numpy as np

from patentcat.bundles.format import read_bundle, write_bundle
from patentcat.errors import BundleError
from patentcat.kernels.arrays import Floats
from patentcat.model.model import Model
from patentcat_projects.store.snapshot import Snapshot, remembered

_PREFIX, _PROBABILITIES = "model-", "probabilities.npy"


def save_draft(view: Snapshot, model: Model, probabilities: Floats) -> str:
    """The draft of the present sort stays until the next time, since a request may be about to read it."""
    earlier = view.folder / view.sort.model if view.sort else None
    drop_drafts(view.folder, but_for=earlier)
    (draft := view.folder / f"{_PREFIX}{secrets.token_hex(8)}").mkdir()
    write_bundle(model, draft, beside=earlier)
    np.save(draft / _PROBABILITIES, probabilities.astype(np.float32))
    return draft.name


def drop_drafts(folder: Path, but_for: Path | None = None) -> None:
    for draft in folder.glob(f"{_PREFIX}*"):
        if draft != but_for:
            shutil.rmtree(draft, ignore_errors=True)


def draft_model(view: Snapshot) -> Model | None:
    """None if there is no sort, or its model is lost."""
    if not (sort := view.sort):
        return None
    try:
        return remembered(view.folder, "model", sort.model, lambda: read_bundle(view.folder / sort.model))
    except BundleError:
        return None


def draft_probabilities(view: Snapshot) -> Floats | None:
    """[patent, class], with NaN for the patents that came after the sort."""
    try:
        table = np.load(view.folder / view.sort.model / _PROBABILITIES) if view.sort else None
    except (OSError, ValueError, EOFError):
        return None
    return None if table is None else np.pad(table, ((0, len(view) - len(table)), (0, 0)), constant_values=np.nan)
