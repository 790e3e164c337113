"""Why a patent got its class. Each word and code is left out in turn, and the model itself says what that costs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from typing_extensions import TypedDict

from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import take
from patentcat.model.views.base import FeatureBatch, Features, View, pattern_of
from patentcat.model.views.distances import Distances, overlaps
from patentcat.model.views.words import normalise, scan
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.taxonomy.scheme import installed_scheme

if TYPE_CHECKING:
    from patentcat.model.model import Model

MOST_REASONS = 10
MOST_PROTOTYPES = 3
MOST_TRIED = 300
"""Only this many of a patent's words, and of its codes, are tried: the first ones."""
_CHARACTERS_READ = 20_000


class WordReason(TypedDict):
    word: str
    weight: float
    """The fall in the class's log-odds when this is left out."""


class CodeReason(TypedDict):
    code: str
    title: str | None
    weight: float


class NearPrototype(TypedDict):
    id: str | None
    labels: list[str]
    scheme: str
    distance: float
    shared: list[str]
    only_in_patent: list[str]
    only_in_prototype: list[str]


class Explanation(TypedDict):
    label: str
    words: list[WordReason]
    codes: list[CodeReason]
    prototypes: list[NearPrototype]


def explain_patent(model: "Model", patent: Patent, column: int) -> Explanation:
    """The reasons for class number `column`."""
    read: set[str] = {field for view in model.ensemble.views for field in view.fields}
    texts: dict[str, str] = {
        name: normalise(getattr(patent, name)[:_CHARACTERS_READ]) for name in TEXT_FIELDS if name in read
    }
    patent = patent._replace(**texts)  # type: ignore[arg-type]
    whole = FeatureBatch([patent], model.trees)

    def weigh(variants: dict[str, Patent], fields: Sequence[str]) -> list[tuple[str, float]]:
        batch = _variants([patent, *variants.values()], whole, pattern_of(fields))
        odds = _log_odds(model.ensemble.scores(batch), column, model.multi_label)
        falls = sorted(zip(variants, (odds[0] - odds[1:]).tolist(), strict=True), key=lambda pair: -pair[1])
        return [(name, round(fall, 4)) for name, fall in falls[:MOST_REASONS] if fall > 5e-5]

    def title(code: str) -> str | None:
        installed = installed_scheme()
        return (installed and installed.title(code)) or model.trees.scheme.title(code) or None

    words, codes = (
        weigh(_without_words(patent, texts), TEXT_FIELDS),
        weigh(_without_codes(patent), CODE_FIELDS),
    )
    return {
        "label": model.classes[column],
        "words": [{"word": word, "weight": weight} for word, weight in words],
        "codes": [{"code": code, "title": title(code), "weight": weight} for code, weight in codes],
        "prototypes": _nearest(whole, model.ensemble.views),
    }


def _variants(patents: list[Patent], whole: FeatureBatch, changed: int) -> FeatureBatch:
    """Copies of one patent that differ in some fields. Views that don't read those, or are slow, run once."""
    copies, first = FeatureBatch(patents, whole.trees), np.zeros(len(patents), np.int64)

    def features(view: View) -> Features:
        matrix, known = whole.features(view)
        differs = view.pattern & changed and known[0] and not view.slow
        return Features(view.features(copies).matrix if differs else take(matrix, first), known[first])

    # Leaving out the last code must not switch to the fusion for patents that have none.
    return whole.derived(patents, whole.present[first], features)


def _without_words(patent: Patent, texts: dict[str, str]) -> dict[str, Patent]:
    """For each word, as first written, the patent without it in any of its forms."""
    words, whole, ends = scan(list(texts.values()), _CHARACTERS_READ), "".join(texts.values()), [0]
    for text in texts.values():
        ends.append(ends[-1] + len(text))
    places: dict[int, list[tuple[int, int]]] = {}
    for key, (begin, _, end) in zip(words.keys.tolist(), words.spans.tolist(), strict=True):
        places.setdefault(key, []).append((begin, end))
    variants = {}
    for spans in list(places.values())[:MOST_TRIED]:
        rest = whole
        for begin, end in spans:
            rest = rest[:begin] + " " * (end - begin) + rest[end:]
        fields = {name: rest[ends[at] : ends[at + 1]] for at, name in enumerate(texts)}
        variants[whole[slice(*spans[0])]] = patent._replace(**fields)  # type: ignore[arg-type]
    return variants


def _without_codes(patent: Patent) -> dict[str, Patent]:
    return {
        code: patent._replace(
            cpc=tuple(other for other in patent.cpc if other != code),
            ipc=tuple(other for other in patent.ipc if other != code),
        )
        for code in (patent.cpc + patent.ipc)[:MOST_TRIED]
    }


def _log_odds(logits: Floats, column: int, multi_label: bool) -> Floats:
    if multi_label:
        return logits[:, column]
    odds: Floats = logits[:, column] - np.logaddexp.reduce(np.delete(logits, column, axis=1), axis=1)
    return odds


def _nearest(whole: FeatureBatch, views: Sequence[View]) -> list[NearPrototype]:
    found: list[tuple[float, NearPrototype]] = []
    for view in views:
        if not (isinstance(view, Distances) and whole.features(view).known[0]):
            continue
        paths, codes = whole.paths(view.fields), dict.fromkeys(whole.codes(view.fields)[0])
        distances, similarity = view.edit_distances(paths)[0], overlaps(view.edit_distances, paths)[0]
        for at in np.argsort(-similarity, kind="stable")[:MOST_PROTOTYPES]:
            prototype = view.prototypes[at]
            near: NearPrototype = {
                "id": prototype.id,
                "labels": list(prototype.labels),
                "scheme": "+".join(view.fields),
                "distance": float(distances[at]),
                "shared": [code for code in codes if code in prototype.codes],
                "only_in_patent": [code for code in codes if code not in prototype.codes],
                "only_in_prototype": [code for code in prototype.codes if code not in codes],
            }
            found.append((similarity[at], near))
    best: dict[object, NearPrototype] = {}
    for _, near in sorted(found, key=lambda pair: -pair[0]):
        best.setdefault(near["id"] or id(near), near)
    return list(best.values())[:MOST_PROTOTYPES]
