"""With no model yet: typical patents for each category's keywords and codes, and some that match none."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from patentcat.errors import InputError
from patentcat.patent import Patent
from patentcat_training.data.categories import Category
from patentcat_training.data.keywords import Keyword, search
from patentcat_training.fitting.term_table import words_of
from patentcat_training.labelling.pool import Pool, Suggestion, check_count

OTHER = "other"

Matches = dict[int, list[str]]
"""For one patent: each category that it matches, with the keywords and prefixes that do."""


def with_other(categories: Sequence[Category]) -> list[Category]:
    """With one that takes the rest: the first without keywords or codes, or else a new one."""
    has_rest = any(
        not (category.keywords or category.prefixes) or category.name.casefold() == OTHER for category in categories
    )
    return [*categories, *[Category(OTHER)] * (not has_rest)]


def suggest_first(
    categories: Sequence[Category], patents: Sequence[Patent], count: int, *, seed: int = 0
) -> list[Suggestion]:
    """Up to `count` unlabelled patents, the categories taking turns."""
    check_count(count)
    if not any(category.keywords or category.codes for category in categories):
        raise InputError("The file gives no category a keyword or a code.")
    categories, pool = with_other(categories), Pool(patents)
    matches = _matches(categories, pool.patents)
    sizes = np.bincount([at for matched in matches for at in matched], minlength=len(categories)).tolist()
    rest = min(
        range(len(categories)),
        key=lambda at: (
            categories[at].name.casefold() != OTHER,
            bool(categories[at].keywords or categories[at].prefixes),
        ),
    )
    members: list[list[int]] = [[] for _ in categories]
    for row in np.random.default_rng(seed).permutation(len(matches)).tolist():
        matched = matches[row]
        members[max(matched, key=lambda at: (len(matched[at]), -sizes[at]), default=rest)].append(row)
    # The smallest go first, so that a large category does not use up their families, and makes up what they lack.
    order, picks, left = sorted(range(len(members)), key=lambda at: len(members[at])), {}, count
    for done, at in enumerate(order):
        share = -(-left // (len(order) - done))
        rows = pool.candidates(members[at], share)
        picks[at] = pool.varied(rows, np.sqrt([1 + len(matches[row].get(at, ())) for row in rows]), share)
        left -= len(picks[at])
    return [
        Suggestion(pool.patents[row], categories[at].name, _why(matches[row].get(at)))
        for turn in zip_longest(*(picks[at] for at in range(len(categories))))
        for at, row in enumerate(turn)
        if row is not None
    ]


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


def _why(matched: list[str] | None) -> str:
    return f"matches {', '.join(matched[:8])}" if matched else "matches no keyword or code"
