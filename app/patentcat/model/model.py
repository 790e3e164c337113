"""A trained model: patents in, predictions out."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from patentcat.categories import Categories
from patentcat.component import Component, Stored
from patentcat.errors import InputError, did_you_mean
from patentcat.kernels.arrays import Array, Bools, Floats, Ints
from patentcat.model.ensemble import Ensemble
from patentcat.model.explain import explain_patent
from patentcat.model.first_pass import FirstPass
from patentcat.model.fusions.base import probabilities
from patentcat.model.predictions import Predictions
from patentcat.model.scope import Scope
from patentcat.model.topic import to_the_rest
from patentcat.model.training_labels import TrainingLabels
from patentcat.model.views.base import DIRECT, Backend, FeatureBatch, with_abstract
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme, installed_scheme
from patentcat.taxonomy.trees import CodeTrees

F = TypeVar("F")
_Chunk = tuple[Floats, Bools, Bools, list[tuple[str, ...]], Sequence[Patent]]
"""The probabilities, `known`, `off_topic` and `remarks` of some `Predictions`, and the patents as they were read."""
_CHUNK = 512
"""Patents scored at once: few enough that their features stay in the processor's cache."""


class Model(Component):
    name: str
    version: int
    categories: Categories
    target: str
    """What it predicts: `labels`, `main-label`, `decision`, or a code's level such as `cpc:subclass`."""
    thresholds: tuple[float, ...]
    """The least probability at which each class is among a patent's `labels`."""
    recipe: dict[str, Any]
    seed: int
    data: dict[str, Any]
    """What it was trained on: counts and a fingerprint."""
    scores: dict[str, Any]
    seen: Stored
    """The sorted `Patent.fingerprints` of the training patents."""
    codes: Stored
    """The training patents' symbols, and the part of the scheme that the model uses: see `pack_codes`."""
    ensemble: Ensemble
    labelled: TrainingLabels | None = None
    scope: Scope | None = None
    """Without one, as in bundles of format 1, the model reads all that it is given and finds nothing off topic."""
    first_pass: FirstPass | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.categories.names

    @property
    def multi_label(self) -> bool:
        return self.categories.multi_label

    def classify(
        self,
        patents: Any,
        *,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        top_k: int | None = None,
        breakdown: bool = True,
        explain: bool = False,
        thresholds: Mapping[str, float] | None = None,
    ) -> list[dict[str, Any]]:
        """A result for each patent of a list, or each row of a table, in order.

        One with nothing to classify gets `id` and `error` instead. `columns` names a table's columns, if need be.
        """
        records = as_patents(patents, columns)
        return self.predict(records, breakdown=breakdown, explain=explain, thresholds=thresholds).results(top_k)

    def annotate(
        self,
        frame: F,
        *,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        top_k: int | None = None,
        explain: bool = False,
        thresholds: Mapping[str, float] | None = None,
    ) -> F:
        """A table of the same kind and index, with the columns that `patentcat classify` adds to a file."""
        from patentcat.model.frames import annotated

        if not hasattr(frame, "columns"):
            raise InputError("annotate takes a pandas, polars or Arrow table. For a list of patents, use classify.")
        result: F = annotated(self, frame, columns, top_k, explain, thresholds)
        return result

    def predict(
        self,
        patents: Sequence[Patent],
        *,
        breakdown: bool = False,
        explain: bool = False,
        thresholds: Mapping[str, float] | None = None,
        backend: Backend = DIRECT,
    ) -> Predictions:
        """As `classify`, but as arrays and columns. Training passes a backend that caches."""
        patents = [with_abstract(patent.settled(self)) for patent in patents]
        chunks = [
            self._predict(FeatureBatch(patents[start : start + _CHUNK], self.trees, backend), breakdown)
            for start in range(0, len(patents) or 1, _CHUNK)
        ]
        table, known, off_topic, remarks, read = chunks[0]
        if len(chunks) > 1:
            parts = list(zip(*chunks, strict=True))
            (table, known, off_topic), (remarks, read) = map(np.hstack, parts[:3]), ([*chain(*x)] for x in parts[3:])
        fused, views = table[0], table[1:] if breakdown else None
        found = Predictions(self, patents, fused, self._thresholds(thresholds), known, views, None, off_topic, remarks)
        if explain:
            found.explanations = [
                None
                if label is None or off
                else explain_patent(self, one, [*map(self.classes.index, labels or [label])])
                for one, label, labels, off in zip(read, found.label, found.labels, off_topic, strict=True)
            ]
        return found

    def _predict(self, batch: FeatureBatch, breakdown: bool) -> _Chunk:
        changed = self.scope.readable(batch) if self.scope else {}
        if not changed:
            return self._score(batch, batch.present, breakdown)
        # Such patents are mostly few. Scoring them twice costs less than splitting all the others' words again.
        rows = list(changed if 8 * len(changed) < len(batch) else range(len(batch)))
        patents = [changed[row][0] if row in changed else patent for row, patent in enumerate(batch.patents)]
        again = FeatureBatch([patents[row] for row in rows], batch.trees, batch.backend)
        table, known, off_topic, remarks, _ = part = self._score(again, batch.present[rows], breakdown)
        if len(rows) < len(batch):
            table, known, off_topic, remarks, _ = self._score(batch, batch.present, breakdown)
            table[:, rows], known[:, rows], off_topic[rows] = part[:3]
        for row, said in zip(rows, part[3], strict=True):
            remarks[row] = (*changed[row][1], *said) if row in changed else said
        return table, known, off_topic, remarks, patents

    def _score(self, batch: FeatureBatch, given: Ints, breakdown: bool) -> _Chunk:
        """`given` is the pattern of the fields that each patent came with."""
        scope, first = self.scope, self.first_pass
        table, known = self._cascade(batch, first, breakdown) if first else self._by_all(batch, breakdown)
        if not scope:
            return table, known, np.zeros(len(batch), np.bool_), [()] * len(batch), batch.patents
        off_topic = scope.off_topic(batch)
        to_the_rest(table[0], off_topic, self.categories.columns.get(self.categories.rest or "", -1), self.multi_label)
        return table, known, off_topic, scope.remarks(batch, given, (first or self).ensemble.views), batch.patents

    def _cascade(self, batch: FeatureBatch, first: FirstPass, breakdown: bool) -> tuple[Floats, Bools]:
        """A breakdown asks every member, but leaves the result as it is without one."""
        sure, shares, known = first.decides(batch, self.ensemble)
        if breakdown:
            table, known = self._by_all(batch, breakdown)
            table[0, sure] = shares[sure]
            return table, known
        if rows := np.flatnonzero(~sure).tolist():
            unsure = FeatureBatch([batch.patents[row] for row in rows], batch.trees, batch.backend)
            [shares[rows]], known[:, rows] = self._by_all(unsure, breakdown)
        return shares[None], known

    def _by_all(self, batch: FeatureBatch, breakdown: bool) -> tuple[Floats, Bools]:
        ensemble = self.ensemble
        member_scores = ensemble.group.score_members(batch)
        logits = ensemble.fuse(member_scores)[None]
        if breakdown:
            logits = np.concatenate([logits, ensemble.calibration.logits(member_scores)])
        table = probabilities(logits, self.multi_label)
        table[0, member_scores.patterns == 0] = np.nan
        return table, member_scores.known

    def warm_up(self) -> None:
        """Build tables and compile kernels now, so that no request waits for them."""
        self.predict([Patent(title="patent", cpc=("A61B5/00",), ipc=("A61B5/00",))], breakdown=True)
        for view in self.ensemble.views:
            view.warm_up()

    def has_seen(self, patent: Patent) -> bool:
        """Whether the model was trained on this publication, its family or the same text."""
        return any(mark in self._seen for mark in patent.fingerprints())

    def training_labels(self, patents: Sequence[Patent]) -> list[tuple[str, ...] | None]:
        """For each patent, the labels that a person gave that very one for training."""
        return self.labelled.find(patents) if self.labelled else [None] * len(patents)

    def __contains__(self, symbol: object) -> bool:
        """Whether a code is known to exist, from the training patents or from the scheme."""
        return symbol in self._codes[0] or symbol in self._codes[1] or symbol in (installed_scheme() or ())

    def __repr__(self) -> str:
        return f"<Model {self.name}@{self.version}: {len(self.classes)} classes>"

    __str__ = __repr__

    @cached_property
    def trees(self) -> CodeTrees:
        return CodeTrees(self._codes[1])

    @cached_property
    def _seen(self) -> frozenset[int]:
        return frozenset(self.seen.tolist())

    @cached_property
    def _codes(self) -> tuple[frozenset[str], Scheme]:
        symbols, titles, parents = json.loads(zlib.decompress(self.codes.tobytes()))
        return frozenset(symbols), Scheme(titles, parents)

    def _thresholds(self, overrides: Mapping[str, float] | None) -> Floats:
        thresholds = np.array(self.thresholds)
        for name, value in (overrides or {}).items():
            if name not in self.classes:
                raise InputError(f"{self.name} has no class {name!r}.{did_you_mean(name, self.classes)}")
            if not 0 <= value <= 1:
                raise InputError(f"The threshold for {name!r} must be from 0 to 1, not {value}.")
            thresholds[self.classes.index(name)] = value
        return thresholds


def as_patents(given: Any, columns: Mapping[str, str | Sequence[str]] | None = None) -> list[Patent]:
    """Those of a table, or of a list of patents and mappings."""
    if hasattr(given, "columns"):
        from patentcat.model.frames import frame_patents

        return frame_patents(given, columns)
    if isinstance(given, Mapping | Patent | str):
        raise InputError("classify takes a list of patents, or a table. For one patent, write classify([patent]).")
    return list(map(_record, given))


def _record(patent: Patent | Mapping[str, Any]) -> Patent:
    if isinstance(patent, Patent):
        return patent
    if not isinstance(patent, dict | Mapping):
        raise InputError(f"A patent must be a mapping such as {{'title': ...}}, not {patent!r:.40}.")
    return Patent.from_fields(patent)


def pack_codes(symbols: Iterable[str], scheme: Scheme) -> Array:
    """Compressed JSON: the symbols, then the scheme's titles and its parents."""
    text = json.dumps([sorted(symbols), scheme.titles, scheme.parents])
    return np.frombuffer(zlib.compress(text.encode(), level=1), np.uint8)
