"""The category names in a column's cells. A name stays as it was typed."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from patentcat.files.tables import cells
from patentcat.hierarchy import levels

Labels = tuple[str, ...] | None
"""None where nobody labelled the patent; () where it was judged to be in no category."""

NO_CATEGORY = "none of these"
"""Stands for a patent that is in no category, since an empty cell means that nobody has judged it."""
UNDECIDED = "(not classified)"
"""Stands for a patent that nobody has judged, where an empty cell would not do."""
_ALSO_NAMES = ("NA", "N/A", "n/a")
"""Empty markers in other columns. People name a category so."""
_SEPARATOR = re.compile(r"[;|\n\r；]")
_LIST_AS_TEXT = re.compile(r"""\[\s*(?:(['"]).*\1\s*)?\]""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_ENTITY = re.compile(r"&(?:amp|nbsp|lt|gt|quot|#\w{2,7});")


def as_cell(labels: Sequence[str]) -> str:
    return "; ".join(labels) or NO_CATEGORY


def label_key(name: str) -> str:
    """The same for spellings of one category: in any case or width, and 1.0 for 1, as spreadsheets write it."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", " > ".join(levels(unicodedata.normalize("NFKC", name).casefold())))


def is_filled(value: Any) -> bool:
    """Whether somebody gave an answer. An empty list is one, and an empty cell is not."""
    if isinstance(value, list):
        return not value or any(map(is_filled, value))
    return bool(cells.strings(value) if isinstance(value, dict) else _name(value).strip("?;|, "))


def read_names(columns: Sequence[Sequence[Any]], classes: Collection[str] = ()) -> list[Labels]:
    """Each row's labels, from one or more columns. `classes` are names that are known to be categories."""
    split = _split_cells({value for column in columns for value in column if type(value) is str}, classes)
    labels: list[Labels] = []
    for values in zip(*columns, strict=True):
        given = [split[value] if type(value) is str else _listed(value) for value in values if is_filled(value)]
        kept = (" ".join(name.split()) for names in given for name in names if name.casefold() != NO_CATEGORY)
        labels.append(tuple(dict.fromkeys(kept)) if given else None)
    return labels


def _name(value: Any) -> str:
    return cells.plain(value) or (value.strip() if type(value) is str and value.strip() in _ALSO_NAMES else "")


def _listed(value: Any) -> list[str]:
    if isinstance(value, list):
        return [name for item in value for name in _listed(item)]
    return cells.strings(value) if isinstance(value, dict) else list(filter(None, [_name(value)]))


def _split_cells(written: Collection[str], classes: Collection[str]) -> Mapping[str, list[str]]:
    """The names in each of a column's different cells."""
    split = {cell: _split(_name(cell), classes) for cell in written}
    known = {name.casefold() for name in classes}
    parted = any(len(names) > 1 or cell.lstrip().startswith("[") for cell, names in split.items())
    if not (classes or parted):
        lists = _comma_lists({names[0].casefold() for names in split.values() if names})
    else:
        lists = {name.casefold() for names in split.values() for name in names if {*_parts(name.casefold())} <= known}
    return {
        cell: [part for name in names for part in (_parts(name) if name.casefold() in lists - known else [name])]
        for cell, names in split.items()
    }


def _split(cell: str, classes: Collection[str]) -> list[str]:
    if cell in classes:
        return [cell]
    if _LIST_AS_TEXT.fullmatch(cell):
        return [single or double for single, double in _QUOTED.findall(cell) if single or double]
    # Only a closing tag shows markup: "Cells <pouch>" is a name.
    text = cells.without_markup(cell) if "</" in cell else _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    return list(filter(None, map(_name, _SEPARATOR.split(text))))


def _parts(name: str) -> list[str]:
    return [part.strip() for part in name.split(",") if part.strip()]


def _comma_lists(names: Collection[str]) -> set[str]:
    """The names that are lists, unlike "Storage, thermal", whose second part only ever follows a comma."""
    parts = {name: found for name in names if len(found := _parts(name)) > 1}
    leading = {_parts(name)[0] for name in names if _parts(name)}
    uses = Counter(part for name in names for part in {*_parts(name)})
    sure = {name for name, found in parts.items() if all(part in leading and uses[part] > 1 for part in found)}
    # Where commas part names in many cells, they do so in those with a rare name too.
    if 3 * len(sure) < len(parts):
        return sure
    return {name for name, found in parts.items() if any(uses[part] > 1 for part in found)}


def folded(labels: Labels) -> set[str] | None:
    """The labels, whatever their order and letter case."""
    return None if labels is None else {name.casefold() for name in labels}
