"""`patentcat evaluate`"""

import argparse
import json

from patentcat_cli.inputs import add_input_options
from patentcat_cli.labelled import read_for_target
from patentcat_cli.options import add_model_options, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    add_model_options(parser)
    parser.add_argument("--json", action="store_true", help="print every score as JSON")


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note
    from patentcat_cli.score_tables import print_scores
    from patentcat_training.evaluate import evaluate

    model = load_model(args)
    _, scores = evaluate(model, read_for_target(args, model.target))
    for warning in scores["warnings"]:
        note(f"Warning: {warning}")
    if args.json:
        print(json.dumps(scores, indent=2))
    else:
        print_scores(scores, model.multi_label)
