"""What a model makes of some patents: as columns for tables, and as the JSON results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from patentcat.arrays import Bools, Floats
from patentcat.errors import InputError
from patentcat.explain import Explanation
from patentcat.patent import TEXT_FIELDS, Patent

if TYPE_CHECKING:
    from patentcat.model import Model

NOTHING_TO_CLASSIFY = "nothing to classify: give a title, abstract, claims, description, or CPC or IPC codes"
NO_EVIDENCE = "no evidence: the model knows neither its words nor its codes"


@dataclass(frozen=True)
class Predictions:
    model: "Model"
    patents: Sequence[Patent]
    probabilities: Floats
    """[patent, class]. A row of NaN where every learner abstained."""
    thresholds: Floats
    known: Bools
    """[learner, patent]: False where the learner abstained."""
    breakdown: Floats | None
    """[learner, patent, class]"""
    explanations: list[Explanation | None] | None

    @cached_property
    def label(self) -> list[str | None]:
        names = np.array([*self.model.classes, None], object)
        best: list[str | None] = names[np.where(self.known.any(axis=0), self.probabilities.argmax(axis=1), -1)].tolist()
        return best

    @cached_property
    def chosen(self) -> Bools:
        """[patent, class]: the classes that are among a patent's `labels`."""
        over = self.probabilities >= self.thresholds
        if self.model.multi_label:
            return over
        chosen: Bools = over & (np.arange(over.shape[1]) == self.probabilities.argmax(axis=1)[:, None])
        return chosen

    @cached_property
    def labels(self) -> list[list[str]]:
        """The chosen classes, likeliest first. Empty for "none of these"."""
        labels: list[list[str]] = [[] for _ in self.patents]
        rows, columns = np.nonzero(self.chosen)
        order, classes = np.argsort(-self.probabilities[rows, columns], kind="stable"), self.model.classes
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            labels[row].append(classes[column])
        return labels

    @cached_property
    def notes(self) -> list[list[str]]:
        """What could not be read, and why a patent has no label."""
        notes = [list(patent.warnings) for patent in self.patents]
        for row in np.flatnonzero(~self.known.any(axis=0)).tolist():
            notes[row].insert(0, NOTHING_TO_CLASSIFY if self.patents[row].is_empty else NO_EVIDENCE)
        return notes

    @property
    def reasons(self) -> list[str]:
        """Each explanation in one line."""
        return [_in_a_line(found) if found else "" for found in self.explanations or [None] * len(self.patents)]

    def results(self, top_k: int | None = None) -> list[dict[str, Any]]:
        """With `top_k`, only each patent's likeliest classes are listed, in order."""
        if top_k is not None and top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}.")
        model, results = self.model, []
        learners, known = list(model.ensemble.members), self.known.T.tolist()
        tables = (
            self.probabilities[None]
            if self.breakdown is None
            else np.vstack([self.probabilities[None], self.breakdown])
        )
        listed: list[Sequence[str]] = [model.classes] * len(self.patents)
        if top_k is not None:
            order = np.argsort(-self.probabilities, axis=1, kind="stable")[:, :top_k]
            listed, tables = (
                np.array(model.classes, object)[order].tolist(),
                np.take_along_axis(tables, order[None], 2),
            )
        for row, (fused, *views) in enumerate(tables.transpose(1, 0, 2).tolist()):
            patent, label, classes = self.patents[row], self.label[row], listed[row]
            if label is None and patent.is_empty:
                results.append({"id": patent.id, "error": "; ".join(self.notes[row])})
                continue
            result: dict[str, Any] = {
                "id": patent.id,
                "model": {"name": model.name, "version": model.version},
                "label": label,
                "labels": self.labels[row],
                "probabilities": None if label is None else dict(zip(classes, fused, strict=True)),
            }
            if views:
                result["learners"] = {
                    name: {"probabilities": dict(zip(classes, view, strict=True)) if speaks else None}
                    for name, view, speaks in zip(learners, views, known[row], strict=True)
                }
            if self.explanations is not None:
                result["explanation"] = self.explanations[row]
            silent = label is not None and not all(known[row])
            result["warnings"] = self.notes[row] + (self._abstentions(patent, known[row]) if silent else [])
            results.append(result)
        return results

    @cached_property
    def _said(self) -> dict[tuple[bool, ...], list[str]]:
        return {}

    def _abstentions(self, patent: Patent, known: list[bool]) -> list[str]:
        case = (*known, *map(bool, patent[1:7]))
        if case not in self._said:
            silent: dict[str, list[str]] = {}
            for (name, member), speaks in zip(self.model.ensemble.members.items(), known, strict=True):
                if not speaks:
                    fields = dict.fromkeys(field for view in member.views for field in view.fields)
                    given = [field for field in fields if getattr(patent, field)]
                    cause = f"nothing known in the {_name(given)}" if given else f"no {_name(list(fields))}"
                    silent.setdefault(cause, []).append(name)
            self._said[case] = [f"{cause}: {', '.join(names)} abstained" for cause, names in silent.items()]
        return self._said[case]


def _name(fields: Sequence[str]) -> str:
    text = [field for field in fields if field in TEXT_FIELDS]
    codes = [field.upper() for field in fields if field not in TEXT_FIELDS]
    parts = [
        "text" if len(text) > 1 else "".join(text),
        f"{codes[0]} codes" if len(codes) == 1 else "codes" * bool(codes),
    ]
    return " or ".join(filter(None, parts))


def _in_a_line(explanation: Explanation) -> str:
    parts = {
        "words": [word["word"] for word in explanation["words"][:5]],
        "codes": [c["code"] + (f" ({c['title']})" if c["title"] else "") for c in explanation["codes"][:3]],
        "nearest": [prototype["id"] for prototype in explanation["prototypes"][:2] if prototype["id"]],
    }
    return "; ".join(f"{kind}: {', '.join(items)}" for kind, items in parts.items() if items)
