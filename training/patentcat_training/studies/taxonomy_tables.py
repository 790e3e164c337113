"""The taxonomy study's findings, laid out as in the paper's Tables 5, 6, A1 and A2."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from statistics import mean
from typing import Any

from patentcat_training.fitting.fusions.stack import StackSpec
from patentcat_training.fitting.search_space import USUAL_RANGES
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.report.layout.page import Cell, Figure, ReportTable, Share
from patentcat_training.report.layout.plot import Plot
from patentcat_training.search.trials import Setting
from patentcat_training.studies.study import Study, percent, points, scoring, shaded
from patentcat_training.studies.taxonomy import FEATURES, Base, Fused, TaxonomyFindings

_NAMES = {"text": "text", "ipc": "IPC", "cpc": "CPC"}


def taxonomy_study(found: TaxonomyFindings) -> Study:
    train, test, search = found.train, found.test, found.search
    bases = [base for group in found.ranked.values() for base in group]
    budget = "the whole grid" if search.budget == "grid" else f"up to {search.budget} settings"
    study = Study(
        "Taxonomic graphs: base learners and ensembles",
        f"{len(train) + len(test):,} patents in {len(train.classes):,} classes. Each search tried {budget} by"
        f" {search.folds}-fold cross-validation (CV) on {len(train):,} of them. CV scores chose the settings and the"
        f" ranks, so they run high. Test scores are on the other {len(test):,}, which chose nothing."
        f" {scoring(train, len(test), bases[0].tested)}",
        warnings=[
            f"Too few patents have {_NAMES[name]}, so its learners and their ensembles are left out."
            for name in FEATURES
            if name not in found.ranked
        ],
    )
    study.tables["base-learners"] = _base_table(found)
    if found.ensembles:
        study.tables["ensembles"], study.tables["averages"] = _pivot(found), _averages(found)
        study.details["ensembles-in-full"] = _listed("Ensembles", found.ensembles)
        study.plots.append(_ranking_plot(found.ensembles))
    if found.codes_alone:
        study.tables["codes-alone"] = _listed("IPC and CPC alone, on the patents that have codes", found.codes_alone)
    study.plots += [_search_plot(name, group) for name, group in found.ranked.items()]
    study.details["trials"] = _trials(bases, found.ensembles + found.codes_alone)
    for name, title, group in (
        ("best", "Best ensemble", found.ensembles),
        ("best-codes", "Best on codes", found.codes_alone),
    ):
        if group:
            best = max(group, key=lambda one: one.cross_validated)
            what = f"{' + '.join(base.name for base in best.members)}, {_fusion(best)}"
            alone = percent(max(best.alone))
            note = f"Best by CV: {what}. Its better member, abstentions counted as wrong: {alone}%."
            study.figures.append(Figure(f"{title}, on the test patents", f"{percent(best.tested)}%", note))
            study.recipes[name] = f"# {title} by cross-validation: {what}.\n{_recipe(best).as_toml()}"
    return study


def _base_table(found: TaxonomyFindings) -> ReportTable:
    rows: list[list[Cell]] = [
        [b.name, str(rank), percent(b.cross_validated), Share(b.tested), str(b.test_patents), _chosen(b.setting)]
        for group in found.ranked.values()
        for rank, b in enumerate(group, 1)
    ]
    note = "Each is scored on the patents that have its feature, and ranked by CV among the four of that feature."
    return ReportTable("Base learners", ["learner", "rank", "CV", "test", "test patents", "settings"], rows, note)


def _pivot(found: TaxonomyFindings) -> ReportTable:
    pairs = _by_pair(found.ensembles)
    rows: list[list[str | float]] = [
        [*_placed(group[0], found), max(group[0].alone), *(one.tested for one in group)] for group in pairs
    ]
    better = sum(one.tested > max(one.alone) for one in found.ensembles)
    return ReportTable(
        f"The {len(found.ensembles)} ensembles on the test patents (the paper's Table 5)",
        ["text", "taxonomy", "better member", *map(_fusion, pairs[0])],
        shaded(rows),
        f"{better} of them beat their better member. Where a patent lacks the codes, that learner abstains.",
    )


def _averages(found: TaxonomyFindings) -> ReportTable:
    rows: list[list[str | float]] = []
    for group in _by_pair(found.ensembles):
        kinds = [[one for one in group if isinstance(one.fusion, StackSpec) == stacked] for stacked in (True, False)]
        scores = [
            mean(getattr(one, score) for one in kind) for score in ("tested", "cross_validated") for kind in kinds
        ]
        rows.append([*_placed(group[0], found), *scores])
    header = ["text", "taxonomy", "stacking, test", "fixed rules, test", "stacking, CV", "fixed rules, CV"]
    return ReportTable("Means by the members' ranks (the paper's Table 6)", header, shaded(rows))


def _listed(title: str, fused: Sequence[Fused]) -> ReportTable:
    rows: list[list[Cell]] = [
        [
            " + ".join(base.name for base in one.members),
            _fusion(one),
            percent(one.cross_validated),
            Share(one.tested),
            points(one.tested - max(one.alone)),
            _values([one.fusion.head]) if isinstance(one.fusion, StackSpec) else "",
        ]
        for one in fused
    ]
    note = "The gain is over the better member on the same patents, so it includes those on which that one abstains."
    return ReportTable(title, ["members", "fusion", "CV", "test", "gain", "settings"], rows, note)


def _trials(bases: Sequence[Base], fused: Sequence[Fused]) -> ReportTable:
    rows = [[base.name, _chosen(setting), percent(score)] for base in bases for setting, score in base.tried]
    for one in fused:
        name = f"{' + '.join(base.name for base in one.members)}, {_fusion(one)}"
        rows += [[name, _values([stack.head]), percent(score)] for stack, score in one.tried]
    return ReportTable("Every setting tried", ["search", "settings", "CV"], rows)


def _ranking_plot(fused: Sequence[Fused]) -> Plot:
    ranked = list(enumerate(sorted(fused, key=lambda one: -one.cross_validated), 1))
    series = {
        "CV": [(rank, 100 * one.cross_validated) for rank, one in ranked],
        "test": [(rank, 100 * one.tested) for rank, one in ranked],
    }
    return Plot("Does the CV ranking hold on the test patents?", series, "ensemble's rank by CV", "score (%)")


def _search_plot(feature: str, bases: Sequence[Base]) -> Plot:
    series = {b.name: list(enumerate(accumulate((100 * score for _, score in b.tried), max), 1)) for b in bases}
    return Plot(f"The searches on {_NAMES[feature]}", series, "settings tried", "best CV score so far (%)")


def _recipe(one: Fused) -> Recipe:
    views = {name: view for base in one.members for name, view in base.setting.views.items()}
    learners = {base.name: base.setting.learner for base in one.members}
    return Recipe.model_validate({"name": "best", "views": views, "learners": learners, "fusion": one.fusion})


def _by_pair(fused: Sequence[Fused]) -> list[list[Fused]]:
    return [list(group) for _, group in groupby(fused, lambda one: one.members)]


def _placed(one: Fused, found: TaxonomyFindings) -> list[str]:
    return [f"{base.name} ({'top' if base is found.ranked[base.feature][0] else 'bottom'})" for base in one.members]


def _fusion(one: Fused) -> str:
    return f"{one.fusion.head.kind} stack" if isinstance(one.fusion, StackSpec) else one.fusion.kind


def _chosen(setting: Setting) -> str:
    return _values([setting.learner.head, *setting.views.values()])


def _values(specs: Iterable[Any]) -> str:
    def written(value: Any) -> str:
        return (
            f"{value:g}"
            if isinstance(value, float)
            else str(list(value) if isinstance(value, tuple) else value).lower()
        )

    return ", ".join(f"{key}={written(getattr(spec, key))}" for spec in specs for key in USUAL_RANGES[spec.kind])
