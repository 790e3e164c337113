"""Count who files what, and since when."""

import argparse
from pathlib import Path

from patentcat_cli.inputs import add_input_options, open_reader
from patentcat_cli.options import add_model_options, load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    add_model_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("landscape.html"),
        metavar="OUT",
        help="OUT.html or OUT.xlsx (default: landscape.html)",
    )
    parser.add_argument("--title", default="", help="the heading")
    parser.add_argument(
        "--applicants",
        type=Path,
        metavar="FILE",
        help="corrections to applicants' names: a landscape's workbook, or a table of 'spelling' and 'counted as'",
    )


def run(args: argparse.Namespace) -> None:
    from patentcat_cli.display import note, say_when_compiling, show_table
    from patentcat_projects.landscape.from_files import write_landscape

    reader, model = open_reader(args), load_model(args)
    say_when_compiling()
    options = {"applicants": args.applicants, "title": args.title}
    landscape = write_landscape(reader, model, args.output, tell=note, **options).landscape
    rows = [(category.name, f"{category.families:,}") for category in landscape.categories[:30]]
    show_table(("category", landscape.unit), rows, numbers=[landscape.unit])
    note(*landscape.notes)
    note(f"Counted {landscape.families:,} {landscape.unit} with {model.name}@{model.version}. Wrote {args.output}.")
