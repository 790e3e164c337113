"""An Excel workbook, written a row at a time, with a frozen header and filters."""

import datetime
import math
from collections.abc import Iterable, Sequence
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range_abs

from patentcat.errors import InputError
from patentcat.files.tables import cells
from patentcat.files.tables.table import CONTINUED, LONG_CELLS, Link
from patentcat.files.writers import Block, Column
from patentcat.system.scratch import scratch_folder

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
_MOST_LINKS, _LONGEST_LINK = 65_530, 2_079
_CHOICES = "Choices"
_EXACT = 10**15
"""Excel keeps 15 digits of a number."""


def encode(columns: Sequence[Column], block: Block) -> Block:
    # Python's own floats are written faster than NumPy's.
    return [list(map(float, v)) if column.is_probability else v for column, v in zip(columns, block, strict=True)]


def write(stream: IO[bytes], columns: Sequence[Column], encoded: Iterable[Block]) -> list[str]:
    if len(columns) > MOST_COLUMNS:
        raise InputError(f"A sheet holds {MOST_COLUMNS:,} columns. Write to .csv or .parquet instead.")
    with scratch_folder() as scratch:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = _Sheet(book, columns)
        for block in encoded:
            sheet.add(block)
        sheet.cells.autofilter(0, 0, sheet.rows, len(columns) - 1)
        _add_drop_downs(book, sheet, columns)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    return [f"Cells too long for Excel ({sheet.long:,}) go on in the sheet {LONG_CELLS!r}."] if sheet.long else []


class _Sheet:
    def __init__(self, book: Any, columns: Sequence[Column]) -> None:
        self._book, self._columns = book, columns
        self._probability = book.add_format({"num_format": "0.000"})
        self._dates = {
            datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
            datetime.time: book.add_format({"num_format": "hh:mm:ss"}),
        }
        self.rows = self.long = self._links = 0
        self._link = book.get_default_url_format()
        self.cells = book.add_worksheet("Patents")
        self.cells.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for position, column in enumerate(columns):
            width = column.width or min(max(len(column.name) + 4, 18), 40)
            self.cells.set_column(position, position, width, wrapped if column.width else None)
            self._text(position, column.name, bold)

    def add(self, block: Block) -> None:
        if self.rows + len(block[0]) > MOST_ROWS:
            raise InputError(f"A sheet holds {MOST_ROWS:,} rows. Write to .csv or .parquet instead.")
        styles = [self._probability if column.is_probability else None for column in self._columns]
        for row in zip(*block, strict=True):
            self.rows += 1
            for position, value in enumerate(row):
                if type(value) is str:
                    self._text(position, value)
                elif isinstance(value, Link):
                    self._linked(position, value)
                elif isinstance(value, bool):
                    self.cells.write_boolean(self.rows, position, value)
                elif isinstance(value, int | float) and abs(value) < _EXACT and math.isfinite(value):
                    self.cells.write_number(self.rows, position, value, styles[position])
                elif type(value) in self._dates and _fits_excel(value):
                    self.cells.write_datetime(self.rows, position, value, self._dates[type(value)])
                else:
                    self._text(position, cells.shown(value))

    def _linked(self, position: int, link: Link) -> None:
        """Past Excel's limits on links, the text stays without one."""
        if self._links < _MOST_LINKS and len(link.target) < _LONGEST_LINK:
            self._links += 1
            self.cells.write_url(self.rows, position, link.target)
        self._text(position, str(link), self._link)

    def _text(self, position: int, text: str, style: Any = None) -> None:
        if len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            # Excel counts a rare character as two.
            size = (LONGEST_CELL if max(text) <= "\uffff" else LONGEST_CELL // 2) - 2 * len(CONTINUED)
            text, *rest = (text[start : start + size] for start in range(0, len(text), size))
            overflow = self._book.get_worksheet_by_name(LONG_CELLS) or self._book.add_worksheet(LONG_CELLS)
            if not self.long:
                overflow.write_row(0, 0, ["cell", "continued"])
            self.long += 1
            # By number, not by address, so that sorting the rows does no harm.
            text += CONTINUED.format(self.long)
            for place, piece in enumerate([f"#{self.long}", *rest]):
                write_text(overflow, self.long, place, piece, None)
        if text:
            write_text(self.cells, self.rows, position, text, style)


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


def _fits_excel(moment: Any) -> bool:
    """Excel has no time zones and no dates before 1900, which some patents have."""
    return getattr(moment, "tzinfo", None) is None and getattr(moment, "year", 1901) > 1900
