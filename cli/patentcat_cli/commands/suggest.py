"""`patentcat suggest`"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from patentcat.errors import InputError
from patentcat_cli.inputs import add_input_options, open_reader
from patentcat_cli.options import add_models_option, load_model, whole_number

if TYPE_CHECKING:
    from patentcat.model.model import Model
    from patentcat.patent import Patent
    from patentcat_training.labelling.pool import Suggestion


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--model", metavar="NAME[@VERSION]", help="pick what this model is unsure of")
    start.add_argument(
        "--categories",
        type=Path,
        metavar="FILE",
        help="with no model yet: a table with the columns category, keywords and codes",
    )
    add_models_option(parser)
    parser.add_argument("--find", metavar="CLASS", help="pick the likeliest of this class, and say when to stop")
    parser.add_argument("--recall", type=_share, metavar="SHARE", help="how much of it must be found (default: 95%%)")
    parser.add_argument("-n", "--count", type=whole_number, default=50, metavar="N", help="how many (default: 50)")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("next.xlsx"), metavar="OUT", help=".xlsx or .csv (default: next.xlsx)"
    )
    parser.add_argument("--seed", type=whole_number, default=0, metavar="N", help="for what is left to chance")


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note, progress_bar
    from patentcat_training.data.categories import read_categories
    from patentcat_training.labelling.first import with_other
    from patentcat_training.labelling.rounds import category_named, suggest, with_training_labels
    from patentcat_training.labelling.sheet import choices, write_sheet

    _check(args)
    model = load_model(args) if args.model else None
    categories = read_categories(args.categories) if args.categories else None
    patents = open_reader(args).patents()
    patents = with_training_labels(model, patents) if model else patents
    find = None if args.find is None else category_named(args.find, model, patents)
    if find and not _show_status(model, patents, find, args.recall):
        return
    with progress_bar() as progress:
        picked = suggest(
            model, patents, args.count, find=find, categories=categories, seed=args.seed, progress=progress
        )
    labelled = sum(patent.labels is not None for patent in patents)
    if not picked:
        remedy = " If that column holds no labels of yours, add --column labels= to ignore it." if labelled else ""
        raise InputError(
            f"Nothing is left to label: each of the {len(patents):,} patents has a label ({labelled:,}), is in the"
            f" family of a labelled patent, or is empty.{remedy}"
        )
    classes = [category.name for category in with_other(categories)] if categories else choices(model, patents)
    notes = write_sheet(args.output, picked, classes)
    if not find:
        notes += _show_guesses(picked, classes if categories else [])
    if labelled:
        notes.append(f"Passed over as labelled, with their families: {labelled:,} patents.")
    if len(picked) < args.count:
        notes.append(f"Only {len(picked):,} families were left to label.")
    where = " on every row" if find else ""
    then = "`patentcat suggest` or " if find else ""
    note(
        *notes,
        f"Wrote {len(picked):,} patents to {args.output}. Fill in the column 'category'{where},"
        f" and give the file to {then}`patentcat train` with your other labelled files.",
    )


def _show_guesses(picked: "list[Suggestion]", expected: list[str]) -> list[str]:
    """Count the picks by guess, and give notes on those without one and on the `expected` categories without any."""
    from patentcat.picks import RANDOM
    from patentcat_cli.display import show_counts

    notes = []
    drawn = [each.patent.picked and each.patent.picked.how == RANDOM for each in picked]
    guesses = Counter(each.guess or "(none)" for each, hidden in zip(picked, drawn, strict=True) if not hidden)
    show_counts("guess", guesses.most_common())
    if missing := [name for name in expected if name not in guesses]:
        notes.append(f"None was picked for: {', '.join(missing[:20])}. Add keywords or codes, or ask for more patents.")
    if any(drawn):
        notes.append(
            f"Drawn at random, and shown without a guess: {len(picked) - guesses.total():,}."
            " Label them all: they measure the model on the whole export."
        )
    return notes


def _check(args: argparse.Namespace) -> None:
    from patentcat_training.labelling.pool import check_count
    from patentcat_training.labelling.screening import check_recall
    from patentcat_training.labelling.sheet import check_sheet

    if args.find is None and not (args.model or args.categories):
        raise InputError("Say how to pick: with --model NAME, --categories FILE or --find CLASS.")
    if args.find is None and args.recall is not None:
        raise InputError("--recall is the target of a search. Add --find CLASS.")
    if args.find is not None and args.categories:
        raise InputError(
            "--find starts from labelled patents or a model. Train one with --categories, then use --model."
        )
    if args.recall is not None:
        check_recall(args.recall)
    check_count(args.count)
    check_sheet(args.output, [*args.files, *filter(None, [args.labels, args.categories])])


def _show_status(model: "Model | None", patents: "Sequence[Patent]", category: str, recall: float | None) -> bool:
    """Returns whether the search goes on. One that never began does, so that the user learns why nothing is left."""
    from patentcat_cli.display import note
    from patentcat_training.labelling.screening import RECALL, screening_status, sentences

    status = screening_status(patents, category, recall or RECALL, model)
    if status["read"] or status["unread"]:
        print(*sentences(status), sep="\n", flush=True)
    if blank := sum(patent.picked is not None and patent.labels is None for patent in patents):
        note(f"Left blank in earlier rounds, and so still unread: {blank:,}. Label the irrelevant patents too.")
    return bool(status["unread"] or not status["read"])


def _share(text: str) -> float:
    """0.95, 95 or 95%."""
    try:
        number = float(text.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share such as 0.95 or 95%") from None
    return number / 100 if number > 1 or "%" in text else number
