"""Fitting a model's scope: the languages that it learns, the fields that it leans on, and its topic."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from patentcat.families import connected
from patentcat.kernels.arrays import Bools, Ints
from patentcat.model.languages import ANY_LATIN, ENGLISH, LATIN, NAMES, OTHER, Languages
from patentcat.model.scope import CODES, TEXT, Scope
from patentcat.model.topic import Topic
from patentcat.model.views.base import FIELD_BITS, FeatureBatch, View, pattern_of
from patentcat.model.views.vector_table import built_in_table
from patentcat.model.views.words import scan
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.taxonomy.trees import LEVEL_BITS, MAIN_GROUP, CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.background import main_groups
from patentcat_training.fitting.descriptions.matching import matching
from patentcat_training.fitting.scope.topic import fit_topic

_FUNCTION_WORDS = {
    "French": "de la le les des du une un et pour dans avec sur est qui que au aux en ou sont ladite ledit procédé",
    "German": "der des und mit für fur fuer ein eine einer eines einem einen zum zur von ist wird zu auf im den dem"
    " oder aus bei durch wobei verfahren vorrichtung",
    "Spanish": "de la el los las del una un para con por que en su sus dicho dicha procedimiento",
    "Portuguese": "de da dos das uma um para com por que em ao os ou na pelo pela",
    "Italian": "il la le del della delle dei degli una un con che nel nella su ed procedimento",
    "Dutch": "de het een van en voor met te zijn wordt waarbij werkwijze inrichting",
}
"""Not those that are also common in English patents, such as "die", "di" and "al"."""
_ENOUGH, _FEWEST, _LEAST_SHARE = 30, 3, 0.1
_MOST_PATENTS = 2000
_FEWEST_MATCHES, _OF_MATCHES = 20, 2
_LOSS_TO_REST, _LOSS_OF_LABEL = 4, 5
"""What it costs to refuse a patent of the topic, where letting in a stranger costs 1."""


def fit_scope(
    data: Dataset,
    batch: FeatureBatch,
    views: Sequence[View] = (),
    topic_seed: int | None = None,
    *,
    any_language: bool = False,
) -> Scope:
    """That of a model with these views, or else of one that reads every field. With no seed, it has no topic."""
    reads, languages = pattern_of(name for view in views for name in view.fields) or TEXT | CODES, _languages()
    paths = batch.paths(CODE_FIELDS).values
    kinds = (*(FIELD_BITS[name] for name in TEXT_FIELDS), CODES)
    common = sum(bits for bits in kinds if 2 * np.count_nonzero(batch.present & bits) > len(batch))
    learned = -1 if any_language else _learned([languages.of(batch, field) for field in TEXT_FIELDS], data.main)
    scope = Scope(
        reads=reads,
        leans_on=reads & common,
        languages=languages,
        learned=learned | ENGLISH * bool(data.described),  # Descriptions are matched by English word vectors.
        groups=np.union1d(main_groups(), paths[paths & LEVEL_BITS == MAIN_GROUP]),
        topic=None,
    )
    if topic_seed is None:
        return scope
    return scope.model_copy(update={"topic": _topic(data, batch.trees, scope, np.random.default_rng(topic_seed))})


@cache
def _languages() -> Languages:
    masks: dict[int, int] = {}
    for language in LATIN:
        for key in scan([_FUNCTION_WORDS[language]], 100).keys.tolist():
            masks[key] = masks.get(key, 0) | 1 << NAMES.index(language)
    return Languages(
        english=built_in_table().words, function_words=np.array([*masks]), masks=np.array([*masks.values()])
    )


def _learned(fields: list[Ints], classes: Ints) -> int:
    """The commonest language, and those with enough patents. A few, or some of one class, teach only the language."""
    masks = np.where(np.array(fields) == ANY_LATIN, OTHER, fields)
    having: list[Bools] = [(masks == 1 << bit).any(axis=0) for bit in range(len(NAMES))]
    unsure = masks[masks & masks - 1 > 0]
    most, learned = max(rows.sum() for rows in having), 0
    for bit, rows in enumerate(having):
        count = rows.sum()
        common = count >= max(_FEWEST, _LEAST_SHARE * len(rows)) or count == most > 0
        learned |= int(common or (count >= _ENOUGH and len(np.unique(classes[rows])) > 1)) << bit
    # Short titles may all be in one of two languages, without showing which.
    return learned | (int(np.bincount(unsure).argmax()) if len(unsure) > most else 0)


def _topic(data: Dataset, trees: CodeTrees, scope: Scope, random: np.random.Generator) -> Topic | None:
    """That of all the classes but the rest, which may hold patents of any field."""
    rest = data.categories.rest
    rows = np.flatnonzero([bool(set(patent.labels or ()) - {rest}) for patent in data.patents])
    rows = random.permutation(rows)[:_MOST_PATENTS]
    patents, groups = [data.patents[row] for row in rows], data.groups[rows]
    caution = 1.0
    if data.described and any(size < _FEWEST for name, size in data.class_sizes().items() if name != rest):
        # The labels do not span the topic yet, so the pool's patents that match the categories join them.
        drawn = [data.pool[row] for row in random.permutation(len(data.pool))[: _MOST_PATENTS // 2]]
        pool = FeatureBatch(drawn, trees)
        matches = matching(data, patents, pool, scope.in_english(pool))
        if len(patents) + matches.sum() < _FEWEST_MATCHES:  # The categories say too little, so the pool must do.
            matches[:] = len(drawn) >= _ENOUGH
        patents += compress(drawn, matches)
        if len(patents) < _FEWEST_MATCHES:
            return None
        # The fewer of the pool that match, the more they are the topic's most typical, and understate its spread.
        caution += _OF_MATCHES * (len(drawn) - matches.sum()) / max(len(drawn), 1) * matches.sum() / len(patents)
        groups = connected([patent.fingerprints() for patent in patents])
    if not patents:
        return None
    batch = FeatureBatch(patents, trees)
    english = scope.in_english(batch) & bool(scope.reads & TEXT)
    # The more labels a model has, the likelier a patent that is refused would have got its right class.
    loss = (_LOSS_TO_REST if rest else _LOSS_OF_LABEL) * max(1, len(patents) / 50) ** 0.3
    return fit_topic(batch, groups, english, bool(scope.reads & CODES), caution * loss)
