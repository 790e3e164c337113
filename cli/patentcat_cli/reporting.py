"""The options for the scores and the HTML report, which `train` and `evaluate` share."""

import argparse
from pathlib import Path


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--details", action="store_true", help="also print each learner's score, and the calibration")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--report", type=Path, metavar="FILE.html", help="default: in the folder of models")
    group.add_argument("--no-report", action="store_true", help="write no HTML report")
