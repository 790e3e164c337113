"""Show what is read from export files: the columns taken, the patents, their codes and their labels."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from patentcat_cli.inputs import add_input_options, open_reader

if TYPE_CHECKING:
    from patentcat.patent import Patent

_FIELDS = ("id", "title", "abstract", "cpc", "ipc", "family", "labels")
_WHERE_PRESENT = ("claims", "description", "date", "applicants", "country", "link", "related", "warnings")
_AS_WRITTEN = rb'\{"id":[^\n]*?,"title":[^\n]*?,"abstract":[^\n]*?,"cpc":\[[^\n]*?\],"ipc":\[[^\n]*?\],"family":'
_EXAMPLES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser, labelled=True)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.jsonl", help="write the patents as they were read")
    parser.add_argument(
        "--scheme",
        type=Path,
        metavar="FILE",
        help="settle slashless codes with this scheme, not the installed one",
    )


def run(args: argparse.Namespace) -> None:
    from patentcat.files import known_symbols
    from patentcat.files.replacing import check_replaceable, starts_with
    from patentcat.files.writers import check_output, whole_file, write_lines
    from patentcat.taxonomy.scheme import Scheme
    from patentcat_cli.display import note

    if args.output:
        check_output(args.output, filter(None, [*args.files, args.labels, args.scheme]), [".jsonl"])
        check_replaceable(args.output, lambda path: starts_with(path, _AS_WRITTEN))
    patents = open_reader(args, main_first=False).patents()
    known = Scheme.read(args.scheme) if args.scheme else known_symbols(patents)
    patents = [patent.settled(known) for patent in patents]
    if args.output:
        with whole_file(args.output) as stream:
            write_lines(stream, map(_record, patents))
    _show(patents)
    note(f"Patents read: {len(patents):,}." + (f" Wrote {args.output}." if args.output else ""))


def _record(patent: "Patent") -> dict[str, Any]:
    fields = patent._asdict()
    record = {name: None if fields[name] == "" else fields[name] for name in _FIELDS}
    return record | {name: fields[name] for name in _WHERE_PRESENT if fields[name]}


def _show(patents: Sequence["Patent"]) -> None:
    from patentcat.files.labels.label_names import NO_CATEGORY
    from patentcat_cli.display import shortened, show_counts, show_table

    rows = [
        [shortened(v if isinstance(v, str) else "; ".join(v or ()), 40) for v in map(_record(p).get, _FIELDS)]
        for p in patents[:_EXAMPLES]
    ]
    show_table(_FIELDS, rows)
    having = {
        name: sum(getattr(p, name) is not None if name == "labels" else bool(getattr(p, name)) for p in patents)
        for name in _FIELDS + _WHERE_PRESENT
    }
    labels = Counter(label for p in patents if p.labels is not None for label in p.labels or [NO_CATEGORY])
    warnings = Counter(warning for patent in patents for warning in patent.warnings)
    show_counts("field", list(having.items()))
    show_counts("label", labels.most_common())
    show_counts("warning", warnings.most_common())
