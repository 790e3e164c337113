"""`patentcat compare`"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from patentcat_cli.inputs import add_input_options, chosen_columns
from patentcat_cli.options import add_models_option

if TYPE_CHECKING:
    from patentcat_training.evaluation.comparison import Comparison

_MOST_FLOWS, _MOST_PATENTS = 20, 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="NAME@VERSION", help="the earlier model")
    parser.add_argument("second", metavar="NAME@VERSION", help="the later model")
    add_input_options(parser, labelled=True)
    add_models_option(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="every moved patent: .xlsx, .csv or .parquet")
    parser.add_argument("--json", action="store_true", help="print everything as JSON")


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note
    from patentcat_training import compare

    options = {"models": args.models, "labels": args.labels, "columns": chosen_columns(args), "output": args.output}
    found = compare(args.first, args.second, args.files, tell=note, **options)
    if args.json:
        nested = {"moved": [m._asdict() for m in found.moved], "contest": found.contest and found.contest._asdict()}
        print(json.dumps(vars(found) | nested | {"better": found.better}, indent=2))
    else:
        _show(found)
    if args.output:
        note(f"Wrote {args.output}.")
    elif len(found.moved) > _MOST_PATENTS and not args.json:
        note("Add -o moved.xlsx to list every patent that moved.")


def _show(found: "Comparison") -> None:
    from patentcat_cli.display import shortened, show_table
    from patentcat_training.evaluation.intervals import in_words

    print(f"{len(found.moved):,} of {found.patents:,} patents moved from {found.models[0]} to {found.models[1]}.")
    if found.moved:
        flows, rest = found.flows[:_MOST_FLOWS], sum(count for *_, count in found.flows[_MOST_FLOWS:])
        if rest:
            flows.append(("(others)", "", rest))
        show_table(("from", "to", "patents"), ((a, b, f"{count:,}") for a, b, count in flows), numbers=["patents"])
        rows = ((m.id or "", shortened(m.title, 60), m.before, m.after) for m in found.moved[:_MOST_PATENTS])
        show_table(("id", "title", "from", "to"), rows)
    if contest := found.contest:
        left_out = f", leaving out {found.seen:,} that one did" if found.seen else ""
        print(f"On the {contest.patents:,} labelled patents that neither trained on{left_out}:")
        scores = zip(found.models, contest.accuracy, contest.macro_f1, strict=True)
        header = "model", "accuracy", "macro-F1"
        show_table(header, ((name, in_words(accuracy, 1), f"{f1:.1%}") for name, accuracy, f1 in scores), header[1:])
    print(found.verdict)
