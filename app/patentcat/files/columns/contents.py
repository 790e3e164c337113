"""What a column holds, going by a sample of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from patentcat.files.tables import cells
from patentcat.files.tables.table import Row
from patentcat.taxonomy.symbols import group_width

_PUBLICATION = re.compile(r"[A-Z]{2}[ _-]?[A-Z]{0,2}\d[\d,./-]{4,}(?:[ _-]?\(?[A-Z]\d?\)?)?")
_FLAG = re.compile(r"\d+(?:\.0)?|[ynxtf✓✔有无無是否유무]|yes|no|true|false|ja|nein|oui|non|s[ií]|available")
_US_CLASS = re.compile(r"(?:\d{1,3}|D\d\d?|PLT) ?/ ?[A-Z]{0,3}\d")
_BARE_CLASS = re.compile(r"\d{1,3}|D\d\d?|PLT")
_SCORE = re.compile(r"\d+(?:[.,]\d+)? ?%?")
_LONG_TEXT = 120
"""Bytes of UTF-8, which allows for the density of Chinese, Japanese and Korean."""


class CodeCells(NamedTuple):
    """A column's cells, read as codes."""

    filled: int
    coded: int
    is_codes: bool
    symbols: list[str]

    @property
    def has_groups(self) -> bool:
        return self.is_codes and any(len(symbol) > 4 for symbol in self.symbols)


def codes(sample: Sequence[Row], position: int) -> CodeCells:
    written = Counter(cell for row in sample if (cell := ";".join(cells.code_strings(row[position]))[:400]))
    coded = list(filter(cells.starts_with_code, written))
    rows = sum(map(written.__getitem__, coded))
    # A sentence that stands in for missing codes may fill most rows, but it is only one value.
    is_codes = bool(coded) and (2 * len(coded) >= len(written) or 2 * rows > written.total())
    return CodeCells(written.total(), rows, is_codes, [s for cell in coded for s in cells.codes(cell).symbols])


def code_width(sample: Sequence[Row], positions: Sequence[int]) -> int:
    """The digits to which these columns pad the main groups of slashless codes, or 0."""
    return group_width(
        ";".join(code[:2000] for row in sample for p in positions for code in cells.code_strings(row[p]))
    )


def is_numbers(sample: Sequence[Row], position: int) -> bool:
    """Whether nearly every row starts with a publication number, and most with a different one."""
    found = [cells.identifier(row[position]) for row in sample]
    numbers = list(filter(_PUBLICATION.fullmatch, found))
    return len(found) - len(numbers) <= max(1, len(found) // 5) and 2 * len(set(numbers)) > len(found)


def is_text(sample: Sequence[Row], position: int) -> bool:
    """Unlike ticks, counts, links and language codes."""
    found = (cells.text(row[position]) for row in sample)
    return any(len(text) > 5 and (" " in text or not text.isascii()) for text in found)


def is_long_text(sample: Sequence[Row], position: int) -> bool:
    """Whether most values are running text, unlike links and lists of numbers."""
    starts = {cells.text(row[position])[:400] for row in sample} - {""}
    long = [text for text in starts if len(text.encode(errors="replace")) >= _LONG_TEXT and "://" not in text[:10]]
    return 2 * sum(sum(map(str.isalpha, text)) > 0.7 * len(text) for text in long) > len(starts)


def is_flag(sample: Sequence[Row], position: int) -> bool:
    """Whether the cells only count something, or say whether it is there."""
    values = {value for row in sample if (value := cells.text(row[position]).casefold())}
    odd = sum(not _FLAG.fullmatch(value) for value in values)
    return odd < len(values) and (not odd or (odd == 1 and len(values) > 2 and max(map(len, values)) < 20))


def is_national_class(sample: Sequence[Row], position: int, beside_subclass: bool) -> bool:
    """Whether the cells are US classes: `602/16`, or `602` where the subclass has a column too."""
    values = _values(sample, position)
    bare = beside_subclass and all(map(_BARE_CLASS.fullmatch, values)) and any(len(value) > 1 for value in values)
    return bare or 2 * sum(bool(_US_CLASS.match(value)) and len(value) > 3 for value in values) > len(values)


def is_score(sample: Sequence[Row], position: int) -> bool:
    """Whether the cells are a search engine's scores, unlike a person's few grades."""
    values = _values(sample, position)
    return all(map(_SCORE.fullmatch, values)) and (
        len(values) > 11 or any(len(v.removesuffix(".0")) > 2 for v in values)
    )


def _values(sample: Sequence[Row], position: int) -> set[str]:
    return {cells.plain(row[position]) for row in sample} - {""}
