"""Tidies labels, and reports what their owner should look at before training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from patentcat.files.labels.label_names import label_key
from patentcat.patent import Patent

_MOST_COMPARED = 1000


def listed(items: Iterable[str], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def tidy(patents: Sequence[Patent]) -> tuple[list[Patent], list[str]]:
    """Give each category one spelling, with notes on what is doubtful."""
    notes: list[str] = []
    tidied = list(_one_spelling(patents, notes))
    return tidied, notes + _near_duplicates(tidied) + _conflicting_families(tidied)


def _counts(patents: Sequence[Patent]) -> Counter[str]:
    return Counter(label for patent in patents for label in patent.labels or ())


def _one_spelling(patents: Sequence[Patent], notes: list[str]) -> Sequence[Patent]:
    counts = _counts(patents)
    commonest: dict[str, str] = {}
    spellings = sorted(counts, key=lambda label: (label.endswith(".0"), -counts[label]))
    usual = {label: commonest.setdefault(label_key(label), label) for label in spellings}
    changed = [f"{label!r} as {usual[label]!r}" for label in counts if usual[label] != label]
    if not changed:
        return patents
    notes.append(f"Labels that differ only in case, width or number format are one category: read {listed(changed)}.")
    return [p._replace(labels=tuple(dict.fromkeys(usual[x] for x in p.labels))) if p.labels else p for p in patents]


def _near_duplicates(patents: Sequence[Patent]) -> list[str]:
    counts = _counts(patents)
    words = {label: re.findall(r"[^\W_]+", label.casefold()) for label, _ in counts.most_common(_MOST_COMPARED)}
    notes = [
        f"The label {rare!r} ({counts[rare]:,}) is nearly {usual!r} ({counts[usual]:,}). Is it a misspelling?"
        for usual, rare in combinations(words, 2)
        if _are_near(words[usual], words[rare])
    ]
    folded = {label.casefold() for label in counts}
    if lists := [repr(x) for x in counts if "," in x and any(p.strip() in folded for p in x.casefold().split(","))]:
        notes.append(f"Read as one category each: {listed(lists)}. Put ';' between several categories.")
    return notes


def _are_near(first: Sequence[str], second: Sequence[str]) -> bool:
    """One slip apart in the words that differ, or two if those are long; not if short or numbered."""
    from rapidfuzz.distance import OSA  # Slow to import, and classifying does without it.

    if OSA.distance("".join(first), "".join(second), score_cutoff=2) > 2:
        return False
    one, other = ("".join(w for w in mine if w not in rest) for mine, rest in ((first, second), (second, first)))
    numbered = any(map(str.isdigit, one + other))
    return OSA.distance(one, other) <= (0 if numbered else (0, 1, 1, 2)[min(len(one), len(other), 12) // 4])


def _conflicting_families(patents: Sequence[Patent]) -> list[str]:
    families: dict[str, set[frozenset[str]]] = defaultdict(set)
    for patent in patents:
        if patent.family and patent.labels is not None:
            families[patent.family].add(frozenset(patent.labels))
    conflicts = [
        f"{family} ({' / '.join(sorted('; '.join(sorted(labels)) or 'none' for labels in given))})"
        for family, given in families.items()
        if len(given) > 1
    ]
    return [f"Families labelled in conflict ({len(conflicts):,}): {listed(conflicts)}."] if conflicts else []
