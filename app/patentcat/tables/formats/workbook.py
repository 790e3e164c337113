"""Excel and OpenDocument workbooks: a table a visible sheet."""

import io
from collections.abc import Collection, Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from patentcat.errors import InputError
from patentcat.tables import cells
from patentcat.tables.table import HEADER_ROWS, Row, Source, Table, find_header, is_blank


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    try:
        with source.open() as stream:
            book = CalamineWorkbook.from_filelike(io.BytesIO(stream.read()))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise InputError(
            f"{source.name} is cut off, is locked or is not a workbook ({error}). Save it again as .xlsx or .csv."
        ) from None
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError(f"{source.name} is empty.")
    return [
        _table(source.name if len(sheets) == 1 else f"{source.name} [{sheet.name}]", sheet, wanted) for sheet in sheets
    ]


def _table(name: str, sheet: CalamineSheet, wanted: Collection[str]) -> Table:
    done = 0

    def filled() -> Iterator[Row]:
        nonlocal done
        for done, row in enumerate(sheet.iter_rows(), 1):  # noqa: B007
            if not is_blank(row):
                yield row

    head = list(islice(filled(), HEADER_ROWS)) or [[]]
    position, _ = find_header([list(map(cells.shown, row)) for row in head], wanted)
    header = head[position]

    def rows() -> Iterator[Row]:
        return (row for row in islice(filled(), position + 1, None) if row != header)

    return Table(name, [cells.shown(cell).strip() for cell in header], rows, lambda: done / (sheet.total_height + 1))
