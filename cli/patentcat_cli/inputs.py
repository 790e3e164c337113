"""The options that name input files, shared by every command that reads patents."""

import argparse
import glob
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patentcat.files import Reader


class _Files(argparse.Action):
    """Expands wildcards, which Windows' shells leave to the program."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None) -> None:
        setattr(namespace, self.dest, [path for name in values for path in _matching(name)])


def _matching(name: str) -> list[Path]:
    if not {"*", "?"} & set(name) or os.path.lexists(name):
        return [Path(name)]
    # Brackets are common in the names of downloads, and Excel keeps a "~$" file beside an open workbook.
    found = map(Path, sorted(glob.glob(name.replace("[", "[[]"), recursive=True)))  # noqa: PTH207
    return [path for path in found if not path.name.startswith("~$")] or [Path(name)]


def add_input_options(parser: argparse.ArgumentParser, labelled: bool) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        action=_Files,
        metavar="FILE",
        help="an export (CSV, TSV, Excel, JSON, JSON lines, Parquet, XML, RIS; also as .gz or .zip) or a folder",
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_choice,
        metavar="FIELD=NAME",
        help="the column for id, title, abstract, claims, description, cpc, ipc, family, labels, date, applicants,"
        " country or link",
    )
    if labelled:
        parser.add_argument(
            "--labels",
            type=Path,
            metavar="FILE",
            help="a separate file of labels, joined by publication number",
        )


def _choice(text: str) -> tuple[str, str]:
    field, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write FIELD=NAME, such as abstract=Resumen, not {text!r}")
    return field.strip(), name.strip()


def chosen_columns(args: argparse.Namespace) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for field, name in args.column:
        columns.setdefault(field, []).append(name)
    return columns


def open_reader(args: argparse.Namespace, *, main_first: bool = True) -> "Reader":
    """A reader of the files that the options name, which prints its notes as they arise."""
    from patentcat.files import Reader
    from patentcat_cli.display import note

    labels = getattr(args, "labels", None)
    return Reader(args.files, labels=labels, columns=chosen_columns(args), main_first=main_first, tell=note)
