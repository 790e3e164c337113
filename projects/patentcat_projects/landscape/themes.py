"""Where patents lie beside each other: a map by t-SNE, and themes by k-means, both on the built-in word vectors."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from threadpoolctl import threadpool_limits

from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.views.vector_table import built_in_table
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_projects.landscape.shapes import Example, Theme

MOST_POINTS = 1500
_FEWEST_POINTS, _SMALLEST_THEME, _MOST_THEMES = 5, 3, 8
_MOST_CLUSTERED, _MOST_READ, _CHUNK = 4000, 300, 2048
_WORDS, _TYPICAL = 8, 3
_CODE_WEIGHT = 0.7
_WORD = re.compile(r"[^\W\d_]{3,30}")
_BOILERPLATE = frozenset(
    """according apparatus arranged based claim comprise comprises comprising configured connected consists containing
    described device devices disclosed discloses disclosure disposed embodiment embodiments end extending following form
    formed having include includes including invention member method methods model mounted novel plurality portion
    present process provide provided provides providing relates respectively said second steps systems thereof use used
    using utility""".split()  # noqa: SIM905
)


def sampled(count: int, most: int) -> Ints:
    """At most so many positions, the same each time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def vectors(patents: Sequence[Patent]) -> Floats:
    """A unit vector for each, or zeros where it has neither English text nor a known code."""
    table, trees, parts = built_in_table(), CodeTrees(NO_SCHEME), []
    for start in range(0, len(patents), _CHUNK):
        chunk = patents[start : start + _CHUNK]
        codes = table.of_codes(trees.paths([patent.cpc + patent.ipc for patent in chunk]))
        parts.append(table.of_texts(list(map(_text, chunk))) + np.float32(_CODE_WEIGHT) * codes)
    return _unit(np.vstack(parts)) if parts else np.zeros((0, 1), np.float32)


def layout(patents: Sequence[Patent]) -> dict[int, tuple[float, float]]:
    """By position, a place from 0 to 1 each way for each patent that can be placed."""
    found = vectors(patents)
    rows = np.flatnonzero(found.any(axis=1))
    if len(np.unique(found[rows], axis=0)) < _FEWEST_POINTS:
        return {}
    from sklearn.manifold import TSNE

    tsne = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=400, angle=0.8, random_state=0)
    with threadpool_limits(1, "openmp"):  # More threads only wait for each other, beside a busy core.
        places = tsne.fit_transform(_unit(found[rows] - found[rows].mean(axis=0))).astype(float)
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    return {row: (x, y) for row, (x, y) in zip(rows.tolist(), places.round(4).tolist(), strict=True)}


def find_themes(patents: Sequence[Patent], others: Sequence[Patent]) -> tuple[list[Theme], Ints]:
    """The themes, largest first, and each patent's or -1. A theme's words set it apart from `others` too."""
    found, assigned = vectors(patents), np.full(len(patents), -1)
    rows = np.flatnonzero(found.any(axis=1))
    if len(rows) < _SMALLEST_THEME:
        return [], assigned
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    means = KMeans(min(_MOST_THEMES, max(1, round(sqrt(len(rows) / 4)))), n_init=4, random_state=0)
    # Copies make fewer clusters than were asked for.
    with threadpool_limits(1, "openmp"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = means.fit(found[rows[sampled(len(rows), _MOST_CLUSTERED)]]).predict(found[rows])
    groups = [rows[clusters == at] for at, size in Counter(clusters.tolist()).most_common() if size >= _SMALLEST_THEME]
    read = [[_words(patents[row]) for row in group[sampled(len(group), _MOST_READ)]] for group in groups]
    everything = [words for texts in read for words in texts] + list(map(_words, others))
    background = Counter(word for words in everything for word in words)
    themes: list[Theme] = []
    for group, texts in zip(groups, read, strict=True):
        assigned[group] = len(themes)
        words = _telling(texts, background, len(everything))
        nearest = group[np.argsort(-found[group] @ found[group].mean(axis=0), kind="stable")[:50]]
        typical: dict[str, Patent] = {}
        for row in nearest.tolist():
            typical.setdefault(heading(patents[row]).casefold(), patents[row])
        examples = [Example(id=p.id, title=heading(p), link=p.link or None) for p in [*typical.values()][:_TYPICAL]]
        name = ", ".join(words[:3]) or f"theme {len(themes) + 1}"
        themes.append(Theme(name=name, words=words, families=len(group), typical=examples))
    return themes, assigned


def heading(patent: Patent) -> str:
    text = patent.title or patent.abstract or patent.claims or patent.description
    return text if len(text) <= 160 else text[:159] + "…"


def _text(patent: Patent) -> str:
    return f"{patent.title}\n{patent.abstract or patent.claims or patent.description}"[:1000]


def _words(patent: Patent) -> set[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return {*_WORD.findall(_text(patent).casefold())}.difference(ENGLISH_STOP_WORDS, _BOILERPLATE)


def _telling(texts: Sequence[set[str]], background: Counter[str], total: int) -> list[str]:
    """The words that add most to the divergence of these texts from all texts, without plurals of others."""
    counts = Counter(word for words in texts for word in words)
    gains = {word: n * log(n / len(texts) * (total + 1) / background[word]) for word, n in counts.items() if n > 1}
    stems: dict[str, str] = {}
    for word in sorted(gains, key=lambda word: (-gains[word], word))[: 3 * _WORDS]:
        if gains[word] > 0:
            stems.setdefault(word.removesuffix("s"), word)
    return list(stems.values())[:_WORDS]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.float32(1e-9))
    return unit
