"""Distil the table of word vectors from the corpus and the CPC title list in DATA."""

import argparse
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.distilling.counting import term_frequencies
from patentcat_training.distilling.student import distil
from patentcat_training.distilling.teacher import Teacher

_SAME_OPENING = 150
_FOREIGN = re.compile(r"\b(und|zum|zur|einer?|der|mit|une|les|des|dans|una|del)\b")


def corpus(data: Path) -> list[Patent]:
    """In English throughout, and without those that benchmarks test on: fold 0 of the grants, and the landscapes."""
    tested = {mark for record in _records(*data.glob("landscapes/*.jsonl")) for mark in _marks(record)}
    records = _records(data / "corpus/us_grants.jsonl", data / "corpus/unlabelled.jsonl.gz")
    patents = (Patent.from_fields(one) for one in records if one.pop("fold", None) != 0 and not _marks(one) & tested)
    return [patent for patent in patents if not _FOREIGN.search(f"{patent.title} {patent.abstract}")]


def _records(*paths: Path) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from map(json.loads, lines)


def _marks(record: dict[str, Any]) -> set[str]:
    return {record["id"], record.get("abstract", "")[:_SAME_OPENING]} - {""}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m patentcat_training.distilling", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("output", type=Path, metavar="TABLE.npz")
    args = parser.parse_args()
    patents, teacher = corpus(args.data), Teacher()
    table = distil(patents, Scheme.read(max(args.data.glob("scheme/CPCTitleList*.zip"))), teacher, teacher.words)
    frequencies = term_frequencies([f"{patent.title}\n{patent.abstract}" for patent in patents])
    np.savez_compressed(args.output, allow_pickle=False, **dict(table), **frequencies)
    print(f"{len(table.words):,} words and {len(table.codes):,} symbols, from {len(patents):,} patents")
