"""Sub-categories. `Tools > Genome editing` is a child of `Tools`, so the names alone give the tree."""

import re
from collections.abc import Iterable, Sequence

# Without spaces, only before a letter, and never after "<": "Power>5 kW" and "Cells <pouch> type" are plain names.
_SEPARATOR = re.compile(r"\s+[>＞›]\s+(?=\S)|(?<=[^\s=>-])\s*[>＞›]\s*(?=[^\W\d_])")


def levels(name: str) -> list[str]:
    """`["Tools", "Genome editing"]`"""
    return [name] if re.search(r"<\w", name) else _SEPARATOR.split(name)


def ancestors(name: str) -> list[str]:
    """From the top down, without the name itself."""
    parts = levels(name)
    return [" > ".join(parts[:depth]) for depth in range(1, len(parts))]


def leaves(names: Iterable[str]) -> list[str]:
    """The names that have no child among the others, in order."""
    names = list(names)
    parents = {parent for name in names for parent in ancestors(name)}
    return [name for name in names if " > ".join(levels(name)) not in parents]


def most_specific(labels: Sequence[str]) -> tuple[str, ...]:
    """A patent's labels without those that another implies."""
    return tuple(leaves(labels) if len(labels) > 1 else labels)
