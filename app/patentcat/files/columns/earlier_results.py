"""Recognises the columns that classifying added to a table. Those of several runs are numbered: "category (2)"."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from patentcat.files.tables.table import Row

DECIDED_BY, OFF_TOPIC = "decided by", "off topic"
PARENT, PARENT_PROBABILITY = "parent of category", "parent probability"
CHECKED = re.compile(
    r"(?:is[ _])?(?:checked|reviewed|verified|confirmed|validated|labell?ed|screened|read|done|ok|geprüft|vérifié)\??",
    re.IGNORECASE,
)
"""The name of a column in which a person marks the rows that they have been through."""
_RESULT = re.compile(
    rf"(?P<name>{PARENT}|{PARENT_PROBABILITY}|{OFF_TOPIC}|"
    r"category|decided by|probability|guess|note|reasons|choice \d+|p\((?P<class>.*?)\))(?P<suffix> \(\d+\))?",
    re.IGNORECASE | re.DOTALL,
)


class Run(NamedTuple):
    """The columns that one run of a model added."""

    columns: dict[str, int]
    classes: dict[str, int]
    marks: list[int]

    def column(self, name: str, rows: Sequence[Row]) -> list[Any]:
        return [row[self.columns[name]] for row in rows] if name in self.columns else [None] * len(rows)


def result_columns(header: Sequence[str]) -> set[int]:
    """The positions of the columns that earlier runs added."""
    # Where the category was deleted, the "yes" and "no" under "off topic" would pass for a person's ticks.
    remains = [run for run in _grouped(header) if OFF_TOPIC in run.columns and (run.classes or "guess" in run.columns)]
    found = {p for run in (*runs(header), *remains) for p in (*run.columns.values(), *run.classes.values(), *run.marks)}
    guesses = ("label", "labels", "sure_of", "off_topic") if is_json_results(header) else ()
    return found | {position for position, name in enumerate(header) if name in guesses}


def is_json_results(header: Sequence[str]) -> bool:
    return "model.version" in header


def _grouped(header: Sequence[str]) -> list[Run]:
    found: dict[str | None, Run] = {}
    for position, name in enumerate(header):
        if match := _RESULT.fullmatch(name):
            run = found.setdefault(match["suffix"], Run({}, {}, []))
            if match["class"] and not re.fullmatch(r"choice \d+", match["class"], re.IGNORECASE):
                run.classes[match["class"]] = position
            else:
                run.columns[match["name"].lower()] = position
    return list(found.values())


def runs(header: Sequence[str]) -> list[Run]:
    ours = [run for run in _grouped(header) if "category" in run.columns and _is_ours(run, header)]
    for run, following in zip(ours, [*(run.columns["category"] for run in ours[1:]), len(header)], strict=False):
        # A "Reviewed" to the left of our columns came with the export, and says nothing of the model's guess.
        for position in range(run.columns["category"], following):
            if CHECKED.fullmatch(header[position]) or header[position].casefold() == DECIDED_BY:
                run.marks.append(position)
        run.marks.extend([run.columns[DECIDED_BY]] if DECIDED_BY in run.columns else [])
    return ours


def _is_ours(run: Run, header: Sequence[str]) -> bool:
    """A person's table may have a "Category" and a "Probability" too, or a "Decided by" with initials."""
    named = [header[run.columns[name]] for name in ("probability", DECIDED_BY) if name in run.columns]
    return bool(run.classes) or "p(choice 1)" in run.columns or any(map(str.islower, named))
