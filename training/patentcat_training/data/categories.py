"""Categories as their owner describes them: names, with any descriptions, keywords, codes and former names."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from patentcat.errors import InputError
from patentcat.files.formats import open_tables
from patentcat.files.labels.label_names import NO_CATEGORY, label_key
from patentcat.files.reader import Frame, Input
from patentcat.files.tables import cells, names
from patentcat.files.tables.limits import NO_LIMITS
from patentcat.files.tables.table import Table
from patentcat.hierarchy import levels
from patentcat.taxonomy.symbols import parse_codes
from patentcat_training.data.keywords import Keyword

_HEADERS = (
    ("category", "categories", "name", "category name", "label", "class"),
    ("description", "descriptions", "definition", "scope"),
    ("keywords", "keyword", "words", "terms"),
    ("codes", "code", "code prefixes", "code prefix", "prefixes", "cpc", "ipc", "cpc ipc", "cpc codes", "ipc codes"),
    ("former names", "former name", "formerly", "old names", "old name", "was", "aliases"),
    ("parent", "parent category"),
)
_SEPARATOR = re.compile(r"[;,|\n\r；，、]")
_NAME_SEPARATOR = re.compile(r"[;|\n\r；]")
_MAIN_GROUP = re.compile(r"([A-HY]\s*\d\d\s*[A-Z])[\s-]*0*(\d{1,4})(?:\s*/\s*(0|00)?)?")
_SHORT_SUBGROUP = re.compile(r"[A-HY]\d\d[A-Z]\d{1,4}/\d")


class Category(NamedTuple):
    name: str
    """`Tools > Genome editing` is a child of `Tools`."""
    description: str = ""
    keywords: Sequence[str] = ()
    """Words or short phrases. A single word may end in `*`."""
    codes: Sequence[str] = ()
    """The starts of CPC or IPC codes, such as `H01M`, `H01M4` or `H01M4/38`."""
    former_names: Sequence[str] = ()
    """Labels that now mean this category. One renames a category, and several merge them."""

    @property
    def prefixes(self) -> list[str]:
        """What a normalised code starts with, if it lies under one of `codes`."""
        return [prefix for text in self.codes for prefix in _prefixes(text, self.name)]


CategorySource = Input | Sequence[Category | str]


def read_categories(source: CategorySource) -> list[Category]:
    """Checked and tidied, from a file, a table or a list. Several rows may add to one category."""
    if isinstance(source, str | PathLike):
        given = _in_table(open_tables(Path(source), [name for group in _HEADERS for name in group], NO_LIMITS)[0])
    elif isinstance(source, Frame):
        from patentcat.files.formats.frames import frame_table

        given = _in_table(frame_table(source))
    else:
        given = [Category(entry) if isinstance(entry, str) else entry for entry in source]
    found: dict[str, Category] = {}
    for category in map(_tidied, given):
        first = found.get(key := label_key(category.name), Category(category.name))
        found[key] = Category(
            first.name,
            " ".join(filter(None, dict.fromkeys((first.description, category.description)))),
            *(tuple(dict.fromkeys((*old, *new))) for old, new in zip(first[2:], category[2:], strict=True)),
        )
    if not found:
        raise InputError("The list of categories is empty.")
    _check_former_names(list(found.values()))
    return list(found.values())


def _in_table(table: Table) -> list[Category]:
    keys = [names.key(name) for name in table.header]
    columns = [[at for name in group for at, key in enumerate(keys) if key == names.key(name)] for group in _HEADERS]
    if not columns[0]:
        raise InputError(
            f"{table.name} needs the column 'category', and may have 'description', 'keywords', 'codes' and"
            f" 'former names'. Its columns are: {', '.join(map(repr, table.header[:20]))}."
        )
    found = []
    for row in table.rows():
        [name, *_], description, keywords, codes, former, parent = (
            [text for at in places for text in cells.strings(row[at]) or [""]] for places in columns
        )
        if any(parent) and name and len(levels(name)) == 1:
            name = f"{max(parent)} > {name}"
        found.append(Category(name, " ".join(description), keywords, codes, former))
    return found


def _tidied(category: Category) -> Category:
    if not isinstance(category, Category):
        raise InputError(f"A category must be a name or a Category, not {category!r:.60}.")
    name = " ".join(category.name.split())
    if not name or _NAME_SEPARATOR.search(name):
        raise InputError(f"Each row of the categories needs one category name, without ';' or '|', not {name!r:.60}.")
    if name.casefold() == NO_CATEGORY:
        raise InputError(f"{name!r} stands for a patent in no category. Name the category 'other'.")
    tidied = Category(
        name,
        " ".join(category.description.split()),
        [Keyword.of(text).text for text in _entries(category.keywords, _SEPARATOR)],
        _entries(category.codes, _SEPARATOR),
        _entries(category.former_names, _NAME_SEPARATOR),
    )
    for text in tidied.codes:
        _prefixes(text, name)
    return tidied


def _check_former_names(categories: Sequence[Category]) -> None:
    """A label must have one meaning."""
    owners = {label_key(category.name): category.name for category in categories}
    for category in categories:
        for former in category.former_names:
            if (owner := owners.setdefault(label_key(former), category.name)) != category.name:
                raise InputError(
                    f"The label {former!r} could mean {owner!r} or {category.name!r}. A former name belongs to one"
                    " category, and has no row of its own."
                )


def _entries(texts: Sequence[str], separator: re.Pattern[str]) -> list[str]:
    parts = (part for text in ([texts] if isinstance(texts, str) else texts) for part in separator.split(text))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _prefixes(text: str, category: str) -> list[str]:
    """`H01M4` and `H01M4/00` both give `H01M4/`, which `H01M41/00` does not start with."""
    text = text.upper().rstrip("*+ ")
    if group := _MAIN_GROUP.fullmatch(text):
        return [f"{''.join(group[1].split())}{group[2]}/{'0' if group[3] == '0' else ''}"]
    if _SHORT_SUBGROUP.fullmatch(compact := "".join(text.split())):
        return [compact]
    codes = parse_codes(text)
    if codes.warnings or not codes.symbols or any(len(code) > 4 and "/" not in code for code in codes.symbols):
        raise InputError(
            f"{text!r:.60} of {category!r} is not the start of a CPC or IPC code."
            " Write H01M, H01M4 or H01M4/38, with ';' between codes."
        )
    return [code.replace("/00", "/") if code.endswith("/00") else code for code in codes.symbols]
