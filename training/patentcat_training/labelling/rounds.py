"""One round of patents to label, with a record on each of how it was picked."""

import hashlib
from collections.abc import Callable, Sequence

from patentcat.errors import InputError, did_you_mean
from patentcat.files.labels.label_names import label_key
from patentcat.hierarchy import ancestors
from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.patent import Patent
from patentcat.picks import DOUBTFUL, LIKELIEST, RANDOM, TYPICAL, How, Pick
from patentcat_training.data.categories import Category
from patentcat_training.labelling.first import suggest_first
from patentcat_training.labelling.likeliest import likeliest
from patentcat_training.labelling.pool import Pool, Suggestion, check_count
from patentcat_training.labelling.uncertain import doubtful

RANDOM_EVERY = 5
"""One patent in so many is drawn at random."""
_LOTS = 10**8


def suggest(
    model: Model | None,
    patents: Sequence[Patent],
    count: int,
    *,
    find: str | None = None,
    predictions: Predictions | None = None,
    categories: Sequence[Category] | None = None,
    seed: int = 0,
    progress: Callable[[int, float], None] = lambda patents, share: None,
) -> list[Suggestion]:
    """Up to `count` patents, each with its `picked` and its `row`. None is labelled, or kin to one that is.

    With `find`, they are the likeliest of that category. Otherwise every fifth is drawn at random, and the others are
    those that the model doubts, or without a model those typical of `categories`. `patents` is the whole export, and
    `predictions`, if at hand, are the model's for all of it.
    """
    check_count(count)
    earlier = {patent.picked for patent in patents if patent.picked}
    earlier.update(model.labelled.picks.values() if model and model.labelled else ())
    number, lots = 1 + max((pick.round for pick in earlier), default=0), _lots(patents)
    how: How
    if find is not None:
        find = category_named(find, model, patents)
        picked = likeliest(model, patents, find, count, predictions=predictions, seed=seed)
        drawn, places, how = [], [], LIKELIEST
    else:
        # Counted over all the rounds, so that rounds of any size get their share.
        done = sum(pick.how != LIKELIEST for pick in earlier)
        places = [place for place in range(count) if (done + place + 1) % RANDOM_EVERY == 0]
        pool = Pool(patents, model.has_seen) if model else Pool(patents)
        by_lot = sorted(range(len(pool.rows)), key=lambda at: lots[pool.rows[at]])
        drawn = [pool.rows[at] for at in pool.one_a_family(by_lot, len(places))]
        others = list(patents)
        for row in drawn:
            others[row] = others[row]._replace(labels=())
        how, picked = _informative(model, others, count - len(drawn), predictions, categories, seed, progress)
    rows = {id(patent): row for row, patent in enumerate(patents)}
    ordered: list[tuple[How, Suggestion]] = [(how, each._replace(row=rows[id(each.patent)])) for each in picked]
    for place, row in zip(places, drawn, strict=False):
        # A guess would sway the labels by which the model is to be judged.
        ordered.insert(place, (RANDOM, Suggestion(patents[row], "", "drawn at random, to measure the model", row)))
    picks = (
        Pick(number, place, way, find or "", len(patents), lots[each.row])
        for place, (way, each) in enumerate(ordered, 1)
    )
    return [
        each._replace(patent=each.patent._replace(picked=pick)) for (_, each), pick in zip(ordered, picks, strict=True)
    ]


def with_training_labels(model: Model, patents: Sequence[Patent]) -> list[Patent]:
    """The patents, with the labels and picks that the model was trained on wherever they have none."""
    recalled = list(patents)
    for row, (patent, labels) in enumerate(zip(patents, model.training_labels(patents), strict=True)):
        if labels is not None and model.labelled:
            picked = model.labelled.pick(patent)
            recalled[row] = (
                patent._replace(labels=labels, picked=picked or patent.picked)
                if patent.labels is None
                else patent._replace(picked=patent.picked or picked)
            )
    return recalled


def category_named(name: str, model: Model | None, patents: Sequence[Patent]) -> str:
    """As the model or the labels spell it."""
    labels = [*(model.classes if model else ()), *sorted({x for patent in patents for x in patent.labels or ()})]
    known = list(dict.fromkeys(each for label in labels for each in (label, *ancestors(label))))
    if found := next((each for each in known if label_key(each) == label_key(" ".join(name.split()))), None):
        return found
    if not known:
        raise InputError(f"No patent has a label. To find {name!r:.60}, give a few patents that are labelled so.")
    raise InputError(
        f"There is no category {name!r:.60}.{did_you_mean(name, known)} There are: {', '.join(known[:20])}."
    )


def _informative(
    model: Model | None,
    patents: Sequence[Patent],
    count: int,
    predictions: Predictions | None,
    categories: Sequence[Category] | None,
    seed: int,
    progress: Callable[[int, float], None],
) -> tuple[How, list[Suggestion]]:
    if model:
        found = doubtful(model, patents, count, predictions=predictions, seed=seed, progress=progress) if count else []
        return DOUBTFUL, found
    if categories is None:
        raise InputError("Suggestions need a model, categories, or a category to find.")
    return TYPICAL, suggest_first(categories, patents, count, seed=seed) if count else []


def _lots(patents: Sequence[Patent]) -> list[int]:
    """A permanent random number for each patent, from its id. A family goes by its lowest, as only one is offered."""
    names = (
        patent.id or patent.title + patent.abstract + patent.claims + "".join(patent.cpc + patent.ipc)
        for patent in patents
    )
    hashes = (hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest() for name in names)
    lots, lowest = [1 + int.from_bytes(digest) % (_LOTS - 1) for digest in hashes], dict[str, int]()
    for patent, lot in zip(patents, lots, strict=True):
        if patent.family:
            lowest[patent.family] = min(lot, lowest.get(patent.family, lot))
    return [lowest.get(patent.family or "", lot) for patent, lot in zip(patents, lots, strict=True)]
