"""The reports of `train` and `evaluate`."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.term_table import TermTable
from patentcat_training.report import sections
from patentcat_training.report.outcomes import Outcomes, wilson
from patentcat_training.report.page import Figure, ReportTable, is_report, write_page
from patentcat_training.report.telling import telling_terms


def training_report(path: Path, model: Model, held_out: Sequence[Predictions], data: Dataset) -> None:
    note = "What sets each class apart in the training patents, strongest first. Point at a term for its counts."
    lead = (
        f"Trained on {len(data):,} patents with the recipe {model.recipe['name']}. Each score comes from models that"
        f" had not seen the patents scored: {model.scores['method']}."
    )
    telling = telling_terms(model, TermTable(data.patents), data.targets() > 0, note)
    _write(path, "training report", lead, model, Outcomes(held_out, model.scores["classes"]), model.scores, telling)


def evaluation_path(folder: Path, model: Model, files: Sequence[Path]) -> Path:
    """Where the report goes by default. That on other files of the same name is not replaced."""
    stem = f"{model.name}-{model.version}-on-{files[0].resolve().stem[:60]}"
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
    return next(path for path in paths if not path.exists() or is_report(path, _subject(files)))


def _subject(files: Sequence[Path]) -> str:
    return hashlib.sha256(b"\0".join(bytes(file.resolve()) for file in files)).hexdigest()[:16]


def evaluation_report(path: Path, predictions: Predictions, scores: Mapping[str, Any], files: Sequence[Path]) -> None:
    source = ", ".join(file.resolve().name for file in files)
    note = "What sets apart the patents that the model put in each class, strongest first. Point at a term for counts."
    model, lead = predictions.model, f"Tested on the labelled patents in {source}."
    telling = telling_terms(model, TermTable(predictions.patents), predictions.chosen, note)
    _write(
        path, "evaluation", lead, model, Outcomes([predictions], scores["classes"]), scores, telling, _subject(files)
    )


def _write(
    path: Path,
    kind: str,
    lead: str,
    model: Model,
    found: Outcomes,
    scores: Mapping[str, Any],
    telling: ReportTable,
    subject: str = "",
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
    write_page(path, title, blocks, lead=lead, figures=figures, warnings=scores.get("warnings", []), subject=subject)
