"""What a model makes of some patents: as columns for tables, and as the JSON results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from patentcat.errors import InputError
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.kernels.jit import kernel
from patentcat.model.ensemble import Readers
from patentcat.model.explain import Explanation
from patentcat.model.scope import CODES_ALONE, OFF_TOPIC
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent

if TYPE_CHECKING:
    from patentcat.model.model import Model

NOTHING_TO_CLASSIFY = "nothing to classify: give a title, abstract, claims, description, or CPC or IPC codes"
NO_EVIDENCE = "no evidence: the model knows neither its words nor its codes"
_SURE_OF_PARENT, _SURE_OF_CHILD = 0.85, 0.7


@dataclass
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
    off_topic: Bools
    """Such a patent has the class for the rest, or a row of NaN if the model has no such class."""
    remarks: list[tuple[str, ...]]
    """For each patent, what was not read or is missing, and whether its class rests on codes alone."""

    @cached_property
    def label(self) -> list[str | None]:
        names = (*self.model.classes, None)
        return [names[best] for best in self._choice[0].tolist()]

    @property
    def chosen(self) -> Bools:
        """[patent, class]: the classes that are among a patent's `labels`."""
        return self._choice[1]

    @cached_property
    def labels(self) -> list[list[str]]:
        """The chosen classes, likeliest first. Empty for "none of these"."""
        classes = self.model.classes
        if not self.model.multi_label:
            best, _, counts = self._choice
            return [[classes[at]] if count else [] for at, count in zip(best.tolist(), counts.tolist(), strict=True)]
        labels: list[list[str]] = [[] for _ in self.patents]
        rows, columns = np.nonzero(self.chosen)
        order = np.argsort(-self.probabilities[rows, columns], kind="stable")
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            labels[row].append(classes[column])
        return labels

    @cached_property
    def unsure(self) -> Bools:
        """The patents that a raised threshold has left without a label. They are undecided, not "none of these"."""
        best, _, counts = self._choice
        unsure: Bools = (best >= 0) & (counts == 0)
        if self.model.multi_label:
            unsure &= (self.probabilities >= np.array(self.model.thresholds)).any(axis=1)
        return unsure

    @cached_property
    def confidence(self) -> Floats:
        """The probability that a patent's `labels` are right, with none missing. NaN where the model cannot say.

        With several labels a patent, it is the product over all the classes of each yes or no being right.
        """
        shares = self.probabilities
        sure = np.where(self.chosen, shares, 1 - shares).prod(axis=1) if self.model.multi_label else shares.max(axis=1)
        return np.where(self.unsure, np.nan, sure)

    @cached_property
    def parents(self) -> Floats:
        """[patent, parent]: the probabilities of `model.categories.parents`."""
        return self.model.categories.of_parents(self.probabilities)

    @cached_property
    def sure_of(self) -> dict[int, str]:
        """By row, the parent that a patent is surely in, where it is unsure which of its children that is."""
        parents, found = self.model.categories.parents, dict[int, str]()
        for at, (parent, columns) in enumerate(parents.items()):
            lower = [place for place, name in enumerate(parents) if parent in ancestors(name)]
            unsure = (self.probabilities[:, columns] < _SURE_OF_CHILD).all(axis=1)
            unsure &= (self.parents[:, lower] < _SURE_OF_PARENT).all(axis=1)
            if self.model.multi_label:
                unsure &= ~self.chosen[:, columns].any(axis=1) | (self.probabilities[:, columns] < 0.5).all(axis=1)
            found |= dict.fromkeys(np.flatnonzero(unsure & (self.parents[:, at] >= _SURE_OF_PARENT)).tolist(), parent)
        return found

    @cached_property
    def notes(self) -> list[list[str]]:
        """What is off topic, what could not be read or is missing, and why a patent has no label."""
        return [
            [OFF_TOPIC, *remarks, *patent.warnings]
            if off_topic
            else [*remarks, *patent.warnings]
            if label is not None
            else [NOTHING_TO_CLASSIFY, *patent.warnings]
            if patent.is_empty
            else [NO_EVIDENCE, *(remark for remark in remarks if remark != CODES_ALONE), *patent.warnings]
            for patent, label, off_topic, remarks in zip(
                self.patents, self.label, self.off_topic.tolist(), self.remarks, strict=True
            )
        ]

    @property
    def reasons(self) -> list[str]:
        """Each explanation in one line."""
        return [_in_a_line(found) if found else "" for found in self.explanations or [None] * len(self.patents)]

    def results(self, top_k: int | None = None) -> list[dict[str, Any]]:
        """With `top_k`, only each patent's likeliest classes are listed, in order."""
        if top_k is not None and top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}.")
        name, version, learners = self.model.name, self.model.version, list(self.model.ensemble.members)
        fused, views, classes = self.probabilities, self.breakdown, [self.model.classes] * len(self.patents)
        if top_k is not None:
            order = np.argsort(-fused, axis=1, kind="stable")[:, :top_k]
            classes, fused = np.array(self.model.classes, object)[order].tolist(), np.take_along_axis(fused, order, 1)
            views = None if views is None else np.take_along_axis(views, order[None], 2)
        by_learner = None if views is None else views.transpose(1, 0, 2).tolist()
        answers = zip(*self.known.tolist(), strict=True)
        rows = zip(self.patents, self.label, self.labels, classes, fused.tolist(), answers, strict=True)
        results: list[dict[str, Any]] = []
        off_topic, notes, said = self.off_topic.tolist(), self.notes, dict[object, tuple[str, ...]]()
        for row, (patent, label, labels, names, shares, known) in enumerate(rows):
            if label is None and patent.is_empty:
                results.append({"id": patent.id, "error": "; ".join(notes[row])})
                continue
            result: dict[str, Any] = {
                "id": patent.id,
                "model": {"name": name, "version": version},
                "label": label,
                "labels": labels,
                "off_topic": off_topic[row],
                "probabilities": None if label is None else dict(zip(names, shares)),  # noqa: B905 (strict is slow)
            }
            if by_learner:
                result["learners"] = {
                    learner: {"probabilities": dict(zip(names, view)) if answered else None}  # noqa: B905
                    for learner, view, answered in zip(learners, by_learner[row], known, strict=True)
                }
            if self.explanations is not None:
                result["explanation"] = self.explanations[row]
            result["warnings"] = warnings = notes[row].copy()
            if label is not None and False in known:
                case = known, _empty_fields(patent)
                warnings += said.get(case) or said.setdefault(case, _abstentions(self.model.ensemble.readers, *case))
            results.append(result)
        if self.model.categories.parents:
            self._add_parents(results)
        return results

    def _add_parents(self, results: list[dict[str, Any]]) -> None:
        for row, (result, shares) in enumerate(zip(results, self.parents.tolist(), strict=True)):
            if result.get("probabilities"):
                result["parents"] = dict(zip(self.model.categories.parents, shares, strict=True))
            if parent := self.sure_of.get(row):
                result["sure_of"] = parent
                result["warnings"] = [unsure_kind(parent), *result["warnings"]]

    @cached_property
    def _choice(self) -> tuple[Ints, Bools, Ints]:
        return _choose(self.probabilities, self.thresholds, self.model.multi_label)


def _empty_fields(patent: Patent) -> tuple[bool, ...]:
    title, abstract, claims, description, cpc, ipc = patent[1:7]
    return not title, not abstract, not claims, not description, not cpc, not ipc


def unsure_kind(parent: str) -> str:
    return f"surely {parent}, but unsure of the sub-category"


@kernel
def _choose(probabilities: Floats, thresholds: Floats, multi_label: bool) -> tuple[Ints, Bools, Ints]:
    """Each patent's likeliest class or -1, its chosen classes, and how many those are."""
    best, counts = np.full(len(probabilities), -1), np.zeros(len(probabilities), np.int64)
    chosen = np.zeros(probabilities.shape, np.bool_)
    for row, shares in enumerate(probabilities):
        if not np.isnan(shares[0]):
            best[row] = shares.argmax()
            for column in range(len(shares)):
                chosen[row, column] = shares[column] >= thresholds[column] and (multi_label or column == best[row])
                counts[row] += chosen[row, column]
    return best, chosen, counts


@lru_cache(maxsize=1024)
def _abstentions(readers: Readers, known: tuple[bool, ...], empty: tuple[bool, ...]) -> tuple[str, ...]:
    """A sentence for each cause of abstaining."""
    lacks, silent = dict(zip(TEXT_FIELDS + CODE_FIELDS, empty, strict=True)), defaultdict(list)
    for (name, fields), answered in zip(readers, known, strict=True):
        if not answered:
            given = [field for field in fields if not lacks[field]]
            silent[f"nothing known in the {_name(given)}" if given else f"no {_name(fields)}"].append(name)
    return tuple(f"{cause}: {', '.join(names)} abstained" for cause, names in silent.items())


def _name(fields: Sequence[str]) -> str:
    text = [field for field in fields if field in TEXT_FIELDS]
    codes = [field.upper() for field in fields if field not in TEXT_FIELDS]
    parts = [
        "text" if len(text) > 1 else "".join(text),
        f"{codes[0]} codes" if len(codes) == 1 else ("codes" if codes else ""),
    ]
    return " or ".join(filter(None, parts))


def _in_a_line(explanation: Explanation) -> str:
    parts = {}
    for reasons in explanation, *explanation["further"]:
        of = f" for {reasons['label']}" if explanation["further"] else ""
        parts[f"words{of}"] = [word["word"] for word in reasons["words"][:5]]
        parts[f"codes{of}"] = [c["code"] + (f" ({c['title']})" if c["title"] else "") for c in reasons["codes"][:3]]
    parts["nearest"] = [prototype["id"] for prototype in explanation["prototypes"][:2] if prototype["id"]]
    return "; ".join(f"{kind}: {', '.join(items)}" for kind, items in parts.items() if items)
