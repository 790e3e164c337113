"""`patentcat suggest`"""

import argparse
from collections import Counter
from pathlib import Path

from patentcat.errors import InputError
from patentcat_cli.inputs import add_input_options, open_reader
from patentcat_cli.options import add_models_option, load_model, whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    start = parser.add_mutually_exclusive_group(required=True)
    start.add_argument("--model", metavar="NAME[@VERSION]", help="pick what this model is unsure of")
    start.add_argument(
        "--categories",
        type=Path,
        metavar="FILE",
        help="with no model yet: a table with the columns category, keywords and codes",
    )
    add_models_option(parser)
    parser.add_argument("-n", "--count", type=whole_number, default=50, metavar="N", help="how many (default: 50)")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("next.xlsx"), metavar="OUT", help=".xlsx or .csv (default: next.xlsx)"
    )
    parser.add_argument("--seed", type=whole_number, default=0, metavar="N", help="for what is left to chance")


def run(args: argparse.Namespace) -> None:
    from patentcat.files.labels.label_names import NO_CATEGORY
    from patentcat_cli.display import note, progress_bar, show_counts
    from patentcat_training.data.categories import read_categories
    from patentcat_training.labelling.first import suggest_first, with_other
    from patentcat_training.labelling.pool import check_count
    from patentcat_training.labelling.sheet import check_sheet, write_sheet
    from patentcat_training.labelling.uncertain import suggest

    check_count(args.count)
    check_sheet(args.output, [*args.files, *filter(None, [args.labels, args.categories])])
    if args.categories:
        categories, patents = read_categories(args.categories), open_reader(args).patents()
        classes = [category.name for category in with_other(categories)]
        picked = suggest_first(categories, patents, args.count, seed=args.seed)
    else:
        model, patents = load_model(args), open_reader(args).patents()
        classes = [*model.classes, *[NO_CATEGORY] * model.multi_label]
        with progress_bar() as progress:
            picked = suggest(model, patents, args.count, seed=args.seed, progress=progress)
    labelled = sum(patent.labels is not None for patent in patents)
    if not picked:
        remedy = " If that column holds no labels of yours, add --column labels= to ignore it." * bool(labelled)
        raise InputError(
            f"Nothing is left to label: each of the {len(patents):,} patents has a label ({labelled:,}), is in the"
            f" family of a labelled patent, or is empty.{remedy}"
        )
    notes = write_sheet(args.output, picked, classes)
    guesses = Counter(suggestion.guess or "(none)" for suggestion in picked)
    show_counts("guess", guesses.most_common())
    if args.categories and (missing := [name for name in classes if name not in guesses]):
        notes.append(f"None was picked for: {', '.join(missing[:20])}. Add keywords or codes, or ask for more patents.")
    if labelled:
        notes.append(f"Passed over as labelled, with their families: {labelled:,} patents.")
    if len(picked) < args.count:
        notes.append(f"Only {len(picked):,} families were left to label.")
    note(
        *notes,
        f"Wrote {len(picked):,} patents to {args.output}. Fill in the column 'category', and give the file to"
        " `patentcat train` with your other labelled files.",
    )
