"""`patentcat train`"""

import argparse
from pathlib import Path

from patentcat.errors import BundleError
from patentcat_cli.inputs import add_input_options
from patentcat_cli.labelled import read_dataset
from patentcat_cli.options import add_models_option, add_training_options, chosen_scheme, open_store
from patentcat_cli.reporting import add_report_options, check_report, save_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    parser.add_argument("--name", required=True, help="the model's name; an existing one gets a new version")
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
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    from patentcat.store import check_name
    from patentcat_cli.display import note
    from patentcat_cli.score_tables import print_scores
    from patentcat_cli.steps import steps
    from patentcat_cli.workers import workers
    from patentcat_training.card import write_card
    from patentcat_training.recipe import Recipe
    from patentcat_training.report.curve import learning_curve
    from patentcat_training.report.document import training_report
    from patentcat_training.term_table import TermTable
    from patentcat_training.train import train

    check_name(args.name)
    check_report(args)
    store, recipe, scheme = open_store(args, writing=True), Recipe.read(args.recipe), chosen_scheme(args)
    if args.encoder:
        recipe = recipe.with_encoder(args.encoder)
    about = args.about.read_text("utf-8-sig", "replace") if args.about else ""
    data = read_dataset(args, scheme)
    store.check_writable(args.name)
    with workers(args), steps("Training") as step:
        trained = train(data, recipe, name=args.name, scheme=scheme, seed=args.seed, progress=step)
    model, terms = trained.model, None if args.no_report else TermTable(data.patents)
    if terms:
        curve = learning_curve(data, args.seed)
        model = model.model_copy(update={"scores": model.scores | {"learning_curve": curve}})
    model = store.publish(model, lambda model, folder: write_card(model, folder, data.patents, about))
    print(f"Cross-validated, with the fitting of the fusion: {model.scores['method']}.")
    print_scores(model.scores, model.multi_label)
    print(f"Saved {model.name}@{model.version} in {store.folder(model.name, model.version)}")
    try:
        if pinned := store.pinned(model.name):
            note(f"{model.name} still means version {pinned}, until you run: patentcat models unpin {model.name}")
        if (default_name := store.stored_default()) not in (None, model.name):
            note(f"The default model is still {default_name}, until you run: patentcat models default {model.name}")
    except BundleError as error:
        note(f"Warning: {error}")
    if terms:
        # The report quotes titles, so it stays out of the model's own folder, which may be shared.
        default = store.root / f"{model.name}-{model.version}-report.html"
        save_report(args, default, lambda path: training_report(path, model, trained.held_out, data, terms))
