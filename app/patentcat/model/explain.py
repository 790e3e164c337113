"""Why a patent got its class. Each word and code is left out in turn, and the model itself says what that costs."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from typing_extensions import TypedDict

from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import take
from patentcat.model.views.base import FeatureBatch, Features, View, pattern_of, with_abstract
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
_CLUSTER = re.compile(r".[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
"""A character with the marks that normalising may join to it."""
Places = dict[str, list[list[int]]]


class WordReason(TypedDict):
    word: str
    weight: float
    """The fall in the class's log-odds when this is left out."""
    places: Places
    """Where its forms begin and end in each field that was read: code points of the trimmed text, in NFC."""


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


class Reasons(TypedDict):
    label: str
    words: list[WordReason]
    codes: list[CodeReason]


class Explanation(Reasons):
    prototypes: list[NearPrototype]
    further: list[Reasons]
    """The reasons for each further label of a patent that has several."""


def explain_patent(model: "Model", patent: Patent, columns: Sequence[int]) -> Explanation:
    """The reasons for the classes with these numbers."""
    whole = FeatureBatch([patent], model.trees)
    first_pass = model.first_pass
    ensemble = first_pass.ensemble if first_pass and first_pass.decides(whole, model.ensemble)[0] else model.ensemble
    read = {field for view in ensemble.views if whole.features(view).known[0] for field in view.fields}
    texts: dict[str, str] = {
        name: normalise(getattr(patent, name)[:_CHARACTERS_READ]) for name in TEXT_FIELDS if name in read
    }
    plain = patent._replace(**texts)  # type: ignore[arg-type]

    def weigh(variants: dict[str, Patent], fields: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each class, the variants that lower its log-odds most."""
        logits = ensemble.scores(_variants([plain, *variants.values()], whole, pattern_of(fields)))
        found = []
        for column in columns:
            odds = _log_odds(logits, column, model.multi_label)
            falls = sorted(zip(variants, (odds[0] - odds[1:]).tolist(), strict=True), key=lambda pair: -pair[1])
            found.append([(name, round(fall, 4)) for name, fall in falls[:MOST_REASONS] if fall > 5e-5])
        return found

    def title(code: str) -> str | None:
        installed = installed_scheme()
        return (installed and installed.title(code)) or model.trees.scheme.title(code) or None

    places, as_written = _word_places(texts), _as_written(patent, texts)
    by_word = weigh({word: _without(plain, found) for word, found in places.items()}, TEXT_FIELDS)
    first, *further = (
        Reasons(
            label=model.classes[column],
            words=[{"word": word, "weight": weight, "places": as_written(places[word])} for word, weight in words],
            codes=[{"code": code, "title": title(code), "weight": weight} for code, weight in codes],
        )
        for column, words, codes in zip(columns, by_word, weigh(_without_codes(plain), CODE_FIELDS), strict=True)
    )
    return {**first, "prototypes": _nearest(whole, ensemble.views), "further": further}


def _variants(patents: list[Patent], whole: FeatureBatch, changed: int) -> FeatureBatch:
    """Copies of one patent that differ in some fields. Views that don't read those, or are slow, run once."""
    copies, first = FeatureBatch(patents, whole.trees), np.zeros(len(patents), np.int64)

    def features(view: View) -> Features:
        matrix, known = whole.features(view)
        differs = view.pattern & changed and known[0] and not view.slow
        return Features(view.features(copies).matrix if differs else take(matrix, first), known[first])

    # Leaving out the last code must not switch to the fusion for patents that have none.
    return whole.derived(patents, whole.present[first], features)


def _word_places(texts: dict[str, str]) -> dict[str, Places]:
    """For each word, as first written, the places of all its forms in the normalised texts."""
    words, spans, offset = scan(list(texts.values()), _CHARACTERS_READ), dict[int, tuple[str, Places]](), 0
    for (name, text), first, last in zip(texts.items(), words.starts, words.starts[1:], strict=False):
        found = (words.spans[first:last] - offset).tolist()
        for key, (begin, _, end) in zip(words.keys[first:last].tolist(), found, strict=True):
            spans.setdefault(key, (text[begin:end], {}))[1].setdefault(name, []).append([begin, end])
        offset += len(text)
    return dict(list(spans.values())[:MOST_TRIED])


def _without(patent: Patent, places: Places) -> Patent:
    texts = {}
    for name, spans in places.items():
        text = getattr(patent, name)
        for begin, end in spans:
            text = text[:begin] + " " * (end - begin) + text[end:]
        texts[name] = text
    return patent._replace(**texts)


def _as_written(patent: Patent, texts: dict[str, str]) -> Callable[[Places], Places]:
    """Gives the function that takes places in the normalised texts to those in the patent as it was given."""
    bounds = {}
    for name in texts:
        if not (text := getattr(patent, name)[:_CHARACTERS_READ]).isascii():
            clusters = _CLUSTER.findall(text)
            normalised = accumulate((len(normalise(cluster)) for cluster in clusters), initial=0)
            bounds[name] = list(normalised), list(accumulate(map(len, clusters), initial=0))
    stand_in = "claims" if patent.claims else "description"
    borrowed = with_abstract(patent._replace(abstract="")).abstract == patent.abstract

    def moved(places: Places) -> Places:
        found: Places = {}
        for name, spans in places.items():
            if name in bounds:
                normalised, given = bounds[name]
                spans = [
                    [given[bisect_right(normalised, begin) - 1], given[bisect_left(normalised, end, hi=len(given) - 1)]]
                    for begin, end in spans
                ]
            found[stand_in if borrowed and name == "abstract" else name] = spans
        return found

    return moved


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
