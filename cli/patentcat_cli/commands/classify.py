"""Classify the patents in export files."""

import argparse
import math
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patentcat.errors import InputError
from patentcat_cli.inputs import add_input_options, chosen_columns, open_reader
from patentcat_cli.news import show_news
from patentcat_cli.options import add_model_options, add_scheduler_option, load_model

if TYPE_CHECKING:
    from patentcat.bulk.summary import Summary
    from patentcat.model.model import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=False)
    add_model_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help="write the rows and their categories to OUT.csv, .xlsx or .parquet, or results to OUT.jsonl",
    )
    parser.add_argument(
        "--since",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="an earlier export or its results: show what is new, and mark it in OUT (repeatable)",
    )
    parser.add_argument("--explain", action="store_true", help="give the words and codes behind each category")
    parser.add_argument("--top-k", type=_count, metavar="K", help="list only each patent's K likeliest classes")
    parser.add_argument(
        "--threshold",
        action="append",
        default=[],
        metavar="[CLASS=]P",
        help="give a class only from this probability up; a bare P is for all classes (repeatable)",
    )
    parser.add_argument(
        "--no-breakdown", action="store_true", help="leave each learner's probabilities out of OUT.jsonl"
    )
    parser.add_argument("--workers", type=_count, metavar="N", help="processes on this machine (default: one a core)")
    add_scheduler_option(parser)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def run(args: argparse.Namespace) -> None:
    from patentcat.bulk.classify import OUTPUT_FORMATS, StatusColumn, classify_patents
    from patentcat.files.writers import check_output
    from patentcat_cli.display import note, progress_bar, say_when_compiling

    if args.scheduler and not args.output:
        raise InputError("With --scheduler, name the folder for the result parts, such as -o results.parquet.")
    if args.scheduler and args.since:
        raise InputError("--since works on one machine. Leave out --scheduler.")
    if args.output and not args.scheduler:
        check_output(args.output, args.files + args.since, OUTPUT_FORMATS)
    reader, model = None if args.scheduler else open_reader(args), load_model(args)
    say_when_compiling()
    thresholds = model.categories.read_thresholds(args.threshold)
    options: dict[str, Any] = {
        "top_k": args.top_k,
        "explain": args.explain,
        "breakdown": not args.no_breakdown,
        "thresholds": thresholds or None,
    }
    news = None
    if reader and args.since:
        from patentcat_projects.landscape.monitoring import news_in_files

        news = news_in_files(reader, args.since, model, columns=chosen_columns(args), thresholds=thresholds)
        options["status"] = StatusColumn("since", news.status)
    with _cleaning_up_when_stopped(), progress_bar() as progress:
        if reader:
            summary = classify_patents(reader, model, args.output, workers=args.workers, progress=progress, **options)
        else:
            from patentcat.bulk.cluster.classify import classify_on_cluster

            options |= {"columns": chosen_columns(args), "tell": note, "progress": progress}
            summary = classify_on_cluster(args.scheduler, args.files, model, args.output, **options)
    if news:
        show_news(news)
    else:
        _show(summary, with_examples=not args.output)
    _conclude(summary, model, args.output)


def _conclude(summary: "Summary", model: "Model", output: Path | None) -> None:
    from patentcat.bulk.drift import unlike_training
    from patentcat_cli.display import note

    note(*summary.notes)
    if summary.off_topic:
        fate = f"They are given {model.categories.rest!r}" if model.categories.rest else "They get no category"
        note(f"Patents that are off topic, unlike those that the model was trained on: {summary.off_topic:,}. {fate}.")
    note(*(f"Patents with the note '{remark}': {count:,}." for remark, count in summary.remarks.most_common()))
    if summary.with_notes:
        note(f"Patents with a code that was not read in full: {summary.with_notes:,}. Each has a note.")
    if summary.by_user:
        note(f"Patents that show your label in place of the model's: {summary.by_user:,}.")
    if warning := unlike_training(summary.off_topic, summary.patents):
        note(warning)
    done = f"{summary.patents - summary.unclassified:,} of {summary.patents:,}"
    saved = f"Wrote {output}." if output else "Add -o OUT.xlsx to save every row."
    note(f"Classified {done} with {model.name}@{model.version}. {saved}")


@contextmanager
def _cleaning_up_when_stopped() -> Iterator[None]:
    """Take SIGTERM as Ctrl-C, so that no half-written file is left."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _show(summary: "Summary", *, with_examples: bool) -> None:
    from patentcat_cli.display import shortened, show_counts, show_table

    if with_examples:
        rows = [
            (
                patent.id or "",
                shortened(patent.title, 60),
                category,
                "" if math.isnan(p) else f"{p:.2f}",
                *words,
            )
            for patent, category, p, *words in summary.examples
        ]
        show_table(("id", "title", "category", "probability", "note", "reasons"), rows, numbers=["probability"])
    counts = summary.counts.most_common()
    show_counts("category", ([("(not classified)", summary.unclassified)] if summary.unclassified else []) + counts)
