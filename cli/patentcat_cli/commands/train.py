"""`patentcat train`"""

import argparse
from pathlib import Path

from patentcat.errors import BundleError
from patentcat_cli.inputs import add_input_options, chosen_columns
from patentcat_cli.options import add_models_option, add_report_options, add_training_options, open_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    parser.add_argument("--name", required=True, help="the model's name; an existing one gets a new version")
    parser.add_argument(
        "--categories", type=Path, metavar="FILE", help="a table of your categories; with it, no patent needs a label"
    )
    add_models_option(parser)
    parser.add_argument(
        "--recipe",
        default="default",
        metavar="NAME|FILE",
        help="default, fast, accurate, codes-only, paper, ...",
    )
    parser.add_argument("--encoder", metavar="NAME|DIR", help="the sentence encoder, for the recipe `accurate`")
    add_training_options(parser)
    parser.add_argument("--about", type=Path, metavar="FILE", help="Markdown for the card: sources and limits")
    parser.add_argument(
        "--model-labelled", action="store_true", help="the labels are a model's, so results never show them as yours"
    )
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note, say_when_compiling
    from patentcat_cli.score_tables import print_scores
    from patentcat_cli.steps import steps
    from patentcat_cli.workers import workers
    from patentcat_training import train

    say_when_compiling()
    with workers(args), steps("Training") as step:
        model = train(
            args.files,
            args.name,
            args.models,
            args.recipe,
            categories=args.categories,
            labels=args.labels,
            columns=chosen_columns(args),
            target=args.target,
            scheme=args.scheme,
            encoder=args.encoder,
            seed=args.seed,
            about=args.about.read_text("utf-8-sig", "replace") if args.about else "",
            model_labelled=args.model_labelled,
            report=args.report or not args.no_report,
            tell=note,
            progress=lambda _, total: step(total),
        )
    store = open_store(args)
    if model.scores and args.details:
        print(f"Cross-validated, with the fitting of the fusion: {model.scores['method']}.")
    print_scores(model.scores, model.categories, details=args.details)
    print(f"Saved {model.name}@{model.version} in {store.folder(model.name, model.version)}")
    try:
        if pinned := store.pinned(model.name):
            note(f"{model.name} still means version {pinned}, until you run: patentcat models unpin {model.name}")
        if (default_name := store.stored_default()) not in (None, model.name):
            note(f"The default model is still {default_name}, until you run: patentcat models default {model.name}")
    except BundleError as error:
        note(f"Warning: {error}")
