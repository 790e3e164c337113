"""The options for the HTML report, which `train` and `evaluate` share."""

import argparse
from collections.abc import Callable
from pathlib import Path


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--report", type=Path, metavar="FILE.html", help="default: in the folder of models")
    group.add_argument("--no-report", action="store_true", help="write no HTML report")


def check_report(args: argparse.Namespace) -> None:
    from patentcat.tables.replacing import check_replaceable
    from patentcat.tables.writers import check_output
    from patentcat_training.report.page import is_report

    if args.report:
        check_output(args.report, args.files, (".html", ".htm"))
        check_replaceable(args.report, is_report)


def save_report(args: argparse.Namespace, default: Path, write: Callable[[Path], None]) -> None:
    """A read-only folder of models costs the report, and does not fail the command."""
    from patentcat_cli.display import note

    path = args.report or default
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
    except OSError as error:
        if args.report:
            raise
        note(f"Warning: no report in {path.parent} ({error.strerror}). Choose a place with --report FILE.html.")
    else:
        note(f"Wrote the report to {path}")
