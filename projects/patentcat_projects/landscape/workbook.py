"""A landscape as a workbook: a summary with Excel's own charts, a row for each family, and the tables behind them."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from patentcat.errors import InputError
from patentcat.files.columns.earlier_results import DECIDED_BY, PARENT
from patentcat.files.writers.workbook import MOST_ROWS, write_text
from patentcat.hierarchy import ancestors
from patentcat.system.scratch import scratch_folder
from patentcat_projects.landscape.applicants import AUTOMATIC, COUNTED_AS, SPELLING, merged_names
from patentcat_projects.landscape.build import Analysis, count_publications
from patentcat_projects.landscape.shapes import Landscape, NamedCount
from patentcat_projects.landscape.summary_sheet import write_summary
from patentcat_training.report.layout.charts import plain

_SUBJECT = "patentcat landscape"
_LONGEST_TEXT, _MOST_LINKS, _MOST_COLUMNS = 16_000, 65_000, 1000
_WEB = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)


def write_workbook(stream: IO[bytes], analysis: Analysis) -> None:
    landscape = analysis.landscape
    if max(landscape.families, len(analysis.spellings)) > MOST_ROWS:
        raise InputError(f"A sheet holds {MOST_ROWS:,} rows. Write the landscape to .html instead.")
    with scratch_folder() as scratch:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"subject": _SUBJECT})
        write_summary(book, landscape)
        _families(book, analysis)
        _counts(book, landscape)
        if landscape.themes:
            rows = (
                (
                    theme.name,
                    theme.families,
                    ", ".join(theme.words),
                    *(f"{p.id or ''} {p.title}" for p in theme.typical),
                )
                for theme in landscape.themes
            )
            examples = {f"typical {number}": 60 for number in (1, 2, 3)}
            _sheet(book, "Themes", {"theme": 36, landscape.unit: 14, "words": 60} | examples, rows)
        if analysis.spellings:
            _spellings(book, analysis)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return f"<dc:subject>{_SUBJECT}<".encode() in archive.read("docProps/core.xml")


def _families(book: Any, analysis: Analysis) -> None:
    """With `guess`, the reader tells a person's corrections here from the model's categories."""
    landscape, patents = analysis.landscape, analysis.patents
    widths = {"category": 26, PARENT: 22, DECIDED_BY: 12, "publication number": 20, "title": 60, "year": 8, "date": 12}
    widths |= {"kind of date": 13, "applicants": 40, "countries": 14, "publications": 13, "family id": 14}
    widths |= {"family members": 36, "theme": 26, "link": 30, "abstract": 60, "guess": 26}

    def row(at: int) -> list[object]:
        family = analysis.families[at]
        first, category = patents[family.members[0]], "; ".join(family.categories)
        parents = dict.fromkeys(parent for name in family.categories for parent in ancestors(name)[-1:])
        members = [patents[member] for member in family.members]
        return [
            *(category, "; ".join(parents), family.decided_by, first.id, first.title, family.year, family.date),
            *(family.date_kind, "; ".join(family.applicants), "; ".join(family.countries)),
            count_publications(patents, family),
            next((member.family for member in members if member.family), None),
            "; ".join(dict.fromkeys(member.id for member in members if member.id)),
            landscape.themes[analysis.themes[at]].name if at in analysis.themes else None,
            *(first.link, first.abstract, category),
        ]

    hidden = ["guess"] + ([PARENT] if not any(category.parent for category in landscape.categories) else [])
    _sheet(book, "Families", widths, map(row, range(landscape.families)), hidden)


def _counts(book: Any, landscape: Landscape) -> None:
    """Years, applicants and countries against every category."""
    names = [category.name for category in landscape.categories if category.families][:_MOST_COLUMNS]
    header = [(landscape.unit, 14), *((name, 16) for name in names)]
    if landscape.years:
        rows = (
            (row.year, "yes" * row.incomplete, row.families, *(row.categories.get(name, 0) for name in names))
            for row in landscape.years
        )
        _sheet(book, "Years", [("year", 10), ("incomplete", 13), *header], rows)

    def by_name(title: str, first: str, counts: Sequence[NamedCount]) -> None:
        if counts:
            rows = ((row.name, row.families, *(row.categories.get(name, 0) for name in names)) for row in counts)
            _sheet(book, title, [(first, 40), *header], rows)

    by_name("Applicants", "applicant", landscape.applicants)
    by_name("Countries", "country", landscape.countries)


def _spellings(book: Any, analysis: Analysis) -> None:
    """Every spelling, so that any two can be merged. `read_corrections` reads this sheet back."""
    counts, names, automatic = analysis.spellings, analysis.applicants, merged_names(analysis.spellings, {})
    ordered = sorted(counts, key=lambda spelling: (names[spelling].casefold(), -counts[spelling]))
    rows = ((spelling, names[spelling], counts[spelling], automatic[spelling]) for spelling in ordered)
    _sheet(book, "Applicant names", {SPELLING: 50, COUNTED_AS: 50, "times": 10, AUTOMATIC: 50}, rows)


def _sheet(
    book: Any,
    title: str,
    widths: dict[str, int] | list[tuple[str, int]],
    rows: Iterable[Sequence[object]],
    hidden: Sequence[str] = (),
) -> None:
    sheet, columns = book.add_worksheet(title), list(widths.items() if isinstance(widths, dict) else widths)
    bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
    for position, (name, width) in enumerate(columns):
        sheet.set_column(position, position, width, None, {"hidden": name in hidden})
        write_text(sheet, 0, position, name, bold)
    link, count = next((at for at, (name, _) in enumerate(columns) if name == "link"), None), 0
    for count, row in enumerate(rows, 1):
        for position, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(count, position, value)
            elif isinstance(value, str) and position == link and count <= _MOST_LINKS and _WEB.fullmatch(value):
                sheet.write_url(count, position, value)
            elif isinstance(value, str) and value:
                write_text(sheet, count, position, plain(value[:_LONGEST_TEXT]), None)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, count, len(columns) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
