"""Scoring a trained model on labelled patents."""

from collections.abc import Sequence
from typing import Any

from patentcat.errors import InputError, did_you_mean
from patentcat.files.labels.label_names import label_key
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat_training.evaluation.scores import score


def evaluate(model: Model, patents: Sequence[Patent]) -> tuple[Predictions, dict[str, Any]]:
    """The predictions, and their scores with `warnings` about what makes those misleading."""
    spelled = {label_key(name): name for name in model.classes}
    patents = [
        patent._replace(labels=tuple(x if x in model.classes else spelled.get(label_key(x), x) for x in patent.labels))
        for patent in patents
        if patent.labels is not None
    ]
    if not patents:
        raise InputError("None of the patents has a label to compare with.")
    predictions = model.predict(patents, breakdown=True)
    scores, warnings = score([predictions]), []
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
