"""With no model yet: typical patents for each category's keywords and codes, and some that match none."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from patentcat.categories import Categories
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.categories import Category
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.keywords import Keyword, search
from patentcat_training.data.relabelling import Relabeller, classes_among
from patentcat_training.fit import fit
from patentcat_training.fitting.term_table import words_of
from patentcat_training.labelling.pool import Pool, Suggestion, check_count
from patentcat_training.recipes.recipe import Recipe

OTHER = "other"

Matches = dict[int, list[str]]
"""For one patent: each category that it matches, with the keywords and prefixes that do."""


def with_other(categories: Sequence[Category]) -> list[Category]:
    """Those to pick for, with one that takes the rest. A parent is among them only for its keywords or codes."""
    categories = Relabeller(categories).categories
    classes = classes_among(category.name for category in categories)
    kept = [category for category in categories if category.name in classes or category.keywords or category.codes]
    return kept if _rest(kept) is not None else [*kept, Category(OTHER)]


def _rest(categories: Sequence[Category]) -> int | None:
    """The one that is named so, or else the only one of which nothing is said."""
    names = Categories(names=tuple(category.name for category in categories))
    bare = [at for at, category in enumerate(categories) if not any(category[1:4])]
    return names.columns[names.rest] if names.rest else bare[0] if len(bare) == 1 < len(categories) else None


def suggest_first(
    categories: Sequence[Category], patents: Sequence[Patent], count: int, *, seed: int = 0
) -> list[Suggestion]:
    """Up to `count` unlabelled patents, the categories taking turns."""
    check_count(count)
    categories, pool = with_other(categories), Pool(patents)
    matches = _matches(categories, pool.patents)
    sizes = np.bincount([at for matched in matches for at in matched], minlength=len(categories)).tolist()
    rest = _rest(categories) or 0
    unmatched = _by_meaning(categories, rest, pool.patents, seed)
    members: list[list[int]] = [[] for _ in categories]
    for row in np.random.default_rng(seed).permutation(len(matches)).tolist():
        matched = matches[row]
        members[max(matched, key=lambda at: (len(matched[at]), -sizes[at]), default=unmatched[row])].append(row)
    # The smallest go first, so that a large category does not use up their families, and makes up what they lack.
    order, picks, left = sorted(range(len(members)), key=lambda at: len(members[at])), {}, count
    for done, at in enumerate(order):
        share = -(-left // (len(order) - done))
        rows = pool.candidates(members[at], share)
        picks[at] = pool.varied(rows, np.sqrt([1 + len(matches[row].get(at, ())) for row in rows]), share)
        left -= len(picks[at])
    return [
        Suggestion(pool.patents[row], categories[at].name, _why(matches[row].get(at), at == rest))
        for turn in zip_longest(*(picks[at] for at in range(len(categories))))
        for at, row in enumerate(turn)
        if row is not None
    ]


def _by_meaning(categories: Sequence[Category], rest: int, patents: Sequence[Patent], seed: int) -> list[int]:
    """Where each patent goes if it matches nothing. A first sort finds those of categories with nothing to match."""
    places = {one.name: at for at, one in enumerate(categories) if at != rest and not (one.keywords or one.codes)}
    if not (places and patents):
        return [rest] * len(patents)
    model = fit(Dataset.of(patents, NO_SCHEME, described=categories), Recipe.read("default"), seed=seed)
    return [places.get(label or "", rest) for label in model.predict(patents).label]


def _matches(categories: Sequence[Category], patents: Sequence[Patent]) -> list[Matches]:
    matches: list[Matches] = [{} for _ in patents]
    keywords = [(at, keyword) for at, category in enumerate(categories) for keyword in dict.fromkeys(category.keywords)]
    for number, rows in search([Keyword.of(keyword) for _, keyword in keywords], words_of(patents)):
        at, keyword = keywords[number]
        for row in rows:
            matches[row].setdefault(at, []).append(keyword)
    prefixes = [(at, prefix) for at, category in enumerate(categories) for prefix in category.prefixes]
    by_code = {
        code: [(at, prefix.rstrip("/")) for at, prefix in prefixes if code.startswith(prefix)]
        for code in {code for patent in patents for code in patent.cpc + patent.ipc}
    }
    for patent, matched in zip(patents, matches, strict=True):
        for at, prefix in dict.fromkeys(hit for code in patent.cpc + patent.ipc for hit in by_code[code]):
            matched.setdefault(at, []).append(prefix)
    return matches


def _why(matched: list[str] | None, is_rest: bool) -> str:
    if not (matched or is_rest):
        return "is like the category's name and description"
    return f"matches {', '.join(matched[:8])}" if matched else "matches no keyword or code"
