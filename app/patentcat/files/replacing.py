"""Whether an existing file may be replaced. Untouched output of ours may; what may be a person's work may not."""

import codecs
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from patentcat.errors import InputError
from patentcat.files.columns.earlier_results import result_columns
from patentcat.files.columns.export import Export
from patentcat.files.labels.corrections import decisions_in
from patentcat.files.reader import Reader

_SAVED = re.compile(rb"<dcterms:(?:created|modified)[^>]*>([^<]*)<")


def check_replaceable(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """`is_ours` looks at the content, of a file that no spreadsheet has saved again."""
    try:
        replaceable = not path.is_file() or not path.stat().st_size or (_is_as_written(path) and is_ours(path))
    except InputError:
        replaceable = False
    if not replaceable:
        raise InputError(
            f"{path} exists and may hold your work, so it is not replaced. Choose another name, or delete it."
        )


def check_results(path: Path, inputs: Reader) -> None:
    """Results may be replaced unless they hold a person's labels that the inputs lack."""

    def is_ours(path: Path) -> bool:
        if path.suffix.lower() == ".jsonl":
            return starts_with(path, rb'\{"id":(?:null|"(?:[^"\\]|\\.)*"),"(?:model|error)":')
        export, *others = Reader(path).exports
        # Our columns come last, so any that follows them is the user's.
        ends_in_results = len(export.table.header) - 1 in result_columns(export.table.header)
        labels = _corrections(export) if ends_in_results and not others else None
        return labels is not None and (not labels or labels <= set().union(*map(_corrections, inputs.exports)))

    check_replaceable(path, is_ours)


def starts_with(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as stream:
        return re.match(pattern, stream.read(1 << 16), re.DOTALL) is not None


def _corrections(export: Export) -> set[tuple[str | None, tuple[str, ...]]]:
    header = export.table.header
    return {
        (export.fields.ids([row])[0], decision.labels)
        for piece in (export.table.pieces() if result_columns(header) else ())
        for rows in [piece()]
        for row, decision in zip(rows, decisions_in(header, rows), strict=True)
        if decision.labels is not None and not decision.repeated
    }


def _is_as_written(path: Path) -> bool:
    """A spreadsheet that saves a file drops the quotes in a CSV header, and dates a workbook anew."""
    if path.suffix.lower() == ".csv":
        return starts_with(path, codecs.BOM_UTF8 + rb'(?:"(?:[^"]|"")*+",)*+"[^"]*+"\n')
    if path.suffix.lower() != ".xlsx":
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            years = {entry.date_time[0] for entry in archive.infolist()}
            return years == {1980} and len({*_SAVED.findall(archive.read("docProps/core.xml"))}) == 1
    except (zipfile.BadZipFile, KeyError):
        return False
