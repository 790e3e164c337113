"""Two models on the same patents: which patents moved, and whether one model is better by more than noise."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from patentcat.bundles.store import load
from patentcat.errors import InputError
from patentcat.families import families
from patentcat.files.reader import Columns, File, Input, Reader
from patentcat.files.replacing import check_replaceable
from patentcat.files.writers import TABLE_FORMATS, Column, check_output, whole_file, write_table
from patentcat.model.model import Model
from patentcat.model.result_columns import categories
from patentcat.patent import Patent
from patentcat_training.data.targets import labelled_for
from patentcat_training.evaluation.evaluate import evaluate
from patentcat_training.evaluation.intervals import Interval, share
from patentcat_training.evaluation.parents import judged_labels

UNSORTED = "(not classified)"
_HEADER = "id", "title", "moved from", "moved to", "confidence before", "confidence after"
_CHUNK, _NOISE = 4096, 0.05


class Move(NamedTuple):
    id: str | None
    title: str
    before: str
    after: str
    confidence_before: float | None
    confidence_after: float | None


class Contest(NamedTuple):
    """On the labelled patents that neither model trained on. Each pair has the first model's, then the second's."""

    patents: int
    accuracy: tuple[Interval, Interval]
    macro_f1: tuple[float, float]
    only_right: tuple[int, int]
    """The patents that one has right and the other wrong."""
    p_value: float


@dataclass(frozen=True)
class Comparison:
    models: tuple[str, str]
    patents: int
    moved: list[Move]
    seen: int
    """The labelled patents left out of the contest, as a model trained on them or on their families."""
    contest: Contest | None

    @property
    def flows(self) -> list[tuple[str, str, int]]:
        """From which category to which, and how many patents, the most first."""
        return [(*pair, count) for pair, count in Counter((m.before, m.after) for m in self.moved).most_common()]

    @property
    def better(self) -> str | None:
        """The model that is better by more than noise, if one is."""
        if not self.contest or self.contest.p_value >= _NOISE:
            return None
        return self.models[self.contest.only_right[1] > self.contest.only_right[0]]

    @property
    def verdict(self) -> str:
        if not self.contest:
            cause = "A model was trained on each labelled patent here" if self.seen else "No patent here has a label"
            return f"{cause}, so there is no telling which is better. Label some that neither has seen."
        first, second = self.contest.only_right
        counts = f"Only {self.models[0]} is right on {first:,} patents, and only {self.models[1]} on {second:,}."
        chance = f"p = {self.contest.p_value:.3f}" if self.contest.p_value >= 0.001 else "p < 0.001"
        if self.better:
            return f"{counts} {self.better} is better, by more than noise ({chance})."
        return f"{counts} The difference may be noise ({chance})."


def compare(
    first: Model | File,
    second: Model | File,
    source: Input | Sequence[Input],
    *,
    models: File | None = None,
    labels: Input | None = None,
    columns: Columns | None = None,
    output: File | None = None,
    tell: Callable[[str], object] = lambda note: None,
) -> Comparison:
    """Compare two models, or their names, on files or a table. `output` is a table file for the patents that moved."""
    old, new = (_opened(given, models) for given in (first, second))
    names = f"{old.name}@{old.version}", f"{new.name}@{new.version}"
    if old.target != new.target:
        raise InputError(f"{names[0]} predicts {old.target} and {names[1]} {new.target}, so they cannot be compared.")
    names = names if names[0] != names[1] else (f"the first {names[0]}", f"the second {names[1]}")
    reader = Reader(source, labels=labels, columns=columns, tell=tell)
    if output:
        check_output(Path(output), reader.paths, list(TABLE_FORMATS))
        check_replaceable(Path(output), lambda path: (*Reader(path).exports[0].table.header,) == _HEADER)
    patents = [patent for patent in reader.patents() if not patent.is_empty]
    labelled = labelled_for(old.target, patents)
    unseen = [patent for patent in labelled if not (old.has_seen(patent) or new.has_seen(patent))]
    moved = [
        Move(patent.id, patent.title, "; ".join(before), "; ".join(after), was, now)
        for patent, (before, was), (after, now) in zip(patents, _said(old, patents), _said(new, patents), strict=True)
        if {*before} != {*after}
    ]
    moved.sort(key=lambda move: -(move.confidence_after or 0))
    if output:
        _write(Path(output), moved, tell)
    contest = _contest(old, new, unseen, tell) if unseen else None
    return Comparison(names, len(patents), moved, len(labelled) - len(unseen), contest)


def _opened(given: Model | File, models: File | None) -> Model:
    if isinstance(given, Model):
        return given
    return load(given if isinstance(given, str) else Path(given), Path(models) if models else None)


def _said(model: Model, patents: Sequence[Patent]) -> Iterator[tuple[list[str], float | None]]:
    for start in range(0, len(patents), _CHUNK):
        found = model.predict(patents[start : start + _CHUNK])
        for names, sure in zip(categories(found), found.confidence.tolist(), strict=True):
            yield names or [UNSORTED], None if np.isnan(sure) else round(sure, 4)


def _contest(old: Model, new: Model, patents: Sequence[Patent], tell: Callable[[str], object]) -> Contest:
    right, accuracy, macro_f1 = [], [], []
    for model in old, new:
        found, scores = evaluate(model, patents)
        for warning in scores["warnings"]:
            tell(f"Warning: {model.name}@{model.version}: {warning}")
        # Where one model gives several labels and the other one, both must answer the same question.
        wanted = (old if old.multi_label else new).categories.to_predict
        pairs = zip(judged_labels(found), found.labels, strict=True)
        right.append(np.array([{*wanted(given)} == {*said} for given, said in pairs], np.int64))
        interval = share(int(right[-1].sum()), len(patents))
        assert interval
        accuracy.append(interval)
        macro_f1.append(scores["macro_f1"])
    # McNemar's exact test, with one vote a family: its members are right or wrong together.
    gain = right[1] - right[0]
    votes = np.bincount(families(patents), gain)
    lost, won = int((votes < 0).sum()), int((votes > 0).sum())
    only_right = int((gain < 0).sum()), int((gain > 0).sum())
    agree = (won - lost) * (only_right[1] - only_right[0]) > 0
    p_value = min(2 * float(bdtr(min(lost, won), lost + won, 0.5)), 1.0) if agree else 1.0
    return Contest(len(patents), (accuracy[0], accuracy[1]), (macro_f1[0], macro_f1[1]), only_right, p_value)


def _write(path: Path, moved: Sequence[Move], tell: Callable[[str], object]) -> None:
    columns = [Column(name, is_probability=name.startswith("confidence")) for name in _HEADER]
    cells = [[move[at] for move in moved] for at in range(len(columns))]
    block = [np.array(c, float) if column.is_probability else c for column, c in zip(columns, cells, strict=True)]
    with whole_file(path) as stream:
        for note in write_table(path, stream, columns, [block] if moved else []):  # type: ignore[list-item]
            tell(note)
