"""The reports of `train` and `evaluate`."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat_training.cross_validation import CrossValidated, predict_unscored
from patentcat_training.data.reading import Labelled
from patentcat_training.evaluation.intervals import share
from patentcat_training.evaluation.scores import NO_SCORES
from patentcat_training.fitting.term_table import TermTable
from patentcat_training.report import sections
from patentcat_training.report.acceptance import MARKS, accept_unread, labels_to_trust
from patentcat_training.report.confusion import confusion
from patentcat_training.report.layout.page import Figure, ReportTable, is_report, write_page
from patentcat_training.report.layout.plot import Plot
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.telling import telling_terms


def training_report(path: Path, model: Model, tested: CrossValidated, source: Labelled) -> None:
    title, data, held_out = f"{model.name}@{model.version}: training report", tested.fitted.data, tested.held_out
    if not model.scores:
        write_page(path, title, [], summary=[NO_SCORES])
        return
    unscored = predict_unscored(tested)
    note = "What sets each class apart in the training patents, strongest first. Point at a term for its counts."
    lead = (
        f"Trained on {len(data):,} patents with the recipe {model.recipe['name']}. Each score comes from models that"
        f" had not seen the patents scored: {model.scores['method']}."
    )
    found = Outcomes(held_out, model.scores["classes"])
    advice: list[ReportTable | Plot] = [
        *([] if "screening" in model.scores else [sections.more_labels(model.scores)]),
        sections.suspects(Outcomes([*held_out, *unscored], found.classes) if unscored else found, source),
        telling_terms(model, TermTable(data.patents), data.targets() > 0, note),
    ]
    _write(path, title, lead, found, model.scores, advice)


def evaluation_path(folder: Path, model: Model, files: Sequence[Path]) -> Path:
    """Where the report goes by default. That on other files of the same name is not replaced."""
    stem = f"{model.name}-{model.version}-on-{files[0].resolve().stem[:60]}"
    paths = (folder / (f"{stem}-{number}.html" if number > 1 else f"{stem}.html") for number in count(1))
    return next(path for path in paths if not path.exists() or is_report(path, _subject(files)))


def _subject(files: Sequence[Path]) -> str:
    return hashlib.sha256(b"\0".join(bytes(file.resolve()) for file in files)).hexdigest()[:16]


def evaluation_report(
    path: Path, predictions: Predictions, scores: Mapping[str, Any], files: Sequence[Path], source: Labelled
) -> None:
    names = ", ".join(file.resolve().name for file in files)
    note = "What sets apart the patents that the model put in each class, strongest first. Point at a term for counts."
    model, lead = predictions.model, f"Tested on the labelled patents in {names}."
    found = Outcomes([predictions], scores["classes"])
    advice: list[ReportTable | Plot] = [
        *([sections.more_labels(model.scores)] if "more_labels" in model.scores else []),
        sections.suspects(found, source),
        telling_terms(model, TermTable(predictions.patents), predictions.chosen, note),
    ]
    _write(path, f"{model.name}@{model.version}: evaluation", lead, found, scores, advice, _subject(files))


def _write(
    path: Path,
    title: str,
    lead: str,
    found: Outcomes,
    scores: Mapping[str, Any],
    advice: Sequence[ReportTable | Plot],
    subject: str = "",
) -> None:
    blocks: list[ReportTable | Plot] = []
    # In screening, the stopping rule says what has been found and what may go unread.
    if "screening" not in scores:
        blocks += [sections.in_export(scores["estimates"])] if "estimates" in scores else []
        blocks += [*sections.per_class(found, scores), *(accept_unread(found, mark) for mark in MARKS)]
        blocks += [labels_to_trust(found, MARKS[0])] if found.multi_label else []
        blocks += confusion(found)
    blocks += [*advice, sections.learners(found, scores), sections.calibration(found, scores)]
    top = {"summary": scores["summary"], "figures": _figures(found, scores), "warnings": scores.get("warnings", [])}
    write_page(path, title, blocks, lead=lead, subject=subject, **top)


def _figures(found: Outcomes, scores: Mapping[str, Any]) -> list[Figure]:
    """Those of the screening or the random sample, where there is one."""
    if status := scores.get("screening"):
        remaining = "–" if status["remaining"] is None else f"about {status['remaining']:,}"
        return [
            Figure("Found", f"{status['found']:,}", status["category"]),
            Figure("Still to find", remaining, f"at most {status['at_most']:,}, with 95% confidence"),
            Figure("Unread", f"{status['unread']:,}", "counted one a family"),
        ]
    total, estimates = len(found.patents), scores.get("estimates")
    accuracy = estimates["accuracy"] if estimates else share(int(found.right.sum()), total)
    assert accuracy
    name = ("All labels right" if found.multi_label else "Accuracy") + (" in the export" if estimates else "")
    first = Figure(name, f"{accuracy['value']:.1%}", f"95% interval {accuracy['low']:.1%} to {accuracy['high']:.1%}")
    if estimates:
        sample = Figure("Random sample", f"{estimates['sample']:,}", "a larger one narrows the intervals")
        return [first, sample, Figure("Labelled", f"{estimates['labelled']:,}", f"in {len(found.classes):,} classes")]
    abstained = f"; {scores['abstained']:,} got no label" if scores["abstained"] else ""
    return [
        first,
        *[Figure("Micro-F1", f"{scores['micro_f1']:.1%}", "each label counts alike")] * found.multi_label,
        Figure("Macro-F1", f"{scores['macro_f1']:.1%}", "each class counts alike"),
        Figure("Patents scored", f"{total:,}", f"in {len(found.classes):,} classes{abstained}"),
    ]
