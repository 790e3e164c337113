"""`patentcat experiment`"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from patentcat.errors import InputError, require
from patentcat_cli.inputs import add_input_options, chosen_columns
from patentcat_cli.options import add_training_options, flag, whole_number

if TYPE_CHECKING:
    from patentcat.taxonomy.scheme import Scheme
    from patentcat_training.data.dataset import Dataset
    from patentcat_training.studies.study import Study

_STUDIES = {
    "taxonomy": "Twelve learners on text, IPC and CPC, and 64 ensembles of them.",
    "framework": "Bagging, boosting and other designs of ensemble, each beside its members.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(dest="study", metavar="NAME", required=True)
    taxonomy, framework = (studies.add_parser(name, help=what, description=what) for name, what in _STUDIES.items())
    for study in taxonomy, framework:
        add_input_options(study, labelled=True)
        study.add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="a new folder (default: experiments/NAME-N)"
        )
        study.add_argument("--without", action="append", default=[], metavar="CLASS", help="leave out this class")
        study.add_argument("--most-classes", type=_at_least_two, default=50, metavar="N", help="the largest (50)")
        study.add_argument("--most-patents", type=_at_least_two, default=3000, metavar="N", help="at random (3000)")
        add_training_options(study)
    taxonomy.add_argument("--budget", type=_budget, default=20, metavar="N|grid", help="settings for each search (20)")
    taxonomy.add_argument("--folds", type=int, choices=range(2, 21), default=10, metavar="N", help="of a search (10)")
    framework.add_argument(
        "--tested", type=_at_least_two, default=500, metavar="N", help="hold out folds until N patents are tested (500)"
    )
    framework.add_argument(
        "--base", choices=("ridge", "bi-lstm"), default="ridge", help="every design's learner; bi-lstm is the paper's"
    )
    framework.add_argument("--neural", action="store_true", help="add the neural recipes; needs the deep extra")
    framework.add_argument("--recipe", action="append", default=[], metavar="NAME|FILE", help="add this design")


def run(args: argparse.Namespace) -> None:
    from threadpoolctl import threadpool_limits

    from patentcat_cli.display import note, show_table
    from patentcat_cli.workers import workers
    from patentcat_training.data.reading import Labelled
    from patentcat_training.data.scheme_install import chosen_scheme
    from patentcat_training.fitting.heads.subsets import quiet_solvers
    from patentcat_training.studies.sample import sample
    from patentcat_training.studies.study import PAGE, as_text

    limits = {"without": args.without, "most_classes": args.most_classes, "most_patents": args.most_patents}
    with _folder(args) as folder, workers(args), threadpool_limits(1), quiet_solvers():
        scheme, labelled = chosen_scheme(args.scheme), Labelled(args.files, args.labels, chosen_columns(args), note)
        data, cuts = sample(labelled.dataset(args.target, scheme), scheme, seed=args.seed, spell=flag, **limits)
        note(*cuts)
        study = (_taxonomy if args.study == "taxonomy" else _framework)(args, data, scheme)
        study.lead = " ".join([study.lead, *cuts])
        study.write(folder)
    note(*(f"Warning: {warning}" for warning in study.warnings))
    for table in study.tables.values():
        print(table.title)
        show_table(table.header, as_text(table))
    note(study.lead)
    for figure in study.figures:
        print(f"{figure.name}: {figure.value}. {figure.note}")
    print(f"Wrote {folder / PAGE}, and its tables as CSV.")
    for name in study.recipes:
        print(f"Wrote {folder / name}.toml, for patentcat train --recipe.")


def _taxonomy(args: argparse.Namespace, data: "Dataset", scheme: "Scheme") -> "Study":
    from patentcat_cli.steps import steps
    from patentcat_training.fitting.search_space import Search
    from patentcat_training.studies.taxonomy import run_taxonomy
    from patentcat_training.studies.taxonomy_tables import taxonomy_study

    return taxonomy_study(run_taxonomy(data, scheme, args.seed, Search(budget=args.budget, folds=args.folds), steps))


def _framework(args: argparse.Namespace, data: "Dataset", scheme: "Scheme") -> "Study":
    from patentcat_cli.steps import steps
    from patentcat_training.recipes.recipe import Recipe
    from patentcat_training.studies.framework import NEURAL, designs, run_framework, without_codes
    from patentcat_training.studies.framework_tables import framework_study

    if args.neural or args.base == "bi-lstm":
        require("deep", "torch", "onnx", "onnxruntime")
    recipes = designs([Recipe.read(name) for name in (*NEURAL * args.neural, *args.recipe)], args.base)
    with steps("Designs") as step:
        return framework_study(
            run_framework(without_codes(data, scheme), scheme, args.seed, recipes, args.tested, step), args.base
        )


@contextmanager
def _folder(args: argparse.Namespace) -> Iterator[Path]:
    """One that holds nothing yet, so that no earlier result is replaced or mixed in."""
    numbered = (Path("experiments", f"{args.study}-{number}") for number in count(1))
    folder = args.output or next(path for path in numbered if not path.exists())
    was_there = folder.exists()
    if was_there and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} is already in use. Give a new or an empty folder.")
    folder.mkdir(parents=True, exist_ok=was_there)
    try:
        yield folder
    finally:
        if not was_there and not any(folder.iterdir()):
            folder.rmdir()


def _at_least_two(text: str) -> int:
    if whole_number(text) < 2:
        raise argparse.ArgumentTypeError("give 2 or more")
    return int(text)


def _budget(text: str) -> int | str:
    if text != "grid" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("give a number of settings, 1 or more, or the word grid")
    return text if text == "grid" else int(text)
