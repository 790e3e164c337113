"""The reports of `train` and `evaluate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from patentcat.model import Model
from patentcat.predictions import Predictions
from patentcat_training.dataset import Dataset
from patentcat_training.report import sections
from patentcat_training.report.outcomes import Outcomes, wilson
from patentcat_training.report.page import Figure, Table, write_page
from patentcat_training.report.telling import telling_terms
from patentcat_training.term_table import TermTable


def training_report(path: Path, model: Model, held_out: Sequence[Predictions], data: Dataset, terms: TermTable) -> None:
    """`terms` are those of `data`."""
    note = "What sets each class apart in the training patents, strongest first. Point at a term for its counts."
    lead = (
        f"Trained on {len(data):,} patents with the recipe {model.recipe['name']}. Each score comes from models that"
        f" had not seen the patents scored: {model.scores['method']}."
    )
    telling = telling_terms(model, terms, data.targets() > 0, note)
    _write(path, "training report", lead, model, Outcomes(held_out, model.scores["classes"]), model.scores, telling)


def evaluation_report(path: Path, predictions: Predictions, scores: Mapping[str, Any], source: str) -> None:
    """`source` names the files that the patents came from."""
    note = "What sets apart the patents that the model put in each class, strongest first. Point at a term for counts."
    model, lead = predictions.model, f"Tested on the labelled patents in {source}."
    telling = telling_terms(model, TermTable(predictions.patents), predictions.chosen, note)
    _write(path, "evaluation", lead, model, Outcomes([predictions], scores["classes"]), scores, telling)


def _write(
    path: Path, kind: str, lead: str, model: Model, found: Outcomes, scores: Mapping[str, Any], telling: Table
) -> None:
    total, right = len(found.patents), int((found.truth == found.chosen).all(axis=1).sum())
    low, high = wilson(right, total)
    first = Figure("Accuracy", f"{scores['accuracy']:.1%}", f"95% interval {low:.1%} to {high:.1%}")
    if model.multi_label:
        first = Figure("Micro-F1", f"{scores['micro_f1']:.1%}", f"all labels right for {scores['accuracy']:.0%}")
    abstained = f"; {scores['abstained']:,} got no label" if scores["abstained"] else ""
    figures = [
        first,
        Figure("Macro-F1", f"{scores['macro_f1']:.1%}", "each class counts alike"),
        Figure("Calibration error", f"{scores['calibration_error']:.3f}", "0 is best"),
        Figure("Patents scored", f"{total:,}", f"in {len(found.classes):,} classes{abstained}"),
    ]
    blocks = [
        sections.per_class(found, scores),
        *sections.confusion(found),
        *sections.accept_unread(found),
        sections.calibration(found),
        sections.more_labels(model.scores.get("learning_curve", []), len(model.classes)),
        sections.learners(found, scores),
        telling,
        sections.suspects(found),
    ]
    title = f"{model.name}@{model.version}: {kind}"
    write_page(path, title, blocks, lead=lead, figures=figures, warnings=scores.get("warnings", []))
