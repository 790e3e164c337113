"""`patentcat evaluate`"""

import argparse
import json

from patentcat_cli.inputs import add_input_options
from patentcat_cli.labelled import read_for_target
from patentcat_cli.options import add_model_options, load_model, open_store
from patentcat_cli.reporting import add_report_options, check_report, save_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    add_model_options(parser)
    parser.add_argument("--json", action="store_true", help="print every score as JSON")
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note
    from patentcat_cli.score_tables import print_scores
    from patentcat_training.evaluate import evaluate
    from patentcat_training.report.document import evaluation_path, evaluation_report

    check_report(args)
    model = load_model(args)
    predictions, scores = evaluate(model, read_for_target(args, model.target))
    for warning in scores["warnings"]:
        note(f"Warning: {warning}")
    if args.json:
        print(json.dumps(scores, indent=2))
    else:
        print_scores(scores, model.multi_label)
    if not args.no_report:
        files = [*args.files, *filter(None, [args.labels])]
        default = evaluation_path(open_store(args).root, model, files)
        save_report(args, default, lambda path: evaluation_report(path, predictions, scores, files))
