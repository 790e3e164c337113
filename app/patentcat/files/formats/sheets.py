"""Turns the workbook on standard input into pickled pieces on standard output, as a process of its own.

Calamine holds a whole sheet in memory, with a copy of a shared text for each cell that shows it, so a small
file can make it ask for any amount and abort. Here, that ends only this process, at a limit of our choosing.
"""

import io
import pickle
import sys
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from patentcat.files.formats.sheet_rows import long_cells, sheet_rows
from patentcat.files.tables.table import LONG_CELLS, pieces_of


def main(memory: int, seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
            soft, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (most if soft == resource.RLIM_INFINITY else min(most, soft), hard))
    content = io.BytesIO(sys.stdin.buffer.read())
    parts = zipfile.ZipFile(content).namelist() if zipfile.is_zipfile(content) else []
    content.seek(0)
    book = CalamineWorkbook.from_filelike(content)
    continued = long_cells(book)
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            if continued and about.name == LONG_CELLS:
                continue
            sheet = book.get_sheet_by_name(
                about.name, load_merged_cells="content.xml" not in parts, load_hyperlinks="xl/workbook.xml" in parts
            )
            merged = sheet.merged_cell_ranges if "content.xml" not in parts else []
            links = sheet.hyperlinks if "xl/workbook.xml" in parts else []
            for piece in pieces_of(sheet_rows(sheet, merged, links, continued)) if sheet.height else ():
                pickle.dump((about.name, pickle.dumps(piece)), sys.stdout.buffer)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except (CalamineError, zipfile.BadZipFile) as error:
        sys.exit(str(error))
