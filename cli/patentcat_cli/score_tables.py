"""Scores, as `train` and `evaluate` print them."""

import textwrap
from typing import TYPE_CHECKING, Any

from patentcat_cli.display import printable, show_table
from patentcat_training.evaluation.estimates import Estimates, largest_first
from patentcat_training.evaluation.intervals import Interval, is_telling
from patentcat_training.evaluation.scores import NO_SCORES, class_table, headline, weakest

if TYPE_CHECKING:
    from patentcat.categories import Categories

_MOST_CLASSES, _MOST_WEAK = 40, 20
_RANKED_FROM = 10
"""With fewer classes, the five likeliest say little. `--json` has those scores for every model."""


def print_scores(scores: dict[str, Any], categories: "Categories", *, details: bool = False) -> None:
    """The state of a screening, or else a random sample's estimates, replaces the scores on the labels."""
    if not scores:
        print(NO_SCORES)
        return
    if details or not scores.keys() & {"estimates", "screening"}:
        _print_classes(scores)
        if len(scores["classes"]) >= _RANKED_FROM and "at_k" in scores:
            _print_ranking(scores, categories)
        print(headline(scores, categories))
    if details:
        header = ["learner", "answers", "micro-F1" if categories.multi_label else "accuracy"]
        rows = [[name, f"{row['coverage']:.0%}", f"{row['micro_f1']:.1%}"] for name, row in scores["learners"].items()]
        show_table(header, rows, numbers=header[1:])
        print(f"Calibration error {scores['calibration_error']:.3f}.")
    if "estimates" in scores and "screening" not in scores:
        _print_estimates(scores["estimates"])
    for sentence in scores["summary"]:
        print(textwrap.fill(printable(sentence), 120, break_long_words=False, break_on_hyphens=False))


def _print_classes(scores: dict[str, Any]) -> None:
    header, *rows = class_table(scores)
    if many := len(scores["classes"]) > _MOST_CLASSES:
        by_name = {row[0]: row for row in rows}
        rows = [by_name[name] for name in weakest(scores)[:_MOST_WEAK]]
    show_table(header, rows, numbers=header[1:])
    if many:
        print(f"These are the {len(rows)} weakest of {len(scores['classes']):,} classes.")


def _print_estimates(estimates: Estimates) -> None:
    def cell(interval: Interval | None, form: str) -> str:
        return "{value:?} ({low:?} to {high:?})".replace("?", form).format(**interval) if interval else ""

    classes = largest_first(estimates)
    header = ["class", "labelled", "in the export", "precision", "recall"]
    rows = [
        [name, f"{row['labelled']:,}", cell(row["count"], ",.0f")]
        + [cell(part, ".0%") if part and is_telling(part) else "too few" for part in (row["precision"], row["recall"])]
        for name, row in classes[:_MOST_CLASSES]
    ]
    show_table(header, rows, numbers=header[1:])
    shown = f", for the {len(rows)} largest of {len(classes):,} classes" if len(classes) > len(rows) else ""
    print(f"Estimates from the random sample, with 95% intervals{shown}.")


def _print_ranking(scores: dict[str, Any], categories: "Categories") -> None:
    header = ["likeliest", "precision", "recall", "F1"]
    rows = [[k, *(f"{value:.1%}" for value in row.values())] for k, row in scores["at_k"].items()]
    show_table(header, rows, numbers=header)
    if not categories.multi_label:
        wipo = ", ".join(f"{name.replace('_', ' ')} {value:.1%}" for name, value in scores["wipo"].items())
        print(f"TOP1 {scores['top1']:.1%}, TOP5 {scores['top5']:.1%}. WIPO-alpha measures: {wipo}.")
