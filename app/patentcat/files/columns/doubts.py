"""What the user should check about a table: columns that were passed over, and rows that may be missing."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from patentcat.files.columns import contents
from patentcat.files.columns.earlier_results import result_columns
from patentcat.files.columns.export import Export
from patentcat.files.columns.layout import taken_by
from patentcat.files.tables import names
from patentcat.patent import CODE_FIELDS

_NUMBER = r"(?<![\w.,/-])(\d{1,3}(?:[,. \u00a0\u202f]\d{3}){1,2}|\d{1,9})(?![\d/-])"
_COUNT = re.compile(
    rf"{_NUMBER} ?(?:results?|records?|hits|treffer|ergebnisse|résultats?|resultados?|risultati|件|条|건)"
    rf"|(?:\b(?:results|records|hits|treffer|total)(?: found| count)?\"?:|件数|总数|건수)\W{{0,4}}{_NUMBER}",
    re.IGNORECASE,
)
_MOST_NAMED = 8


def tell_doubts(export: Export, tell: Callable[[str], object]) -> None:
    """Tell those that show at once, and have the table tell each later one once."""
    for doubt in (*_passed_over(export), *_missing_rows(export)):
        tell(f"{export.table.name}: {doubt}")
    export.table.tell = cache(tell)


def _passed_over(export: Export) -> Iterator[str]:
    header, sample = export.table.header, export.sample()[:50]
    taken = taken_by(export.layout) | set(result_columns(header))
    has_codes = not export.layout.keys().isdisjoint(CODE_FIELDS)
    texts, codes = [], []
    for position, name in enumerate(header):
        if position in taken:
            continue
        held = contents.codes(sample, position)
        if held.has_groups or (held.is_codes and not has_codes):
            codes.append(name or f"#{position + 1}")
        elif not (held.is_codes or names.is_about_parties(name) or names.is_about_other_documents(name)):
            texts += [name or f"#{position + 1}"] * contents.is_long_text(sample, position)
    for found, kind, field in ((texts, "long text", "abstract"), (codes, "codes", "cpc")):
        if found:
            shown = ", ".join(f"{name!r:.60}" for name in found[:_MOST_NAMED]) + (
                ", ..." if len(found) > _MOST_NAMED else ""
            )
            yield f"not read, though it holds {kind}: {shown}. To read one, name it as the column for {field}."


def _missing_rows(export: Export) -> Iterator[str]:
    if match := _COUNT.search(export.table.title[:5000]):
        stated = int(re.sub(r"\D", "", match[1] or match[2]))
        rows = sum(len(piece()) for piece in export.table.pieces())
        if stated > rows:
            yield (
                f"its title counts {stated:,} results, but it has {rows:,} rows."
                " The database may have cut the export short."
            )
