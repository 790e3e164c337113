"""Draft abstracts from claims or descriptions."""

import argparse
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from patentcat.errors import InputError
from patentcat_cli.inputs import add_input_options, open_reader
from patentcat_cli.options import whole_number

if TYPE_CHECKING:
    from patentcat.patent import Patent
    from patentcat_training.studies.summaries.drafts import Draft


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=False)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="write the rows and their drafts to OUT.csv, .xlsx or .parquet, or the drafts to OUT.jsonl",
    )
    parser.add_argument(
        "--from",
        dest="source",
        choices=("claims", "description"),
        help="default: the claims, or the description of a patent that has none",
    )
    parser.add_argument(
        "--model",
        metavar="NAME|DIR",
        help="a sequence-to-sequence model on Hugging Face or in a folder (needs the deep extra)",
    )
    parser.add_argument("--prompt", metavar="TEXT", help="put before each text (default: the model's own)")
    parser.add_argument(
        "--score",
        type=whole_number,
        default=1000,
        metavar="N",
        help="score by ROUGE the first N patents that have an abstract (default: 1000)",
    )


def run(args: argparse.Namespace) -> None:
    from patentcat.bulk.classify import OUTPUT_FORMATS
    from patentcat.files.writers import check_output
    from patentcat_cli.display import note, printable, progress_bar, show_table
    from patentcat_training.studies.summaries.drafts import SOURCES, Drafter
    from patentcat_training.studies.summaries.files import check_sources, draft_files
    from patentcat_training.studies.summaries.rouge import MEASURES

    if args.prompt is not None and args.model is None:
        raise InputError("A prompt is for a model. Name one with --model.")
    if args.output:
        check_output(args.output, args.files, OUTPUT_FORMATS)
    reader, sources = open_reader(args), (args.source,) if args.source else SOURCES
    check_sources(reader, sources)
    can_score = find_spec("rouge_score")
    drafter = Drafter(sources, args.model, args.prompt)
    with progress_bar() if args.output else nullcontext() as progress:

        def each(patent: "Patent", draft: "Draft", done: int, share: float) -> None:
            if progress:
                progress(done, share)
            else:
                name = patent.id or patent.title or f"Patent {done}"
                print(printable(name), printable(draft.text or f"({draft.note})"), "", sep="\n")

        outcome = draft_files(reader, drafter, args.output, most_scored=args.score if can_score else 0, each=each)
    if args.score and not can_score:
        note("To score drafts against existing abstracts, run in a checkout of patentcat: pip install '.[rouge]'")
    if outcome.scores:
        header = ("patents scored", *MEASURES.values())
        means = (f"{100 * fmean(scores[name] for scores in outcome.scores):.1f}" for name in MEASURES)
        show_table(header, [(f"{len(outcome.scores):,}", *means)], numbers=header)
    done = ", ".join(f"{outcome.sources[source]:,} from the {source}" for source in sources)
    saved = f"Wrote {args.output}." if args.output else "Add -o OUT.xlsx to save every row."
    total = outcome.sources.total()
    note(*outcome.notes, f"Drafted {total - outcome.sources[None]:,} of {total:,}: {done}. {saved}")
