"""Columns of ticks and crosses: which are categories, and which are a vendor's flags or a reader's marks."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from patentcat.files.columns.earlier_results import CHECKED
from patentcat.files.tables import cells

_TICKS = ("x", "y", "yes", "true", "ja", "wahr", "oui", "vrai", "sí", "✓", "✔")
_CROSSES = ("n", "no", "false", "nein", "falsch", "non", "faux")
_MARKS = dict.fromkeys(_TICKS, True) | dict.fromkeys(_CROSSES, False)

# A name that is made of these words alone is metadata. One word of them, as in "Sequence analysis", proves nothing.
_METADATA_WORDS = frozenset(
    """
    abstract active alive applicant application assignee available backward by citation cite cited citing claim
    contain count cpc dead dependent description document drawing exemplary expired extended family figure filing flag
    force forward full grant granted has in independent index inventor ipc is lapsed legal litigated litigation member
    n nb no npl nr num number of opposed opposition page patent pending priority publication rank resolved row rule
    sequence simple size status text total unnamed withdrawn
    """.split()  # noqa: SIM905
)
_LIKE_METADATA = re.compile(
    r"^(?:has|num|nb) |\b(?:flag|count|number|sequence|size|start|end|indicator|id|page)s?$|数$|序号"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")


def is_metadata(name: str) -> bool:
    """Whether a column of ticks with this name is never a category."""
    words = _words(name)
    known = all(word in _METADATA_WORDS or word.removesuffix("s") in _METADATA_WORDS for word in words)
    nameless = not words and not name.strip().isdigit()
    return nameless or (bool(words) and known) or words[:1] == ["earlier"] or bool(CHECKED.fullmatch(name.strip()))


def may_be_metadata(name: str) -> bool:
    """Whether it is a category only where it stands between two others, as "Particle count" may."""
    return _LIKE_METADATA.search(" ".join(_words(name))) is not None


def _words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name[:100])]


@lru_cache(maxsize=1024)
def tick(cell: str) -> bool | None:
    """True for a tick, False for a cross, and None for anything else."""
    cell = unicodedata.normalize("NFKC", cell[:40]).casefold()
    try:
        return {0.0: False, 1.0: True}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _MARKS.get(cell)


def answer(value: Any) -> str:
    """The cell, or "" where it leaves the question open."""
    return cells.plain(value).strip("?;|, ")


def mostly_ticks(column: Sequence[Any]) -> bool:
    """Whether a column is ticks, crosses and blanks, allowing for a slip of the hand. A count is not."""
    values = list(filter(None, map(answer, column)))
    others = [value for value in values if tick(value) is None]
    if any(map(str.isdigit, others)):
        return len(others) == 1 and len(values) >= 20
    return 4 * len(others) <= len(values)
