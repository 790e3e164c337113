"""What a random sample says of a whole export: how well the model sorts it, and how many patents each class has."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat_training.evaluation.intervals import Interval, bounds, share

Names = Sequence[str]
Sample = Sequence[tuple[Names, Names]]
"""For each patent drawn at random: a person's labels, and those of a model that was fitted without it."""
_MOST_KEYS, _LEAST_PRESENT = 32, 0.9


class ClassEstimates(TypedDict):
    precision: Interval | None
    recall: Interval | None
    count: Interval | None
    """In the whole export. None where the export was not given."""
    labelled: int
    predicted: int
    in_sample: int


class Estimates(TypedDict):
    """Accuracy, precision and recall are those on the patents that nobody has labelled."""

    sample: int
    labelled: int
    unlabelled: int
    accuracy: Interval
    classes: dict[str, ClassEstimates]


def estimate(sample: Sample, predicted: Iterable[Names] = (), labelled: Iterable[Names] = ()) -> Estimates | None:
    """`predicted` has the model's labels for each unlabelled patent, and `labelled` people's for each of the others.

    There are no estimates without a sample.
    """
    if not sample:
        return None
    (said, unlabelled), (known, decided) = _count(predicted), _count(labelled)
    support, given = (_count(side)[0] for side in zip(*sample, strict=True))
    hits = _count([name for name in wanted if name in got] for wanted, got in sample)[0]
    classes: dict[str, ClassEstimates] = {}
    for name in sorted({*said, *known, *support, *given}):
        strata = (
            (said[name], hits[name], given[name], 1.0),
            (unlabelled - said[name], support[name] - hits[name], len(sample) - given[name], 0.0),
        )
        rest = _corrected_count(strata)
        count: Interval = {
            "value": known[name] + rest["value"],
            "low": known[name] + rest["low"],
            "high": known[name] + rest["high"],
        }
        classes[name] = {
            "precision": share(hits[name], given[name], said[name] if unlabelled else math.inf),
            "recall": share(hits[name], support[name], rest["low"] if unlabelled else math.inf),
            "count": count if unlabelled else None,
            "labelled": known[name],
            "predicted": said[name],
            "in_sample": support[name],
        }
    if all(len(wanted) == 1 for wanted, _ in sample) and known.total() == decided and said.total() <= unlabelled:
        _add_up(classes.values(), unlabelled)
    accuracy = share(sum(set(wanted) == set(got) for wanted, got in sample), len(sample), unlabelled or math.inf)
    assert accuracy
    return {
        "sample": len(sample),
        "labelled": decided,
        "unlabelled": unlabelled,
        "accuracy": accuracy,
        "classes": classes,
    }


def _count(labels: Iterable[Names]) -> tuple[Counter[str], int]:
    """The patents in each class, and in all."""
    sets, counts = Counter(map(tuple, labels)), Counter[str]()
    for names, times in sets.items():
        counts.update(dict.fromkeys(names, times))
    return counts, sets.total()


def _corrected_count(strata: Iterable[tuple[int, int, int, float]]) -> Interval:
    """Prediction-powered inference with a yes-or-no predictor, which is post-stratification by what the model said.

    A stratum is its size, the sample's members of the class in it, all of the sample in it, and the share to take
    where the sample has none. The strata's intervals are joined by Zou and Donner's method (MOVER).
    """
    value = below = above = 0.0
    for size, members, sampled, assumed in strata:
        rate = members / sampled if sampled else assumed
        low, high = bounds(members, sampled, size)
        value += size * rate
        below, above = math.hypot(below, size * (rate - low)), math.hypot(above, size * (high - rate))
    return {"value": round(value), "low": max(math.floor(value - below + 1e-6), 0), "high": math.ceil(value + above)}


def _add_up(classes: Iterable[ClassEstimates], unlabelled: int) -> None:
    """With one label a patent, the counts must come to the export's size."""
    counts = [(row["count"], row["labelled"]) for row in classes if row["count"]]
    left, total = unlabelled, sum(count["value"] - known for count, known in counts)
    for count, known in counts:
        part = round(left * (count["value"] - known) / (total or 1))
        left, total = left - part, total - (count["value"] - known)
        count["value"] = known + part
        count["low"], count["high"] = min(count["low"], count["value"]), max(count["high"], count["value"])


def sample_record(sample: Sample, patents: Sequence[Patent], export: int | None) -> dict[str, object]:
    """What a model's scores keep of its sample. `export` is the size of the export, where that is known."""
    outcomes = Counter((tuple(wanted), tuple(got)) for wanted, got in sample)
    return {
        "outcomes": [[list(wanted), list(got), times] for (wanted, got), times in sorted(outcomes.items())],
        "keys": sorted(set(map(_key, patents)))[:_MOST_KEYS],
        "export": export,
    }


def sample_for(model: Model, patents: Sequence[Patent]) -> Sample:
    """The model's random sample, if it was drawn from these patents. It says nothing of another export."""
    record = model.scores.get("sample")
    if not record or not is_same_size(len(patents), record["export"]):
        return []
    if len(set(record["keys"]).intersection(map(_key, patents))) < _LEAST_PRESENT * len(record["keys"]):
        return []
    return [(wanted, got) for wanted, got, times in record["outcomes"] for _ in range(times)]


def is_same_size(patents: int, export: int | None) -> bool:
    """Whether so many patents can be the export that a sample was drawn from, give or take a few."""
    return export is None or _LEAST_PRESENT * export <= patents <= export / _LEAST_PRESENT


def _key(patent: Patent) -> int:
    return zlib.crc32((patent.id or patent.title or patent.abstract).encode(errors="replace"))


def largest_first(estimates: Estimates) -> list[tuple[str, ClassEstimates]]:
    """Each class with its estimates, by its number of patents."""
    return sorted(estimates["classes"].items(), key=lambda pair: -pair[1]["predicted"] - pair[1]["labelled"])
