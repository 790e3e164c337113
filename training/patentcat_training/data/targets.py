"""What a model predicts: the patents' labels, the main one of those, the office's decision, or their codes."""

from collections.abc import Sequence

import numpy as np

from patentcat.errors import InputError, did_you_mean
from patentcat.patent import CODE_FIELDS, Patent
from patentcat.taxonomy.scheme import NO_SCHEME

LEVELS = ("section", "class", "subclass", "group", "subgroup")
LABELS, MAIN_LABEL, DECISION = "labels", "main-label", "decision"
_TARGETS = (LABELS, MAIN_LABEL, DECISION, *(f"{field}:{level}" for field in CODE_FIELDS for level in LEVELS))
_DECIDED = {"accepted": "accepted", "granted": "accepted", "rejected": "rejected", "refused": "rejected"}


def target_named(name: str) -> str:
    """The target in full. `cpc` and `ipc` alone mean the subclass."""
    target = name.strip().lower()
    if target in CODE_FIELDS:
        target += ":subclass"
    if target not in _TARGETS:
        raise InputError(
            f"There is no target {name!r}.{did_you_mean(name, _TARGETS)} Give {LABELS}, {MAIN_LABEL}, {DECISION},"
            f" cpc:LEVEL or ipc:LEVEL, where LEVEL is one of: {', '.join(LEVELS)}."
        )
    return target


def is_code(target: str) -> bool:
    return target.partition(":")[0] in CODE_FIELDS


def labelled_for(target: str, patents: Sequence[Patent]) -> list[Patent]:
    """The patents that have an answer, with it as their first label. Codes that gave the answer are taken away."""
    if is_code(target):
        field, _, level = target.partition(":")
        patents = [p._replace(labels=_at_level(getattr(p, field), level), cpc=(), ipc=()) for p in patents]
    elif target == DECISION:
        patents = [patent._replace(labels=_decided(patent.labels or ())) for patent in patents]
    return [patent for patent in patents if patent.labels or (patent.labels == () and target == LABELS)]


def balanced(patents: Sequence[Patent], seed: int = 0) -> list[Patent]:
    """As many patents of each first label as the rarest has, so that guessing scores chance. None if all are alike."""
    order = np.random.default_rng(seed).permutation(len(patents)).tolist()
    by_label: dict[tuple[str, ...], list[int]] = {}
    for row in order:
        by_label.setdefault((patents[row].labels or ())[:1], []).append(row)
    least = min(map(len, by_label.values())) if len(by_label) > 1 else 0
    return [patents[row] for row in sorted(row for rows in by_label.values() for row in rows[:least])]


def _at_level(codes: Sequence[str], level: str) -> tuple[str, ...]:
    """Nothing where the main code, which is the first, stops above the level."""
    depth, found = LEVELS.index(level), []
    for code in codes:
        # A slashless code that is still in doubt is sure only down to its subclass.
        line = NO_SCHEME.lineage(code if "/" in code else code[:4])
        line += line[-1:] * code.endswith("/00")
        found.append(line[depth] if depth < len(line) else "")
    return tuple(filter(None, dict.fromkeys(found))) if found and found[0] else ()


def _decided(labels: Sequence[str]) -> tuple[str, ...]:
    """HUPD marks continuations with `CONT-`. Pending applications have no answer yet."""
    words = [label.casefold().removeprefix("cont-") for label in labels[:1]]
    return tuple(_DECIDED[word] for word in words if word in _DECIDED)
