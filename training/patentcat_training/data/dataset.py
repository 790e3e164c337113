"""Labelled patents as the arrays that fitting needs."""

import hashlib
import json
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.families import connected
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.views.base import with_abstract
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.data.categories import Category
from patentcat_training.data.relabelling import Relabeller, classes_among
from patentcat_training.data.targets import LABELS, is_code

MOST_CLASSES = 5000
LEAST_POOL = 20
"""With this many unlabelled patents, labels of one category are enough."""
MAIN_SHARE = 0.6
"""With soft targets, the main label's share. The further labels share the rest."""


@dataclass(frozen=True)
class Dataset:
    patents: list[Patent]
    categories: Categories
    main: Ints
    """Each patent's first label, or -1. For a parent, one of its classes."""
    groups: Ints
    """Equal for patents of one family, number or text, which must stay in one fold."""
    marks: list[list[int]]
    target: str
    pool: Sequence[Patent] = ()
    """The unlabelled patents that came with these. Every fold has them all, and some may be kin to labelled ones."""
    described: Sequence[Category] = ()
    """The categories as their owner gave them. Then a class may have no patents, and so may the whole set."""
    shared: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)
    """What has been worked out from the pool alone, for all the folds."""

    @classmethod
    def of(
        cls, patents: Sequence[Patent], scheme: Scheme, target: str = LABELS, described: Sequence[Category] = ()
    ) -> Self:
        """Empty patents are left out. For any target but `labels`, the first label is the answer."""
        main_label = target != LABELS
        if not is_code(target):
            spelled = Relabeller(described)
            patents, described = spelled.relabelled(patents), spelled.categories
            _check_repeated([p.labels for p in patents if p.labels], {category.name for category in described})
        known = _Known({code for patent in patents for code in patent.cpc + patent.ipc if "/" in code}, scheme)
        usable = [
            with_abstract(patent.settled(known))
            for patent in patents
            if patent.labels is not None and not patent.is_empty and (patent.labels or not main_label)
        ]
        labels = [patent.labels or () for patent in usable]
        multi_label = not main_label and any(len(set(names)) != 1 for names in labels)
        answers = {frozenset(names if multi_label else names[:1]) for names in labels}
        classes = classes_among(frozenset(category.name for category in described).union(*answers))
        if not usable and not described:
            raise InputError("No patent has both a label and some text or codes to learn from.")
        pool = [with_abstract(p.settled(known)) for p in patents if p.labels is None and not p.is_empty]
        screening = len(classes) == 1 and usable and not multi_label and len(pool) >= LEAST_POOL
        if screening and Categories(names=classes).rest is None:
            classes = tuple(sorted([*classes, opposite(*classes)]))
        elif len(answers) < 2 and not described:
            raise InputError(
                f"All the patents are labelled {', '.join(classes) or 'with no category'}, so there is nothing to"
                " tell apart. Add examples of another category, such as 'other', or, to find more relevant patents,"
                f" {LEAST_POOL} or more unlabelled ones to search."
            )
        if described and len(classes) < 2 and len(answers) < 2:
            raise InputError(
                f"There is only the category {classes[0]!r}, so there is nothing to tell apart."
                " Add another, such as 'other'."
            )
        if len(classes) > MOST_CLASSES:
            raise InputError(
                f"{len(usable):,} patents have {len(classes):,} different labels, such as {classes[0]!r}."
                f" Is that the right column? A model has at most {MOST_CLASSES:,} classes."
            )
        categories = Categories(names=classes, multi_label=multi_label)
        main = np.array([categories.columns_of(names[0])[0] if names else -1 for names in labels], np.int64)
        marks = [patent.fingerprints() for patent in usable]
        return cls(usable, categories, main, connected(marks), marks, target, pool, described)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.categories.names

    def __len__(self) -> int:
        return len(self.patents)

    @property
    def has_contrast(self) -> bool:
        """Whether the labels tell any two patents apart."""
        return len({frozenset(self.categories.to_predict(patent.labels)) for patent in self.patents}) > 1

    def take(self, rows: Ints) -> Self:
        patents, marks = [self.patents[row] for row in rows], [self.marks[row] for row in rows]
        return replace(self, patents=patents, main=self.main[rows], groups=self.groups[rows], marks=marks)

    def targets(self, *, soft: bool = False) -> Floats:
        """[patent, class]. A label that is a parent is shared among its classes, by their sizes."""
        columns, parents = self.categories.columns, self.categories.parents
        sizes = np.array(list(self.class_sizes().values()) if parents else []) + 1
        targets = np.zeros((len(self), len(self.classes)), np.float32)
        for row, patent in enumerate(self.patents):
            names = patent.labels or ()
            at = list({columns[label]: None for label in names if label in columns})
            if parents and (unspecific := [x for x in self.categories.to_predict(names) if x not in columns]):
                targets[row, at] = self.categories.multi_label
                for within in (list(parents[label]) for label in unspecific):
                    targets[row, within] = sizes[within] / sizes[within].sum()
                continue
            if self.categories.multi_label or len(at) == 1:
                targets[row, at] = 1
            elif soft:
                targets[row, at] = [MAIN_SHARE] + [(1 - MAIN_SHARE) / (len(at) - 1)] * (len(at) - 1)
            else:
                targets[row, at[0]] = 1
        return targets

    def class_sizes(self) -> dict[str, int]:
        sizes = Counter(label for patent in self.patents for label in set(self.categories.to_predict(patent.labels)))
        return {name: sizes[name] for name in self.classes}

    def warnings(self, given: Sequence[Patent]) -> list[str]:
        """What the user should know about the labelled patents that this set was made of."""
        warnings = []
        if empty := sum(patent.is_empty for patent in given):
            warnings.append(f"Left out for having neither text nor codes: {empty:,} patents.")
        if unread := [patent for patent in self.patents if patent.warnings]:
            example = f"{unread[0].id or 'the first'}: {unread[0].warnings[0]}"
            warnings.append(f"Codes that could not be read in full: in {len(unread):,} patents ({example}).")
        listed = {name for category in self.described for name in (category.name, *ancestors(category.name))}
        if listed and (extra := [repr(name) for name in self.classes if name not in listed]):
            warnings.append(
                f"Labels that are not among the categories, and stay classes: {', '.join(extra[:20])}."
                " To rename or merge one, give it under 'former names'."
            )
        if tiny := [f"{x!r} ({size})" for x, size in self.class_sizes().items() if 0 < size < 3 and x not in listed]:
            more = f" and {len(tiny) - 20} more" if len(tiny) > 20 else ""
            warnings.append(
                f"Too few examples to learn or to score: {', '.join(tiny[:20])}{more}. Label five or more of each."
            )
        if self.pool and len(self) and not (self.has_contrast or self.described):
            warnings.append(
                f"Only {self.classes[self.main[0]]!r} is labelled, so unlabelled patents that are unlike those stand in"
                f" for {self.categories.rest!r}. That gives a first order, but no sure categories."
            )
        if self.categories.multi_label:
            several = sum(len(patent.labels or ()) > 1 for patent in self.patents)
            warnings.append(
                f"The model is multi-label: {several:,} patents have several labels and {(self.main < 0).sum():,} none."
            )
        return warnings

    def summary(self) -> dict[str, Any]:
        digest = hashlib.sha256()
        for patent in self.patents:
            digest.update(json.dumps(patent._replace(warnings=())).encode())
        fields = {name: sum(bool(getattr(p, name)) for p in self.patents) for name in TEXT_FIELDS + CODE_FIELDS}
        return {
            "patents": len(self),
            "class_sizes": self.class_sizes(),
            "with_field": fields,
            **({"categories": [category._asdict() for category in self.described]} if self.described else {}),
            "fingerprint": digest.hexdigest(),
        }


@dataclass(frozen=True)
class _Known:
    symbols: set[str]
    scheme: Scheme

    def __contains__(self, symbol: object) -> bool:
        return symbol in self.symbols or symbol in self.scheme


def opposite(category: str) -> str:
    """The class for all other patents, where only one category is given."""
    return "other" if ancestors(category) else f"not {category}"


def _check_repeated(labels: Sequence[Sequence[str]], listed: set[str]) -> None:
    """Categories recur. Ids, names and dates do not, and would each become a class."""
    counts = Counter(label for names in labels for label in set(names))
    lone = [names[0] for names in labels if all(counts[label] == 1 and label not in listed for label in names)]
    if len(lone) > 20 and 2 * len(lone) > len(labels):
        raise InputError(
            f"{len(lone):,} of {len(labels):,} patents have a label that no other has, such as {lone[0]!r}."
            " Is that the right column?"
        )
