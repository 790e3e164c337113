"""Scores, as `train` and `evaluate` print them."""

from typing import Any

from patentcat_cli.display import show_table
from patentcat_training.scores import class_table, headline

_MOST_CLASSES = 40


def print_scores(scores: dict[str, Any], multi_label: bool) -> None:
    header, *rows = class_table(scores)
    largest = sorted(scores["classes"], key=lambda name: -scores["classes"][name]["support"])[:_MOST_CLASSES]
    show_table(header, (row for row in rows if row[0] in largest), numbers=header[1:])
    if len(rows) > _MOST_CLASSES:
        print(f"These are the {_MOST_CLASSES} largest of {len(rows):,} classes.")
    header = ["learner", "answers", "micro-F1" if multi_label else "accuracy"]
    rows = [[name, f"{own['coverage']:.0%}", f"{own['micro_f1']:.1%}"] for name, own in scores["learners"].items()]
    show_table(header, rows, numbers=header[1:])
    print(headline(scores, multi_label))
