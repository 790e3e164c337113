"""Turns the workbook on standard input into pickled pieces on standard output, as a process of its own.

Calamine holds a whole sheet in memory, with a copy of a shared text for each cell that shows it, so a small
file can make it ask for any amount and abort. Here, that ends only this process, at a limit of our choosing.
"""

import io
import pickle
import sys

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from patentcat.tables.table import is_blank, pieces_of


def main(memory: int, seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
            soft, hard = resource.getrlimit(kind)
            resource.setrlimit(kind, (most if soft == resource.RLIM_INFINITY else min(most, soft), hard))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            for piece in pieces_of(row for row in sheet.iter_rows() if not is_blank(row)) if sheet.height else ():
                pickle.dump((about.name, pickle.dumps(piece)), sys.stdout.buffer)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except CalamineError as error:
        sys.exit(str(error))
