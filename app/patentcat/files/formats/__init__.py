"""One module a file format. Each has `tables(source, wanted)`, and is imported only when it is needed."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from patentcat.errors import InputError
from patentcat.files.tables.limits import Limits
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import Table

_MODULES = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".ris", ".ciw"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "records"),
    ".parquet": "parquet",
    ".xml": "xml",
}


def open_tables(path: Path, wanted: Collection[str], limits: Limits) -> list[Table]:
    """The tables in a file or folder. `wanted` are the user's column names, which help to find a header."""
    if path.is_dir():
        return _folder(path, limits)
    if not path.is_file():
        problem = "is not a regular file: save it as one first" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.")
    source = Source(path, limits)
    if source.suffix not in _MODULES:
        raise InputError(f"Cannot tell the format of {path}. Its name must end in {', '.join(_MODULES)}.")
    if not source.size:
        raise InputError(f"{path} is empty.")
    tables: list[Table] = import_module(f"{__name__}.{_MODULES[source.suffix]}").tables(source, wanted)
    return tables


def _folder(folder: Path, limits: Limits) -> list[Table]:
    """One table for a folder's JSON files and one for its XML files, which often hold a patent each."""
    paths = (path for path in sorted(folder.rglob("[!.]*")) if path.is_file() and path.suffix.lower() != ".zip")
    sources = [Source(path, limits) for path in paths]
    tables = [
        import_module(f"{__name__}.{_MODULES[suffix]}").joined(str(folder), files)
        for suffix in (".json", ".xml")
        if (files := [source for source in sources if source.suffix == suffix])
    ]
    if not tables:
        raise InputError(f"The folder {folder} holds no .json or .xml files. Name other files one by one.")
    return tables
