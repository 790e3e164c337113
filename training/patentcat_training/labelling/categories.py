"""The short table of category names, keywords and code prefixes from which labelling starts."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from patentcat.errors import InputError
from patentcat.files.formats import open_tables
from patentcat.files.tables import cells, names
from patentcat.files.tables.limits import NO_LIMITS
from patentcat.taxonomy.symbols import parse_codes
from patentcat_training.labelling.keywords import Keyword

_HEADERS = (
    ("category", "categories", "name", "category name", "label", "class"),
    ("keywords", "keyword", "words", "terms"),
    ("codes", "code", "code prefixes", "code prefix", "prefixes", "cpc", "ipc", "cpc ipc", "cpc codes", "ipc codes"),
)
_SEPARATOR = re.compile(r"[;,|\n\r；，、]")
_MAIN_GROUP = re.compile(r"([A-HY]\s*\d\d\s*[A-Z])[\s-]*0*(\d{1,4})(?:\s*/\s*(0|00)?)?")
_SHORT_SUBGROUP = re.compile(r"[A-HY]\d\d[A-Z]\d{1,4}/\d")


class Category(NamedTuple):
    name: str
    keywords: list[Keyword]
    prefixes: list[str]


def read_categories(path: Path) -> list[Category]:
    """From a table in any format that exports come in. Several rows may add to one category."""
    table = open_tables(path, [name for group in _HEADERS for name in group], NO_LIMITS)[0]
    keys = [names.key(name) for name in table.header]
    columns = [[at for name in group for at, key in enumerate(keys) if key == names.key(name)] for group in _HEADERS]
    if not columns[0] or not (columns[1] or columns[2]):
        raise InputError(
            f"{path} needs the column 'category', with 'keywords' or 'codes' or both."
            f" Its columns are: {', '.join(map(repr, table.header[:20]))}."
        )
    found: dict[str, Category] = {}
    for row in table.rows():
        name = " ".join(cells.plain(row[columns[0][0]]).split())
        keywords, codes = (_entries([row[at] for at in places]) for places in columns[1:])
        if not name or re.search("[;|；]", name):
            raise InputError(f"{path}: each row needs one category name, without ';' or '|'. One has {name!r:.60}.")
        category = found.setdefault(name.casefold(), Category(name, [], []))
        category.keywords.extend(Keyword.of(text) for text in keywords)
        category.prefixes.extend(prefix for text in codes for prefix in _prefixes(text, name))
    if not any(category.keywords or category.prefixes for category in found.values()):
        raise InputError(f"{path} gives no category a keyword or a code.")
    return list(found.values())


def _entries(values: Sequence[object]) -> list[str]:
    parts = (part for value in values for cell in cells.strings(value) for part in _SEPARATOR.split(cell))
    return [part.strip() for part in parts if part.strip()]


def _prefixes(text: str, category: str) -> list[str]:
    """`H01M4` and `H01M4/00` both give `H01M4/`, which `H01M41/00` does not start with."""
    text = text.upper().rstrip("*+ ")
    if group := _MAIN_GROUP.fullmatch(text):
        return [f"{''.join(group[1].split())}{group[2]}/{'0' * (group[3] == '0')}"]
    if _SHORT_SUBGROUP.fullmatch(compact := "".join(text.split())):
        return [compact]
    codes = parse_codes(text)
    if codes.warnings or not codes.symbols or any(len(code) > 4 and "/" not in code for code in codes.symbols):
        raise InputError(
            f"{text!r:.60} of {category!r} is not the start of a CPC or IPC code."
            " Write H01M, H01M4 or H01M4/38, with ';' between codes."
        )
    return [code.replace("/00", "/") if code.endswith("/00") else code for code in codes.symbols]
