"""A report's tables and plots, one function each."""

from collections.abc import Mapping, Sequence
from typing import Any

from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat_training.data.reading import Labelled
from patentcat_training.evaluation.estimates import Estimates, largest_first
from patentcat_training.evaluation.intervals import Interval, is_telling, share
from patentcat_training.evaluation.scores import class_size, weakest
from patentcat_training.report.curve import MOST_CLASSES
from patentcat_training.report.layout.page import MOST_ROWS, Cell, ReportTable, Share
from patentcat_training.report.layout.plot import Plot
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.places import places

_MOST_WEAK, _MOST_SUSPECTS = 25, 40
_MEASURES = (
    "Precision: of the patents put in a class, the share that belong there. Recall: of those that belong, the share"
    " found. The grey bands are 95% confidence intervals."
)


def _cell(interval: Interval | None) -> Cell:
    return Share(interval["value"], (interval["low"], interval["high"])) if interval else "–"


def in_export(estimates: Estimates) -> ReportTable:
    rows: list[list[Cell]] = []
    for name, row in largest_first(estimates):
        count = row["count"]
        counts = [f"{count['value']:,.0f}", f"{count['low']:,.0f} to {count['high']:,.0f}"] if count else []
        shares = (_cell(part) if part and is_telling(part) else "too few" for part in (row["precision"], row["recall"]))
        rows.append([name, *counts, f"{row['in_sample']:,}", *shares])
    counted = bool(estimates["unlabelled"])
    note = f"From the random sample of {estimates['sample']:,} patents. {_MEASURES} " + (
        "The counts are your labels and the model's, corrected for its mistakes in the sample."
        if counted
        else "To get each class's count as well, train with the export beside your labels."
    )
    header = ["Class", *["Patents", "95% interval"] * counted, "In the sample", "Precision", "Recall"]
    return ReportTable("In your export", header, rows, note, folded=len(rows) > MOST_ROWS)


def per_class(found: Outcomes, scores: Mapping[str, Any]) -> list[ReportTable]:
    """With many classes, the weakest come first, and the whole table is folded away."""
    classes, parents = scores["classes"], scores.get("parents", {})
    said = dict(zip(found.classes, found.chosen.sum(axis=0).tolist(), strict=True))
    partly = any(class_size(row) != row["support"] for row in classes.values())

    def table(title: str, names: Sequence[str], note: str) -> ReportTable:
        rows: list[list[Cell]] = []
        for name in names:
            row = classes.get(name) or parents[name]
            hits = round(row["recall"] * row["support"])
            given = said.get(name, round(hits / row["precision"]) if hits else 0)
            shares = _cell(share(hits, given)), _cell(share(hits, row["support"]))
            sizes = f"{class_size(row):,}", *[f"{row['support']:,}"] * partly
            rows.append([name, *sizes, *shares, f"{row['f1']:.1%}" if row["support"] else "–"])
        header = ["Class", "Patents", *["Scored"] * partly, "Precision", "Recall", "F1"]
        return ReportTable(title, header, rows, note, folded=len(rows) > MOST_ROWS)

    note = f"{scores['basis']} {_MEASURES}"
    tables = [table("Precision and recall", sorted(classes, key=lambda name: -class_size(classes[name])), note)]
    if len(classes) > MOST_ROWS:
        note = f"The {_MOST_WEAK} of {len(classes):,} classes with the firmest evidence of a low F1. {_MEASURES}"
        tables.insert(0, table("Weakest classes", weakest(scores)[:_MOST_WEAK], note))
    if parents:
        tables.append(table("Parent categories", sorted(parents), "A patent is right here if it is in any child."))
    return tables


def calibration(found: Outcomes, scores: Mapping[str, Any]) -> Plot:
    line = {"The model": [(100 * said, 100 * right) for said, right in found.calibration()]}
    note = (
        "On the dashed line, a probability of 80% is right four times in five. Below it, the model is too sure."
        f" The mean gap, or calibration error, is {scores['calibration_error']:.3f}."
    )
    return Plot("Calibration", line, "Probability given (%)", "Right (%)", note, guides={"Ideal": [(0, 0), (100, 100)]})


def more_labels(scores: Mapping[str, Any]) -> Plot:
    *_, half, whole = curve = scores["learning_curve"]
    gain, low, high = (f"{100 * scores['gain'][part]:+.1f}" for part in ("value", "low", "high"))
    note = (
        f"{scores['more_labels'].capitalize()}. Going from {half['patents']:,} to {whole['patents']:,} labels changed"
        f" macro-F1 by {gain} points (95% interval {low} to {high}). A quick stand-in for the model draws this curve,"
        " so read its slope and not its height."
    )
    if len(scores["classes"]) > MOST_CLASSES:
        note += f" It covers the {MOST_CLASSES} largest classes."
    line = {"Stand-in": [(point["patents"], 100 * point["macro_f1"]) for point in curve]}
    return Plot("Would more labels help?", line, "Labelled patents", "Macro-F1 (%)", note, wide=True)


def learners(found: Outcomes, scores: Mapping[str, Any]) -> ReportTable:
    rows = [
        (name, f"{learner['coverage']:.0%}", f"{learner['micro_f1']:.1%}", f"{found.ensemble_score(name):.1%}")
        for name, learner in sorted(scores["learners"].items(), key=lambda pair: -pair[1]["micro_f1"])
        if learner["coverage"]
    ]
    note = (
        f"{'Micro-F1' if found.multi_label else 'Accuracy'} on the patents that each learner answers."
        " A learner abstains where a patent lacks the fields that it reads."
    )
    header = ["Learner", "Answers", "Alone", "The ensemble"]
    return ReportTable("Each learner beside the ensemble", header, rows, note, wide=False)


def suspects(found: Outcomes, source: Labelled) -> ReportTable:
    doubtful = found.suspects(_MOST_SUSPECTS)
    rows: list[list[Cell]] = []
    named = places(source, [found.patents[suspect.row] for suspect in doubtful])
    for (row, column, doubt), place in zip(doubtful, named, strict=True):
        patent, said = found.patents[row], found.classes[column]
        title = (patent.title or patent.abstract or "; ".join(patent.cpc or patent.ipc))[:160]
        if found.multi_label:
            said = f"{'Remove' if found.truth[row, column] else 'Add'} “{said}”"
        labels = "; ".join(found.names(found.truth[row])) or NO_CATEGORY
        rows.append([place, title, labels, said, f"{min(doubt, 0.999):.1%}"])
    note = (
        f"Of the labels on {len(found.patents):,} patents, the model disagrees most firmly with these. Read them"
        " again: some will be slips, and some the model's mistakes."
    )
    header = ["Patent", "Title", "Label", "The model says", "How sure"]
    return ReportTable(
        "Labels most likely to be wrong", header, rows, note if rows else "The model firmly disputes no label."
    )
