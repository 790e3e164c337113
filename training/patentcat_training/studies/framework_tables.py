"""The framework study's findings, laid out as in the paper's Tables 2 to 6."""

from statistics import mean

from patentcat.patent import TEXT_FIELDS
from patentcat_training.cross_validation import FOLDS
from patentcat_training.report.layout.page import Cell, Figure, ReportTable, Share
from patentcat_training.report.layout.plot import Plot
from patentcat_training.studies import framework
from patentcat_training.studies.framework import COUNTS, HORIZONTAL, SINGLE, SOLE, DesignResult, FrameworkFindings
from patentcat_training.studies.study import Study, percent, points, scoring

_TABLES = {
    framework.RESAMPLED: ("bagging-and-adaboost", "Bagging and AdaBoost (the paper's Table 2)"),
    framework.SECTIONS: ("sections", "Sections (Table 3)"),
    framework.FREQUENCY: ("label-frequency", "Label frequency (Table 4)"),
    framework.LEARNERS: ("learners", "Type, architecture and training method (Table 5)"),
    framework.OF_ENSEMBLES: ("ensembles-of-ensembles", "An ensemble for each section, and their mean (Table 6)"),
    framework.FUSIONS: ("fusions", "Fusions of the sections' learners"),
    framework.FURTHER: ("further-recipes", "Further recipes"),
}
_BASES = {"ridge": "Ridge", "bi-lstm": "A Bi-LSTM"}
_HEADER = ["design", "members", "mean member", "ensemble", "gain over mean member", "gain over single learner"]


def framework_study(found: FrameworkFindings, base: str = "ridge") -> Study:
    data, tested, single = found.data, sum(len(fold.held) for fold in found.folds), found.outcomes[SOLE, SINGLE].score
    study = Study(
        "The ensemble framework: each design beside its members",
        f"{len(data):,} patents in {len(data.classes):,} classes, by their text alone. {len(found.folds)} of"
        f" {FOLDS} folds held out in turn, with {tested:,} patents. {scoring(data, tested, single)}",
        figures=[
            Figure(
                "Single learner", f"{percent(single)}%", f"{_BASES[base]} on the first 60 words of title and abstract."
            )
        ],
    )
    if missing := [name for name in TEXT_FIELDS if not any(getattr(patent, name) for patent in data.patents)]:
        study.warnings.append(f"No patent has these sections, so they get no learner: {', '.join(missing)}.")
    if data.categories.multi_label or (data.targets(soft=True) == data.targets()).all():
        study.warnings.append("No patent has a main label and further ones, so the two training methods are the same.")
    for group, (file, title) in _TABLES.items():
        rows = [_row(name, outcome, single) for (table, name), outcome in found.outcomes.items() if table == group]
        note = "In brackets: on the patents of the member's own classes." if group == framework.FREQUENCY else ""
        if rows:
            study.tables[file] = ReportTable(title, [*_HEADER, "calibration error"], rows, note)
    study.details["members"] = ReportTable(
        "Every member",
        ["table", "design", "member", "score", "on its own classes"],
        [
            [_TABLES[group][0], name, member, percent(score), _on_its_classes(member, outcome)]
            for (group, name), outcome in found.outcomes.items()
            for member, score in outcome.members.items()
            if group != SOLE
        ],
    )
    counts = {
        name: [(count, 100 * found.outcomes[framework.RESAMPLED, f"{name} of {count}"].score) for count in COUNTS]
        for name in HORIZONTAL
    }
    guides = {SINGLE: [(count, 100 * single) for count in COUNTS]}
    study.plots.append(Plot("Do more members help?", counts, "members", "score (%)", guides=guides))
    study.plots.append(_gain_plot(found))
    return study


def _row(name: str, outcome: DesignResult, single: float) -> list[Cell]:
    members = ", ".join(
        f"{_short(member, name)} {percent(score)}"
        + (f" ({bracketed})" if (bracketed := _on_its_classes(member, outcome)) else "")
        for member, score in outcome.members.items()
    )
    average = mean(outcome.members.values() or [0])
    gains = [points(outcome.score - other) for other in (average, single)]
    return [name, members, percent(average), Share(outcome.score), *gains, f"{outcome.calibration_error:.3f}"]


def _short(member: str, design: str) -> str:
    short = member.removeprefix("words-").removeprefix(f"{design}-")
    return f"#{short}" if short.isdecimal() else short


def _on_its_classes(member: str, outcome: DesignResult) -> str:
    return percent(outcome.on_its_classes[member]) if member in outcome.on_its_classes else ""


def _gain_plot(found: FrameworkFindings) -> Plot:
    series = {
        _TABLES[group][0]: [
            (100 * mean(outcome.members.values()), 100 * outcome.score)
            for (table, _), outcome in found.outcomes.items()
            if table == group and outcome.members
        ]
        for group in (framework.RESAMPLED, framework.LEARNERS, framework.OF_ENSEMBLES)
    }
    xs = [x for line in series.values() for x, _ in line] or [0]
    guides = {"no gain": [(x, x) for x in (min(xs), max(xs))]}
    lines = {name: sorted(line) for name, line in series.items()}
    return Plot("Ensembles against their members", lines, "mean member (%)", "ensemble (%)", guides=guides)
