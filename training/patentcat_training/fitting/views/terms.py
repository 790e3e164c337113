"""Vocabularies and inverse document frequencies."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from patentcat.kernels.arrays import Floats, Ints
from patentcat.kernels.matrix import as_rows
from patentcat.model.views.base import FeatureBatch, FieldName, pattern_of
from patentcat.model.views.terms import CodeTerms, Terms, TextTerms
from patentcat.model.views.vector_table import built_in_arrays
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS
from patentcat.taxonomy.trees import LEVEL_BITS, SUBCLASS
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.spec import Spec

_SAMPLE = 30_000
"""Patents enough to find the common terms and their frequencies."""
_RARE, _USUAL_IDF = 3e-4, 5
"""Terms in a smaller share of all patents are all about as rare, and one of this IDF keeps its weight."""


class _TermsSpec(Spec):
    idf: float = Field(0.5, ge=0)
    """The power of the inverse document frequency: 1 is the textbook weight, 0 is none."""
    smooth_idf: bool = True
    sublinear: bool = True
    norm: Literal["none", "l1", "l2"] = "l2"
    most_terms: PositiveInt = 30_000

    def fit_terms(
        self, batch: FeatureBatch, seed: int, key: str, source: TextTerms | CodeTerms, fields: tuple[FieldName, ...]
    ) -> Terms | None:
        if len(batch) > _SAMPLE:
            rows = np.random.default_rng(seed).permutation(len(batch))[:_SAMPLE]
            batch = FeatureBatch([batch.patents[row] for row in rows], batch.trees)
        keys, counts = np.unique(source.keys(batch, fields).values, return_counts=True)
        if not len(keys):
            return None
        # Commonest first, so that the weights most used lie together in memory. Whole words win ties.
        evidence = keys & LEVEL_BITS >= SUBCLASS
        kept = np.argsort(-2 * counts - evidence, kind="stable")[: self.most_terms]
        least_known = 0.0 if evidence.any() else -1.0
        settings: dict[str, object] = {"key": key, "fields": fields, "source": source, "vocabulary": keys[kept]}
        settings |= {"sublinear": self.sublinear, "norm": self.norm}
        counter = Terms.model_validate(
            settings | {"weights": np.ones(len(kept), np.float32), "unknown_weight": 0, "least_known": -1}
        )
        matrix, known = counter.features(batch)
        documents = np.bincount(as_rows(matrix).columns, minlength=len(kept))
        idf = (np.log((known.sum() + self.smooth_idf) / (documents + self.smooth_idf)) + 1) ** self.idf
        prior = self._prior_weights(keys[kept])
        settings |= {"weights": (idf * prior).astype(np.float32), "unknown_weight": idf.max() * np.median(prior)}
        return Terms.model_validate(settings | {"least_known": least_known})

    def _prior_weights(self, keys: Ints) -> Floats:
        return np.ones(len(keys))


class TextSpec(_TermsSpec):
    kind: Literal["text"] = "text"
    fields: tuple[FieldName, ...] = ("title", "abstract")
    """`cpc` and `ipc` add the titles of the patent's codes, where there is a scheme."""
    words: tuple[PositiveInt, PositiveInt] = (1, 1)
    """The shortest and the longest run of words that is a term."""
    characters: int = Field(0, ge=0, le=4)
    """The length of the character n-grams that are terms too."""
    background_idf: float = Field(0, ge=0, le=4)
    """The power of a second IDF, from patents of all fields. A few labelled patents cannot show what is common."""
    first_words: PositiveInt = 1000
    least_share: float = Field(0, ge=0, le=1)
    """The view is left out unless this share of the training patents has one of its fields."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.words[0] <= self.words[1] <= 5:
            raise ValueError("words is [shortest, longest], and the longest is at most 5")
        return self

    def fit(self, context: TrainingContext, key: str) -> Terms | None:
        # A model that learned without codes, as where they are the target, must not read their titles later.
        titles = context.trees.scheme and (context.whole.present & pattern_of(CODE_FIELDS)).any()
        fields = tuple(name for name in self.fields if name in TEXT_FIELDS or titles)
        source = TextTerms(runs=self.words, characters=self.characters, limit=self.first_words)
        share = np.mean(context.whole.present & pattern_of(fields) > 0)
        return (
            self.fit_terms(context.whole, context.seed, key, source, fields)
            if share and share >= self.least_share
            else None
        )

    def _prior_weights(self, keys: Ints) -> Floats:
        if not self.background_idf:
            return super()._prior_weights(keys)
        terms, shares = built_in_arrays()["terms"], built_in_arrays()["term_shares"]
        places = terms.searchsorted(keys).clip(max=len(terms) - 1)
        idf = -np.log(shares[places].astype(np.float32) * (terms[places] == keys) + _RARE)
        weights: Floats = (idf / _USUAL_IDF) ** self.background_idf
        return weights


class CodesSpec(_TermsSpec):
    kind: Literal["codes"] = "codes"
    fields: tuple[Literal["cpc", "ipc"], ...] = ("cpc", "ipc")

    def fit(self, context: TrainingContext, key: str) -> Terms | None:
        return self.fit_terms(context.whole, context.seed, key, CodeTerms(), self.fields)
