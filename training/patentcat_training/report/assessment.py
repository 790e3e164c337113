"""All that training says of a model: its scores, the estimates for the export, and the summary."""

from collections.abc import Sequence
from typing import Any

from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.picks import RANDOM
from patentcat_training.cross_validation import CrossValidated
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.sample import random_sample
from patentcat_training.evaluation.estimates import estimate, is_same_size, sample_record
from patentcat_training.evaluation.parents import judged_labels
from patentcat_training.evaluation.scores import score
from patentcat_training.labelling.screening import screening_status, searched_for, sentences
from patentcat_training.report.curve import learning_curve
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.summary import next_step, summary

_CHUNK = 4096


def assess(tested: CrossValidated, *, with_curve: bool = False) -> dict[str, Any]:
    """A model's `scores`. One that has too few labels to be tested has none."""
    if not tested.held_out:
        return {}
    data = tested.fitted.data
    scores: dict[str, Any] = {"method": tested.method, **score(tested.held_out)}
    for name, size in data.class_sizes().items():
        scores["classes"][name]["labelled"] = size
    scores |= _from_sample(tested.fitted.model(), tested.held_out, data)
    if category := searched_for(data.patents):
        # A caller that has sorted the pool has the predictions for a threshold, and need not wait for them twice.
        model = tested.fitted.model() if tested.pool_labels is None else None
        scores["screening"] = screening_status([*data.patents, *data.pool], category, model=model)
    if with_curve:
        scores |= learning_curve(data)
    return with_summary(tested.held_out, scores, training=True)


def with_summary(folds: Sequence[Predictions], scores: dict[str, Any], *, training: bool = False) -> dict[str, Any]:
    """The scores with their `basis`, which says what they are of, and the sentences of their `summary`."""
    found = Outcomes(folds, scores["classes"])
    picked = sum(bool(patent.picked and patent.picked.how != RANDOM) for patent in found.patents)
    basis = (
        f"Of the labelled patents, {picked:,} were picked to teach the model, so scores on them are not those on"
        " your export, and may fall as the model gets better."
        if picked
        else "The scores hold for an export that is like the labelled patents, with the same mix of classes."
    )
    scores = scores | {"basis": basis}
    if status := scores.get("screening"):
        # Those read are the hardest to tell from the relevant, so recall among them is not the share found.
        return scores | {"summary": sentences(status)}
    said = summary(found, scores, picked=bool(picked))
    return scores | {"summary": [*said, next_step(found, scores)] if training else said}


def _from_sample(model: Model, held_out: Sequence[Predictions], data: Dataset) -> dict[str, Any]:
    """The sample is judged by its out-of-fold predictions, since the model itself has learnt its labels."""
    patents = [patent for fold in held_out for patent in fold.patents]
    if not (rows := random_sample(patents)):
        return {}
    said, wanted = [labels for fold in held_out for labels in fold.labels], data.categories.to_predict
    given = [labels for fold in held_out for labels in judged_labels(fold)]
    sample = [(wanted(given[row]), said[row]) for row in rows]
    drawn = [patents[row] for row in rows]
    export = max(patent.picked.among for patent in drawn if patent.picked) or None
    # The unlabelled patents may be a sheet's empty rows, or a further export, of which the sample says nothing.
    pool = data.pool if is_same_size(len(data.pool) + len(data), export) else ()
    known = (
        judged_labels(model.predict(data.patents))
        if data.categories.parents
        else [p.labels or () for p in data.patents]
    )
    estimates = estimate(sample, _labels(model, pool), map(wanted, known))
    return {"estimates": estimates, "sample": sample_record(sample, drawn, export)}


def _labels(model: Model, pool: Sequence[Patent]) -> list[list[str]]:
    return [labels for at in range(0, len(pool), _CHUNK) for labels in model.predict(pool[at : at + _CHUNK]).labels]
