"""An Excel workbook with a frozen header and filters. XlsxWriter makes all of it but the first sheet's cells."""

import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range, xl_range_abs

from patentcat.errors import InputError
from patentcat.files.tables.table import LONG_CELLS
from patentcat.files.writers import Block, Column
from patentcat.files.writers.sheet_xml import LONG_NUMBER, ROW_NUMBER, STYLES, SheetRows, sheet_rows
from patentcat.system.scratch import scratch_folder

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384
_MOST_LINKS, _LONGEST_LINK = 65_530, 2_079
_CHOICES, _FIRST_SHEET = "Choices", "xl/worksheets/sheet1.xml"


def encode(columns: Sequence[Column], block: Block) -> SheetRows:
    # Python's own floats are written faster than NumPy's.
    block = [list(map(float, v)) if column.is_probability else v for column, v in zip(columns, block, strict=True)]
    return sheet_rows(block, ["probability" if c.is_probability else "wrapped" if c.width else None for c in columns])


def write(stream: IO[bytes], columns: Sequence[Column], encoded: Iterable[SheetRows]) -> list[str]:
    if len(columns) > MOST_COLUMNS:
        raise InputError(f"A sheet holds {MOST_COLUMNS:,} columns. Write to .csv or .parquet instead.")
    with scratch_folder() as scratch, (scratch / "rows").open("w+b") as rows:
        book = Workbook(scratch / "book", {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book, columns, rows)
        for block in encoded:
            sheet.add(block)
        sheet.cells.autofilter(0, 0, sheet.rows, len(columns) - 1)
        _add_drop_downs(book, sheet, columns)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        _with_rows(scratch / "book", rows, xl_range(0, 0, sheet.rows, len(columns) - 1), stream)
    return [f"Cells too long for Excel ({sheet.long:,}) go on in the sheet {LONG_CELLS!r}."] if sheet.long else []


class _Sheet:
    def __init__(self, book: Any, columns: Sequence[Column], xml: IO[bytes]) -> None:
        self._book, self._xml = book, xml
        self.rows, self.long, self._links = -1, 0, 0
        self.cells = book.add_worksheet("Patents")
        self.cells.freeze_panes(1, 0)
        styles = {name: book.add_format(style) for name, style in STYLES.items()}
        for position, style in enumerate(styles.values()):  # XlsxWriter numbers styles in the order of their use.
            self.cells.write_blank(0, position, None, style)
        self.cells.write_blank(1, 0, None, styles["header"])
        for position, column in enumerate(columns):
            width = column.width or min(max(len(column.name) + 4, 18), 40)
            self.cells.set_column(position, position, width, styles["wrapped"] if column.width else None)
        self.add(sheet_rows([[column.name] for column in columns], ["header"] * len(columns)))

    def add(self, block: SheetRows) -> None:
        first, xml = self.rows + 1, block.xml
        self.rows += len(xml)
        if self.rows > MOST_ROWS:
            raise InputError(f"A sheet holds {MOST_ROWS:,} rows. Write to .csv or .parquet instead.")
        for row, position, target in block.links:
            # Past Excel's limits on links, the text stays without one.
            if self._links < _MOST_LINKS and len(target) < _LONGEST_LINK:
                self._links += 1
                self.cells.write_url(first + row, position, target)
        for row, _, rest in block.long:
            # By number, not by address, so that sorting the rows does no harm.
            xml[row] = xml[row].replace(LONG_NUMBER, str(self._continue(rest)), 1)
        numbered = (row.replace(ROW_NUMBER, str(number)) for number, row in enumerate(xml, first + 1))
        self._xml.writelines(row.encode(errors="replace") for row in numbered)

    def _continue(self, rest: Sequence[str]) -> int:
        overflow = self._book.get_worksheet_by_name(LONG_CELLS) or self._book.add_worksheet(LONG_CELLS)
        if not self.long:
            overflow.write_row(0, 0, ["cell", "continued"])
        self.long += 1
        for place, piece in enumerate([f"#{self.long}", *rest]):
            write_text(overflow, self.long, place, piece, None)
        return self.long


def _with_rows(book: Path, rows: IO[bytes], extent: str, stream: IO[bytes]) -> None:
    """Copy a workbook, with `rows` as the cells of its first sheet. Its parts stay dated 1980: see `replacing`."""
    with ZipFile(book) as parts, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for part in parts.infolist():
            large = part.file_size + rows.tell() > ZIP64_LIMIT // 2
            with parts.open(part) as given, copy.open(part.filename, "w", force_zip64=large) as written:
                if part.filename != _FIRST_SHEET:
                    shutil.copyfileobj(given, written)
                    continue
                head, tail = re.split(rb"(?s)(?<=<sheetData>).*(?=</sheetData>)", given.read(), maxsplit=1)
                written.write(re.sub(rb'(?<=<dimension ref=")[^"]*', extent.encode(), head))
                rows.seek(0)
                shutil.copyfileobj(rows, written, 1 << 20)
                written.write(tail)


def _add_drop_downs(book: Any, sheet: _Sheet, columns: Sequence[Column]) -> None:
    """The choices stand on a hidden sheet, since a list within the rule may have only 255 characters."""
    offered = [(position, column.choices) for position, column in enumerate(columns) if column.choices]
    if not offered or not sheet.rows:
        return
    lists = book.add_worksheet(_CHOICES)
    lists.hide()
    for row, (position, choices) in enumerate(offered):
        for place, choice in enumerate(choices[:MOST_COLUMNS]):
            write_text(lists, row, place, choice, None)
        source = f"={_CHOICES}!{xl_range_abs(row, 0, row, min(len(choices), MOST_COLUMNS) - 1)}"
        rule = {"validate": "list", "source": source, "show_error": False}
        sheet.cells.data_validation(1, position, sheet.rows, position, rule)


def write_text(sheet: Any, row: int, position: int, text: str, style: Any) -> None:
    """Never as a formula, a number or markup."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and put it into the file unescaped.
        sheet.write_rich_string(row, position, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, position, text, style)
