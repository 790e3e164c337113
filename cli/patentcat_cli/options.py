"""Options that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from patentcat.errors import Option

if TYPE_CHECKING:
    from patentcat.bundles.store import Store
    from patentcat.model.model import Model


def add_models_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--models", type=Path, metavar="DIR", help="the folder of models (default: ./models)")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME[@VERSION]",
        help="or its folder (default: the one that `patentcat models` marks)",
    )
    add_models_option(parser)


def add_training_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheme",
        metavar="FILE|none",
        help="the official CPC title list (default: the installed one, if any)",
    )
    parser.add_argument("--seed", type=whole_number, default=0, metavar="N", help="for folds and prototypes")
    parser.add_argument(
        "--target",
        default="labels",
        metavar="WHAT",
        help="what to predict: labels (default), main-label, decision, or the patent's own code, as in cpc:subclass",
    )
    add_scheduler_option(parser)


def add_scheduler_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on the Dask cluster at this address")


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--details", action="store_true", help="also print each learner's score, and the calibration")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--report", type=Path, metavar="FILE.html", help="default: in the folder of models")
    group.add_argument("--no-report", action="store_true", help="write no HTML report")


def flag(option: Option) -> str:
    """An option that a message names, as it is typed."""
    if option.key:
        return f"--column {option.key}={option.value}"
    return f"--{option.name.replace('_', '-')} {option.value}".rstrip()


def whole_number(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


def open_store(args: argparse.Namespace, *, writing: bool = False) -> "Store":
    from patentcat.bundles.store import Store
    from patentcat.settings import Settings

    return Store.open(Settings.read(models=args.models), writing=writing)


def load_model(args: argparse.Namespace) -> "Model":
    from patentcat.bundles.store import load

    return load(args.model, args.models)
