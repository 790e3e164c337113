"""`patentcat evaluate`"""

import argparse
import json

from patentcat_cli.inputs import add_input_options, chosen_columns
from patentcat_cli.options import add_model_options, add_report_options, load_model, open_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    add_model_options(parser)
    parser.add_argument("--json", action="store_true", help="print every score as JSON")
    add_report_options(parser)


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note
    from patentcat_cli.score_tables import print_scores
    from patentcat_training.data.reading import Labelled
    from patentcat_training.evaluation.evaluate import evaluate
    from patentcat_training.report.assessment import with_summary
    from patentcat_training.report.document import evaluation_path, evaluation_report
    from patentcat_training.report.saving import check_report, save_report

    if args.report:
        check_report(args.report)
    model = load_model(args)
    source = Labelled(args.files, args.labels, chosen_columns(args), note)
    predictions, scores = evaluate(model, source.patents(model.target))
    scores = with_summary([predictions], scores)
    for warning in scores["warnings"]:
        note(f"Warning: {warning}")
    if args.json:
        print(json.dumps(scores, indent=2))
    else:
        print_scores(scores, model.categories, details=args.details)
    if not args.no_report:
        files = [*args.files, *filter(None, [args.labels])]
        default = evaluation_path(open_store(args).root, model, files)
        save_report(
            args.report, default, lambda path: evaluation_report(path, predictions, scores, files, source), note
        )
