"""The patents from which the shipped tables are made."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from patentcat.patent import Patent

_SAME_OPENING = 150
_FOREIGN = re.compile(r"\b(und|zum|zur|einer?|der|mit|une|les|des|dans|una|del)\b")


def corpus(data: Path, names: Sequence[str] = ("us_grants.jsonl", "unlabelled.jsonl.gz")) -> list[Patent]:
    """In English throughout, and without those that benchmarks test on: fold 0 of the grants, and the landscapes."""
    tested = {mark for record in _records(*data.glob("landscapes/*.jsonl")) for mark in _marks(record)}
    records = _records(*(data / "corpus" / name for name in names))
    patents = (Patent.from_fields(one) for one in records if one.pop("fold", None) != 0 and not _marks(one) & tested)
    return [patent for patent in patents if not _FOREIGN.search(f"{patent.title} {patent.abstract}")]


def _records(*paths: Path) -> Iterator[dict[str, Any]]:
    for path in paths:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            yield from map(json.loads, lines)


def _marks(record: dict[str, Any]) -> set[str]:
    return {record["id"], record.get("abstract", "")[:_SAME_OPENING]} - {""}
