"""The options for the HTML report, which `train` and `evaluate` share."""

import argparse
from pathlib import Path


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--report", type=Path, metavar="FILE.html", help="default: in the folder of models")
    group.add_argument("--no-report", action="store_true", help="write no HTML report")
