"""One decision for each family, from all its members. A person's label beats the model's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from patentcat.categories import Categories
from patentcat.dates import earliest
from patentcat.families import families
from patentcat.files.labels.label_names import NO_CATEGORY, UNDECIDED
from patentcat.hierarchy import ancestors, most_specific
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent

OFF_TOPIC = "(off topic)"
Names = tuple[str, ...]
DecidedBy = Literal["user", "model"] | None


class Guesses(NamedTuple):
    """What a model makes of each patent."""

    categories: Categories
    labels: Sequence[Sequence[str] | None]
    """None where it cannot say; empty for "none of these"."""
    probabilities: Floats
    """[patent, class]"""
    off_topic: Bools

    @classmethod
    def of(cls, predictions: Predictions) -> "Guesses":
        pairs = zip(predictions.labels, predictions.label, predictions.unsure.tolist(), strict=True)
        labels = [None if best is None or unsure else names for names, best, unsure in pairs]
        return cls(predictions.model.categories, labels, predictions.probabilities, predictions.off_topic)


class Family(NamedTuple):
    members: list[int]
    """Positions among the patents. The first stands for the family: it is one with the family's categories."""
    categories: Names
    """Never empty: a family in none is in `NO_CATEGORY`, `OFF_TOPIC` or `UNDECIDED`."""
    decided_by: DecidedBy
    date: str
    date_kind: str
    applicants: Names
    countries: Names

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None


@lru_cache(maxsize=1 << 14)
def with_parents(categories: Names) -> Names:
    return tuple(dict.fromkeys(name for category in categories for name in (*ancestors(category), category)))


def decide(
    patents: Sequence[Patent], guesses: Guesses | None, applicants: Mapping[str, str], kin: Ints | None = None
) -> list[Family]:
    """The families in order of first appearance. `applicants` gives the name that each spelling counts under.

    `kin` is the patents' `families`, for a caller that has them.
    """
    groups: dict[int, list[int]] = {}
    for row, family in enumerate((families(patents, by_text=False) if kin is None else kin).tolist()):
        groups.setdefault(family, []).append(row)
    multi_label = guesses is None or guesses.categories.multi_label
    decided = []
    for rows in groups.values():
        members = [patents[row] for row in rows]
        votes = {row: labels for row in rows if (labels := patents[row].labels) is not None}
        decided_by: DecidedBy = "user"
        if votes:
            categories = _by_people(list(votes.values()), multi_label)
        else:
            categories, votes = _by_model(rows, guesses) if guesses else ((UNDECIDED,), {})
            decided_by = None if categories == (UNDECIDED,) else "model"
        if len(rows) > 1:
            # One that agrees with the family, and has an abstract if any has.
            first = min(rows, key=lambda row: ({*votes.get(row, ())} != {*categories}, not patents[row].abstract))
            rows = [first, *(row for row in rows if row != first)]
        date = earliest(patent.date for patent in members)
        kind = next(patent.date_kind for patent in members if patent.date == date)
        names = tuple(dict.fromkeys(applicants[name] for patent in members for name in patent.applicants))
        countries = tuple(dict.fromkeys(patent.country for patent in members if patent.country))
        decided.append(Family(rows, categories, decided_by, date, kind, names, countries))
    return decided


def _by_people(votes: Sequence[Names], multi_label: bool) -> Names:
    """Every label that a member has. Where there can be only one, the commonest, and then the first."""
    given = [name for labels in votes for name in labels[: None if multi_label else 1]]
    names = most_specific(list(dict.fromkeys(given)))
    return (names if multi_label or len(names) < 2 else (max(names, key=given.count),)) or (NO_CATEGORY,)


def _by_model(rows: list[int], guesses: Guesses) -> tuple[Names, dict[int, Names]]:
    """The family's categories, and those of the members that had a say. Off-topic ones have none beside others."""
    votes = {
        row: tuple(labels) for row in rows if not guesses.off_topic[row] and (labels := guesses.labels[row]) is not None
    }
    if not votes:
        is_off_topic = any(guesses.off_topic[row] for row in rows)
        return (guesses.categories.rest or OFF_TOPIC if is_off_topic else UNDECIDED,), votes
    if len(distinct := set(votes.values())) == 1:
        return distinct.pop() or (NO_CATEGORY,), votes
    counts = Counter(name for labels in votes.values() for name in labels)
    if guesses.categories.multi_label:
        return tuple(name for name, count in counts.most_common() if 2 * count >= len(votes)) or (NO_CATEGORY,), votes
    means, columns = np.nanmean(guesses.probabilities[list(votes)], axis=0), guesses.categories.columns
    return (max(counts, key=lambda name: means[columns[name]] if name in columns else 0),), votes
