"""What the descriptions say of each class, as a vector and as patents that would belong to it."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from patentcat.categories import Categories
from patentcat.hierarchy import ancestors, levels
from patentcat.kernels.arrays import Floats
from patentcat.model.views.vector_table import built_in_table
from patentcat.patent import Patent
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.categories import Category
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.keywords import Keyword, search
from patentcat_training.fitting.term_table import words_of

_PARENT, _DESCRIPTION, _KEYWORDS, _CODES = 0.4, 1.5, 2.0, 1.0
"""Weights in a class's vector, where its name has 1."""
_CODE_HIT = 2.0
"""A matching code counts as this many keywords."""
_EMPTY_WORDS = re.compile(
    r"\b(relevant|pertinent|related|in scope|on topic|yes|true|positive$|included?|keep|hits?|others?|general"
    r"|misc(ellaneous)?|(category|class|group|topic|type|label)( \w)?$|\d+|^\w$)\b",
    re.IGNORECASE,
)
"""They say nothing of a patent's subject."""


class Meaning(NamedTuple):
    """A class's category, then those above it."""

    line: list[Category]

    @classmethod
    def of_classes(cls, categories: Categories, described: Sequence[Category]) -> list[Self]:
        named = {category.name: category for category in described}
        lines = ([name, *reversed(ancestors(name))] for name in categories.names)
        return [cls([named.get(name, Category(name)) for name in line]) for line in lines]

    @property
    def is_blank(self) -> bool:
        return not any(
            _subject(category) or category.description or category.keywords or category.codes for category in self.line
        )

    def vector(self, trees: CodeTrees) -> Floats:
        table, total = built_in_table(), []
        for depth, category in enumerate(self.line):
            # Even a word that the table lacks, such as "telemedicine", has parts that it knows.
            texts = [_subject(category), category.description, *category.keywords]
            name, description, *keywords = table.of_texts(texts, least_known=0)
            [codes] = table.of_codes(trees.paths([_symbols(category)]))
            parts = name + _DESCRIPTION * description + _KEYWORDS * unit(sum(keywords, 0 * name)) + _CODES * codes
            total.append(_PARENT**depth * unit(parts))
        return unit(np.sum(total, axis=0))

    def examples(self) -> list[Patent]:
        """One for the name with the description, and one for each keyword and code."""
        category = self.line[0]
        whole = Patent(title=" ".join(map(_subject, self.line)).strip(), abstract=category.description)
        by_keyword = [Patent(title=keyword.rstrip("*")) for keyword in category.keywords]
        by_code = [Patent(cpc=(symbol,)) for symbol in _symbols(category)]
        return [patent for patent in (whole, *by_keyword, *by_code) if not patent.is_empty]


def unclear(data: Dataset) -> list[str]:
    """A warning of the classes that have neither labels nor a description that can be understood."""
    if not data.described:
        return []
    meanings, sizes, names = Meaning.of_classes(data.categories, data.described), data.class_sizes(), []
    for name, (line,) in zip(data.classes, meanings, strict=True):
        category = line[0]
        said = (
            category.keywords
            or category.codes
            or built_in_table().of_texts([_subject(category), category.description]).any()
        )
        if not said and not sizes[name] and name != data.categories.rest:
            names.append(repr(name))
    advice = "Give each an English description, keywords or codes, or label a few of its patents."
    return [f"The name alone says little of: {', '.join(names[:20])}. {advice}"] if names else []


def hits(meanings: Sequence[Meaning], patents: Sequence[Patent]) -> Floats:
    """[patent, class]: how many of the class's keywords and codes, or of its parents', the patent has."""
    found = np.zeros((len(patents), len(meanings)), np.float32)
    owners = [(column, category) for column, meaning in enumerate(meanings) for category in meaning.line]
    keywords = [(column, Keyword.of(text)) for column, category in owners for text in category.keywords]
    for number, rows in search([keyword for _, keyword in keywords], words_of(patents)):
        found[rows, keywords[number][0]] += 1
    codes = [" " + " ".join(patent.cpc + patent.ipc) for patent in patents]
    for column, category in owners:
        for prefix in category.prefixes:
            found[:, column] += _CODE_HIT * np.array([f" {prefix}" in text for text in codes])
    return found


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def _subject(category: Category) -> str:
    words = re.sub(r"[\W_]+|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", levels(category.name)[-1])
    return " ".join(_EMPTY_WORDS.sub(" ", words).split())


def _symbols(category: Category) -> tuple[str, ...]:
    """The first symbol under each prefix: `H01M4/` gives `H01M4/00`."""
    parts = (prefix.partition("/") for prefix in category.prefixes)
    return tuple(group + slash + (subgroup.ljust(2, "0") if slash else "") for group, slash, subgroup in parts)
