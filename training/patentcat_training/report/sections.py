"""A report's tables and plots, one function each."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.kernels.arrays import Bools
from patentcat_training.report.curve import MOST_CLASSES, CurvePoint
from patentcat_training.report.outcomes import Outcomes, wilson
from patentcat_training.report.page import Cell, Heat, ReportTable, Share
from patentcat_training.report.plot import Plot

PRECISIONS = (0.9, 0.95)
_MOST_IN_MATRIX, _MOST_NAMED, _MOST_PAIRS, _MOST_SUSPECTS = 20, 8, 25, 40


def per_class(found: Outcomes, scores: Mapping[str, Any]) -> ReportTable:
    def share(hits: int, tries: int) -> Cell:
        low, high = wilson(hits, tries)
        return Share(hits / tries, (float(low), float(high))) if tries else "–"

    hits, said, support = (table.sum(axis=0).tolist() for table in (found.hits, found.chosen, found.truth))
    rows = [
        [name, f"{size:,}", share(right, given), share(right, size), f"{scores['classes'][name]['f1']:.1%}"]
        for name, right, given, size in zip(found.classes, hits, said, support, strict=True)
    ]
    note = (
        "Precision: of the patents put in a class, the share that belong there. Recall: of those that belong, the share"
        " found. The grey bands are 95% confidence intervals."
    )
    by_size = [rows[at] for at in np.argsort(np.negative(support), kind="stable")]
    return ReportTable("Precision and recall", ["Class", "Patents", "Precision", "Recall", "F1"], by_size, note)


def confusion(found: Outcomes) -> list[ReportTable]:
    """The matrix; with many classes, that of the largest, and the commonest mix-ups among all."""
    counts, names = found.confusion(), [*found.classes, "(none)"]
    shown = np.argsort(-found.truth.sum(axis=0), kind="stable")[:_MOST_IN_MATRIX].tolist()
    rows, columns = shown + [-1] * bool(counts[-1].any()), shown + [-1] * bool(counts[:, -1].any())
    numbers = {at: str(place) for place, at in enumerate(shown, 1)} if len(shown) > _MOST_NAMED else {}
    shades = np.sqrt(counts / counts.sum(axis=1, keepdims=True).clip(1))
    cells: list[list[Cell]] = [
        [
            f"{numbers[row]}. {names[row]}" if row in numbers else names[row],
            *(Heat(f"{counts[row, at] or ''}", shades[row, at], row != at) for at in columns),
        ]
        for row in rows
    ]
    note = "A row holds the patents with one label, and the columns show where the model put them."
    note += " Each missed label is counted against each that was wrongly given." * found.multi_label
    header = ["Label", *(numbers.get(at, names[at]) for at in columns)]
    if len(found.classes) <= _MOST_IN_MATRIX:
        return [ReportTable("Confusion matrix", header, cells, note)]
    np.fill_diagonal(counts, 0)
    worst = zip(*np.unravel_index(np.argsort(-counts.ravel(), kind="stable")[:_MOST_PAIRS], counts.shape), strict=True)
    pairs = [[names[row], names[column], f"{counts[row, column]:,}"] for row, column in worst if counts[row, column]]
    return [
        ReportTable("Confusion matrix", header, cells, f"{note} These are the {_MOST_IN_MATRIX} largest classes."),
        ReportTable("Commonest mix-ups", ["Label", "The model said", "Patents"], pairs),
    ]


def accept_unread(found: Outcomes) -> list[ReportTable | Plot]:
    accepted, total, rows = found.acceptance(), len(found.patents), []
    for wanted in PRECISIONS:
        for name, precision in (("as measured", accepted.precision), ("to be safe", accepted.lower_bound)):
            row: list[Cell] = ["–", "0", Share(0)]
            if len(reached := np.flatnonzero(precision >= wanted)):
                threshold, patents = accepted.thresholds[reached[-1]], accepted.patents[reached[-1]]
                row = [f"{threshold:.3f}", f"{patents:,}", Share(patents / total)]
            rows.append([f"{wanted:.0%} {name}", *row])
    note = (
        "Take the model's word from this probability up, and read the rest. The measured rows are a little hopeful, as"
        " their thresholds were picked on these patents; in the safe rows, the whole interval clears the mark."
        " Precision is over all classes together: a rare class can fall short of it."
    )
    points = np.column_stack([100 * accepted.patents / total, 100 * accepted.precision])
    guide = {"90% precision": [(0.0, 90.0), (100.0, 90.0)]}
    line = {"The model": points[accepted.patents >= total / 20].tolist()}
    return [
        ReportTable("Accept unread", ["Precision", "From probability", "Patents", "Share"], rows, note, wide=False),
        Plot(
            "Precision as more is accepted", line, "Patents accepted, surest first (%)", "Precision (%)", guides=guide
        ),
    ]


def calibration(found: Outcomes) -> Plot:
    line = {"The model": [(100 * said, 100 * right) for said, right in found.calibration()]}
    note = "On the dashed line, a probability of 80% is right four times in five. Below it, the model is too sure."
    return Plot("Calibration", line, "Probability given (%)", "Right (%)", note, guides={"Ideal": [(0, 0), (100, 100)]})


def more_labels(curve: Sequence[CurvePoint], classes: int) -> Plot | ReportTable:
    title = "Would more labels help?"
    if not curve:
        return ReportTable(
            title, [], [], "This model was trained without a report, so it has no learning curve.", wide=False
        )
    *_, half, whole = curve
    gain = 100 * (whole["macro_f1"] - half["macro_f1"])
    verdict = "Yes." if gain >= 2 else "A little." if gain >= 0.7 else "Hardly: check the doubtful labels first."
    if whole["patents"] < 20 * min(classes, MOST_CLASSES) and gain < 2:
        verdict = "Very likely, though there are too few to measure it."
    note = (
        f"{verdict} Going from {half['patents']:,} to {whole['patents']:,} labels changed macro-F1 by {gain:+.1f}"
        " points. A quick stand-in for the model draws this curve, so read its slope and not its height."
    )
    note += f" It covers the {MOST_CLASSES} largest classes." * (classes > MOST_CLASSES)
    line = {"Stand-in": [(point["patents"], 100 * point["macro_f1"]) for point in curve]}
    return Plot(title, line, "Labelled patents", "Macro-F1 (%)", note)


def learners(found: Outcomes, scores: Mapping[str, Any]) -> ReportTable:
    rows = [
        (name, f"{learner['coverage']:.0%}", Share(learner["micro_f1"]), Share(found.ensemble_score(name)))
        for name, learner in sorted(scores["learners"].items(), key=lambda pair: -pair[1]["micro_f1"])
        if learner["coverage"]
    ]
    note = (
        f"{'Micro-F1' if found.multi_label else 'Accuracy'} on the patents that each learner answers."
        " A learner abstains where a patent lacks the fields that it reads."
    )
    header = ["Learner", "Answers", "The learner alone", "The ensemble, on the same patents"]
    return ReportTable("Each learner beside the ensemble", header, rows, note)


def suspects(found: Outcomes) -> ReportTable:
    def named(row: Bools) -> str:
        return "; ".join(found.classes[at] for at in np.flatnonzero(row)) or NO_CATEGORY

    rows: list[list[Cell]] = []
    for row, doubt in found.suspects(_MOST_SUSPECTS):
        patent = found.patents[row]
        title = (patent.title or patent.abstract or "; ".join(patent.cpc or patent.ipc))[:160]
        rows.append([patent.id or "", title, named(found.truth[row]), named(found.chosen[row]), f"{doubt:.1%}"])
    note = (
        "The model disagrees most firmly with these labels. Read them again: some will be slips, some its own mistakes."
    )
    header = ["Patent", "Title", "Label", "The model says", "How sure"]
    return ReportTable(
        "Labels most likely to be wrong", header, rows, note if rows else "The model firmly disputes no label."
    )
