"""Scores, as `train` and `evaluate` print them."""

from typing import Any

from patentcat_cli.display import show_table
from patentcat_training.evaluation.scores import class_table, headline

_MOST_CLASSES = 40
_RANKED_FROM = 10
"""With fewer classes, the five likeliest say little. `--json` has those scores for every model."""


def print_scores(scores: dict[str, Any], multi_label: bool) -> None:
    header, *rows = class_table(scores)
    largest = sorted(scores["classes"], key=lambda name: -scores["classes"][name]["support"])[:_MOST_CLASSES]
    show_table(header, (row for row in rows if row[0] in largest), numbers=header[1:])
    if len(rows) > _MOST_CLASSES:
        print(f"These are the {_MOST_CLASSES} largest of {len(rows):,} classes.")
    header = ["learner", "answers", "micro-F1" if multi_label else "accuracy"]
    rows = [[name, f"{own['coverage']:.0%}", f"{own['micro_f1']:.1%}"] for name, own in scores["learners"].items()]
    show_table(header, rows, numbers=header[1:])
    if len(scores["classes"]) >= _RANKED_FROM and "at_k" in scores:
        _print_ranking(scores, multi_label)
    print(headline(scores, multi_label))


def _print_ranking(scores: dict[str, Any], multi_label: bool) -> None:
    header = ["likeliest", "precision", "recall", "F1"]
    rows = [[k, *(f"{value:.1%}" for value in own.values())] for k, own in scores["at_k"].items()]
    show_table(header, rows, numbers=header)
    if not multi_label:
        wipo = ", ".join(f"{name.replace('_', ' ')} {value:.1%}" for name, value in scores["wipo"].items())
        print(f"TOP1 {scores['top1']:.1%}, TOP5 {scores['top5']:.1%}. WIPO-alpha measures: {wipo}.")
