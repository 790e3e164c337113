"""Scoring a trained model on labelled patents."""

from collections.abc import Sequence
from typing import Any

from patentcat.errors import InputError, did_you_mean
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat_training.data.categories import Category
from patentcat_training.data.relabelling import Relabeller
from patentcat_training.evaluation.scores import score


def evaluate(model: Model, patents: Sequence[Patent]) -> tuple[Predictions, dict[str, Any]]:
    """The predictions, and their scores with `warnings` about what makes those misleading."""
    described = [Category(**fields) for fields in model.data.get("categories", ())]
    names = Relabeller(
        list(({name: Category(name) for name in model.classes} | {c.name: c for c in described}).values())
    )
    patents = names.relabelled([patent for patent in patents if patent.labels is not None])
    if not patents:
        raise InputError("None of the patents has a label to compare with.")
    predictions = model.predict(patents, breakdown=True)
    scores, warnings = score([predictions]), unknown_overlap(model)
    if seen := sum(map(model.has_seen, patents)):
        warnings.append(
            f"The model was trained on {seen:,} of these {len(patents):,} patents, or on their families,"
            " so the scores are too good."
        )
    if unknown := list(scores["classes"])[len(model.classes) :]:
        count = f" ({len(unknown)} such labels)" if len(unknown) > 1 else ""
        warnings.append(
            f"The model has no class {unknown[0]!r}{count}; those patents count as wrong."
            + did_you_mean(unknown[0], model.classes)
        )
    about = {"model": {"name": model.name, "version": model.version}, "seen_in_training": seen}
    return predictions, {**about, **scores, "warnings": warnings}


def unknown_overlap(model: Model) -> list[str]:
    """A warning for a model that was exported without the fingerprints of its training patents."""
    if len(model.seen) or not model.data.get("patents"):
        return []
    return [
        f"{model.name}@{model.version} came without the list of its training patents."
        " If any of these patents are among them, its scores are too good."
    ]
