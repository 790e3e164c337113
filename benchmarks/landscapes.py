"""The labelled sets, cut into their given folds, and the tables that benchmarks print."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme

DATA = Path("../shared/data")
SETS = (
    "biomedical",
    "satellite",
    "night_driving",
    "rain_radar",
    "gasmask_relevance",
    "gasmask_parts",
    "solar_segment",
    "ferrofluid",
    "qubit",
    "converter",
    "bioeconomy",
)
Split = tuple[list[Patent], list[Patent]]


def read_set(path: Path) -> list[tuple[Patent, int]]:
    """Each patent with its fold, which is kept out of the patent so that no training can read it."""
    with path.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    folds = [record.pop("fold") for record in records]
    return [(Patent.from_fields(record), fold) for record, fold in zip(records, folds, strict=True)]


def scheme_file(data: Path) -> Path:
    return max(data.glob("scheme/CPCTitleList*.zip"))


def read_scheme(data: Path) -> Scheme:
    return Scheme.read(scheme_file(data))


def splits(patents: list[tuple[Patent, int]], per_class: int | None = None, seed: int = 0) -> Iterator[Split]:
    """For each fold, the training patents and the fold's own. `per_class` keeps a random few of the former."""
    for held in sorted({fold for _, fold in patents}):
        train = [patent for patent, fold in patents if fold != held]
        if per_class:
            by_class: dict[object, list[Patent]] = {}
            for patent in random.Random(5 * seed + held).sample(train, len(train)):
                by_class.setdefault(patent.labels, []).append(patent)
            train = [patent for own in by_class.values() for patent in own[:per_class]]
        yield train, [patent for patent, fold in patents if fold == held]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
