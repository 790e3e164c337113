"""The columns that classifying adds to a table. `files.labels.corrections` reads them back."""

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from patentcat.files.columns.earlier_results import DECIDED_BY, OFF_TOPIC, PARENT, PARENT_PROBABILITY
from patentcat.files.columns.export import RowBatch
from patentcat.files.labels.corrections import FROM_TRAINING, MODEL, USER, Decision, decisions_in
from patentcat.files.labels.label_names import NO_CATEGORY, as_cell
from patentcat.files.writers import Column
from patentcat.hierarchy import ancestors
from patentcat.model.predictions import Predictions, unsure_kind

if TYPE_CHECKING:
    from patentcat.model.model import Model

MOST_CLASS_COLUMNS = 30
_TOP_FEW = 5


def categories(predictions: Predictions) -> list[list[str]]:
    """Each patent's categories as a table shows them; none where the model cannot say."""
    if not predictions.model.multi_label:
        return predictions.labels
    pairs = zip((np.isnan(predictions.confidence) & ~predictions.off_topic).tolist(), predictions.labels, strict=True)
    return [[] if undecided else labels or [NO_CATEGORY] for undecided, labels in pairs]


class ResultColumns:
    """The names and cells of one run's results."""

    def __init__(self, model: "Model", *, top_k: int | None = None, explain: bool = False) -> None:
        self._classes, self._explain = model.classes, explain
        self._parents = {name: at for at, name in enumerate(model.categories.parents)}
        self._choices = (*{**model.categories.columns, **self._parents}, *[NO_CATEGORY] * model.multi_label)
        if top_k is None and len(model.classes) > MOST_CLASS_COLUMNS:
            top_k = _TOP_FEW
        self._top = min(top_k or 0, len(model.classes))

    def header(self, inputs: Sequence[Column]) -> list[Column]:
        """Beside columns of the same names, ours are numbered: "category (2)"."""
        columns = [Column("category", choices=self._choices), Column(DECIDED_BY, choices=(USER, MODEL))]
        columns.append(Column("probability", is_probability=True))
        if self._parents:
            columns += [Column(PARENT), Column(PARENT_PROBABILITY, is_probability=True)]
        for place in range(1, self._top + 1):
            columns += [Column(f"choice {place}"), Column(f"p(choice {place})", is_probability=True)]
        if not self._top:
            columns += [Column(f"p({name})", is_probability=True) for name in self._classes]
        columns += [Column(OFF_TOPIC), Column("guess"), Column("note"), *[Column("reasons")] * self._explain]
        taken = {column.name.casefold() for column in inputs}
        suffixes = ("" if number == 1 else f" ({number})" for number in count(1))
        suffix = next(s for s in suffixes if all((c.name + s).casefold() not in taken for c in columns))
        return [column._replace(name=column.name + suffix) for column in columns]

    def cells(self, predictions: Predictions, owners: Sequence[int], decisions: Sequence[Decision]) -> list[Any]:
        """A list of strings, or an array of probabilities with NaN for none, for each column.

        Row `i` shows the patent `owners[i]`, and a person's `decisions[i]` in place of the model's category.
        """
        columns = self._predicted(predictions)
        if len(owners) != len(predictions.patents) or any(row != owner for row, owner in enumerate(owners)):
            columns = [c[owners] if isinstance(c, np.ndarray) else [c[owner] for owner in owners] for c in columns]
        category, decided, probability, *_, guess, note = columns[: len(columns) - self._explain]
        trained = predictions.model.labelled
        for row, (labels, repeated, _) in enumerate(decisions):
            if labels is None:
                continue
            category[row], decided[row] = as_cell(labels), USER
            probability[row] = probability[row] if category[row] == guess[row] else np.nan
            if self._parents and category[row] != guess[row]:
                columns[3][row], columns[4][row] = "; ".join(self._parents_of(labels)), np.nan
            if repeated:
                pick = trained and trained.pick(predictions.patents[owners[row]])
                guess[row] = category[row]
                note[row] = "; ".join(filter(None, (FROM_TRAINING, str(pick or ""), note[row])))
        return columns

    def _predicted(self, predictions: Predictions) -> list[Any]:
        exact = predictions.probabilities.astype(np.float64)
        scores, rows = exact.round(4), np.arange(len(exact))
        found = categories(predictions)
        guesses = list(map("; ".join, found))
        columns = [guesses.copy(), [MODEL] * len(guesses), predictions.confidence.round(4)]
        if self._parents:
            parents = [self._parents_of(labels) for labels in predictions.labels]
            first = np.array([self._parents[names[0]] if names else -1 for names in parents], np.intp)
            shares = np.where(first < 0, np.nan, predictions.parents[rows, first].round(4))
            columns += [list(map("; ".join, parents)), shares]
        if self._top:
            classes, unclassified = np.array(self._classes, object), np.isnan(exact[:, 0])
            for order in np.argsort(-exact, axis=1, kind="stable")[:, : self._top].T:
                columns += [np.where(unclassified, "", classes[order]).tolist(), scores[rows, order]]
        else:
            columns += list(scores.T)
        notes = [
            "; ".join(notes if names or label is None else [f"likeliest is {label}, under its threshold", *notes])
            for notes, names, label in zip(predictions.notes, found, predictions.label, strict=True)
        ]
        for row, parent in predictions.sure_of.items():
            notes[row] = "; ".join(filter(None, (unsure_kind(parent), notes[row])))
        off_topic = ["yes" if off else "no" for off in predictions.off_topic.tolist()]
        return [*columns, off_topic, guesses, notes, *([predictions.reasons] if self._explain else [])]

    def _parents_of(self, labels: Sequence[str]) -> list[str]:
        """Each label's nearest parent. A label that is a parent stands for itself."""
        lines = ([label] if label in self._parents else ancestors(label) for label in labels)
        return list(dict.fromkeys(line[-1] for line in lines if line))


def row_decisions(model: "Model", batch: RowBatch) -> list[Decision]:
    """For each row: what a person decided there, or else the label that the model was trained on for that patent."""
    decisions, trained = decisions_in(batch.fields.header, batch.rows), model.training_labels(batch.patents)
    return [
        Decision(trained[owner], repeated=True) if decision.labels is None and trained[owner] is not None else decision
        for decision, owner in zip(decisions, batch.owners, strict=True)
    ]
