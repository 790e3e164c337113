"""Fitting a model's scope: the languages that it learns, the fields that it leans on, and its topic."""

from functools import cache

import numpy as np

from patentcat.kernels.arrays import Bools, Ints
from patentcat.model.languages import ANY_LATIN, LATIN, NAMES, OTHER, Languages
from patentcat.model.scope import CODES, TEXT, Scope
from patentcat.model.topic import Topic
from patentcat.model.views.base import FIELD_BITS, FeatureBatch
from patentcat.model.views.vector_table import built_in_table
from patentcat.model.views.words import scan
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.taxonomy.trees import LEVEL_BITS, MAIN_GROUP
from patentcat_training.fitting.background import main_groups
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.topic import fit_topic

_FUNCTION_WORDS = {
    "French": "de la le les des du une un et pour dans avec sur est qui que au aux en ou sont ladite ledit procédé",
    "German": "der des und mit für fur fuer ein eine einer eines einem einen zum zur von ist wird zu auf im den dem"
    " oder aus bei durch wobei verfahren vorrichtung",
    "Spanish": "de la el los las del una un para con por que en su sus dicho dicha procedimiento",
    "Portuguese": "de da dos das uma um para com por que em ao os ou na pelo pela",
    "Italian": "di il la le del della delle dei degli una un con che nel nella su ed procedimento",
    "Dutch": "de het een van en voor met te zijn wordt waarbij werkwijze inrichting",
}
"""Not those that are also common in English patents, such as "die", "par" and "al"."""
_ENOUGH, _FEWEST, _LEAST_SHARE = 30, 3, 0.1
_MOST_PATENTS = 2000
_LOSS_TO_REST, _LOSS_OF_LABEL = 3, 3
"""What it costs to refuse a patent of the topic, where letting in a stranger costs 1."""


def fit_scope(context: TrainingContext, reads: int, with_topic: bool) -> Scope:
    """`reads` is the pattern of the fields that the model's views read."""
    batch, languages = context.whole, _languages()
    paths = batch.paths(CODE_FIELDS).values
    common = sum(bit for bit in FIELD_BITS.values() if 2 * np.count_nonzero(batch.present & bit) > len(batch))
    common |= CODES * (2 * np.count_nonzero(batch.present & CODES) > len(batch))
    scope = Scope(
        reads=reads,
        leans_on=reads & common,
        languages=languages,
        learned=_learned([languages.of(batch, field) for field in TEXT_FIELDS], context.data.main),
        groups=np.union1d(main_groups(), paths[paths & LEVEL_BITS == MAIN_GROUP]),
        topic=None,
    )
    return scope.model_copy(update={"topic": _topic(context, scope)}) if with_topic else scope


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


def _topic(context: TrainingContext, scope: Scope) -> Topic | None:
    """That of all the classes but the rest, which may hold patents of any field."""
    data, rest = context.data, context.data.categories.rest
    rows = np.flatnonzero([bool(set(patent.labels or ()) - {rest}) for patent in data.patents])
    rows = np.random.default_rng(context.seed).permutation(rows)[:_MOST_PATENTS]
    if not len(rows):
        return None
    batch = FeatureBatch([data.patents[row] for row in rows], context.trees)
    english = scope.in_english(batch) & bool(scope.reads & TEXT)
    loss = _LOSS_TO_REST if rest else _LOSS_OF_LABEL
    return fit_topic(batch, data.groups[rows], english, bool(scope.reads & CODES), loss)
