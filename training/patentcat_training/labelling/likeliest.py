"""For screening: the patents that are likeliest to be in one category."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from patentcat.errors import InputError
from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat_training.labelling.pool import Pool, Suggestion
from patentcat_training.labelling.ranking import Ranker
from patentcat_training.labelling.screening import members, probabilities_of

_SHORTLIST = 2000


def likeliest(
    model: Model | None,
    patents: Sequence[Patent],
    category: str,
    count: int,
    *,
    predictions: Predictions | None = None,
    seed: int = 0,
) -> list[Suggestion]:
    """The likeliest first. `predictions`, for all the patents, save time: only a shortlist is then ranked.

    The ranking is learned from the labelled among `patents`. The model has a say for those of its examples that are
    not there, and all of it where none is.
    """
    pool, relevant = Pool(patents, model.has_seen) if model else Pool(patents), members(patents, category)
    labelled = np.array([row for row, p in enumerate(patents) if p.labels is not None and not p.is_empty], np.int64)
    unread, here = np.array(pool.rows, np.int64), int(relevant[labelled].sum())
    if not len(unread):
        return []
    trained = model.data.get("class_sizes", {}).get(category, 0) if model else 0
    say = max(1 - here / max(trained, 1), 0) if here else 1.0
    if model and say and predictions is None:
        predictions = model.predict(patents)
    given = probabilities_of(predictions, category) if predictions else None
    if predictions and given is not None:
        given = np.where(predictions.off_topic, np.nan, given)  # Such a patent may still be relevant.
    if given is None and not here:
        raise InputError(f"No patent with text or codes is labelled {category!r}. Give a few that are, to start from.")

    scores, nearest = np.zeros(len(patents)), dict[int, int]()
    if here:
        ranked = unread if given is None else _shortlist(unread, given[unread], count)
        rows = np.concatenate([labelled, ranked])
        ranker = Ranker([patents[row] for row in rows], np.flatnonzero(relevant[labelled]).tolist())
        first, rest = np.split(np.arange(len(rows)), [len(labelled)])
        ranking = ranker.rank(first, relevant[labelled], rest, count, seed)
        scores[:] = -1e3 if given is None else np.nan_to_num(given) - 1e3
        scores[rows[ranking.rows]] = (1 - say * (given is not None)) * _standard(ranking.scores)
        nearest = {int(rows[one]): int(rows[other]) for one, other in ranking.nearest.items()}
    if say and given is not None:
        judged = unread[~np.isnan(given[unread])]
        scores[judged] += say * _standard(logit(given[judged].clip(1e-6, 1 - 1e-6))) if len(judged) else 0
    order = np.argsort(-scores[unread], kind="stable").tolist()
    chosen = [pool.rows[at] for at in pool.one_a_family(order, count)]
    return [Suggestion(patents[row], "", _why(patents[nearest[row]] if row in nearest else None)) for row in chosen]


def _shortlist(unread: Ints, probabilities: Floats, count: int) -> Ints:
    """The model's best, and all that it cannot judge, since those too may be relevant."""
    unjudged = np.isnan(probabilities)
    best = np.argsort(-probabilities[~unjudged], kind="stable")[: _SHORTLIST + count]
    return np.sort(np.concatenate([unread[unjudged], unread[~unjudged][best]]))


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / max(float(scores.std()), 1e-9)
    return standard


def _why(nearest: Patent | None) -> str:
    if nearest is None:
        return "likeliest by the model"
    return f"most like {' '.join(filter(None, (nearest.id, nearest.title[:80]))) or 'a labelled patent'}"
