"""Data partitions. Each makes several members out of one, by giving them different patents or different sections."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, Protocol, get_args

import numpy as np
from pydantic import Field, PositiveInt

from patentcat.kernels.arrays import Bools, Floats, Ints
from patentcat.model.ensemble import Member, score_members
from patentcat.patent import TEXT_FIELDS
from patentcat_training.fitting.context import TrainingContext
from patentcat_training.fitting.search_space import changed
from patentcat_training.fitting.spec import Spec

Section = Literal["title", "abstract", "claims", "description"]
_RARE_SHARE = 0.3


class Fittable(Protocol):
    def fit(self, context: TrainingContext, subsets: Sequence[Ints]) -> Sequence[Member] | None: ...


class Variant(NamedTuple):
    versions: Sequence[Member] | None
    """One for each subset. None where the patents have nothing for it to read."""
    weights: Floats | float = 1
    """Its weight in the fusion, for each subset."""


def altered(context: TrainingContext, **changes: Any) -> TrainingContext:
    """A context that shares this one's caches."""
    other = replace(context, **changes)
    other.whole = context.whole
    return other


class Bagging(Spec):
    """Breiman, 1996."""

    kind: Literal["bagging"] = "bagging"
    count: int = Field(5, ge=2, le=100)

    def fit(self, member: Fittable, context: TrainingContext, subsets: Sequence[Ints]) -> dict[str, Variant]:
        rng = np.random.default_rng(context.seed)
        return {
            str(number): Variant(member.fit(context, [np.sort(rng.choice(rows, len(rows))) for rows in subsets]))
            for number in range(1, self.count + 1)
        }


class AdaBoost(Spec):
    """AdaBoost.M1, by resampling (Freund and Schapire, 1996).

    The first round is resampled too. A text learner makes no mistake on patents that it has seen, so after a
    round on all of them there would be nothing to boost.
    """

    kind: Literal["adaboost"] = "adaboost"
    count: int = Field(5, ge=2, le=100)

    def fit(self, member: Fittable, context: TrainingContext, subsets: Sequence[Ints]) -> dict[str, Variant]:
        rng, targets, variants = np.random.default_rng(context.seed), context.targets(), {}
        shares = [np.full(len(rows), 1 / max(len(rows), 1)) for rows in subsets]
        for number in range(1, self.count + 1):
            drawn = [
                np.sort(rng.choice(rows, len(rows), p=share)) if len(rows) else rows
                for rows, share in zip(subsets, shares, strict=True)
            ]
            if (versions := member.fit(context, drawn)) is None:
                break
            odds = np.empty(len(subsets))
            for at, (version, rows, share) in enumerate(zip(versions, subsets, shares, strict=True)):
                [scores], [known], _ = score_members([version], context.whole)
                judged = (known & targets.any(axis=1))[rows]
                wrong = judged & (targets[rows, scores[rows].argmax(axis=1)] == 0)
                # Where M1 would stop, at no error or at half, a round here gets a large weight or a slight one.
                error = np.clip(share[wrong].sum() / max(share[judged].sum(), 1e-12), 0.01, 0.49)
                odds[at] = (1 - error) / error
                share[wrong] *= odds[at]
                share /= share.sum()
            variants[str(number)] = Variant(versions, np.log(odds))
        return variants


class Sections(Spec):
    kind: Literal["sections"] = "sections"
    fields: tuple[Section, ...] = Field(get_args(Section), min_length=1)
    first_words: PositiveInt | None = None
    """By default, as each view says."""

    def fit(self, member: Fittable, context: TrainingContext, subsets: Sequence[Ints]) -> dict[str, Variant]:
        variants: dict[str, Variant] = {}
        for field in self.fields:
            views = {name: self._narrowed(view, field) for name, view in context.named_views.items()}
            variants[field] = Variant(member.fit(altered(context, named_views=views), subsets))
        return variants

    def _narrowed(self, view: Any, field: str) -> Any:
        if set(view.fields).isdisjoint(TEXT_FIELDS):
            return view
        return changed(view, {"fields": [field]} | ({"first_words": self.first_words} if self.first_words else {}))


class Frequency(Spec):
    """One member for the patents of rare classes, and one for those of common classes."""

    kind: Literal["frequency"] = "frequency"
    threshold: PositiveInt | None = None
    """A class with fewer patents is rare. By default the rare classes hold up to 30% of the labels."""

    def rare(self, labelled: Bools) -> Bools:
        """[class], from [patent, class]."""
        sizes: Ints = labelled.sum(axis=0)
        if self.threshold or not sizes.any():
            return sizes < (self.threshold or 1)
        return sizes < int(np.quantile(sizes.repeat(sizes), _RARE_SHARE, method="higher"))

    def fit(self, member: Fittable, context: TrainingContext, subsets: Sequence[Ints]) -> dict[str, Variant]:
        labelled = context.targets() > 0
        rare = self.rare(labelled)
        groups = {
            "rare": np.any(labelled[:, rare], axis=1),
            "common": np.any(labelled[:, ~rare], axis=1) | ~np.any(labelled, axis=1),
        }
        return {
            name: Variant(member.fit(context, [rows[mask[rows]] for rows in subsets]))
            for name, mask in groups.items()
            if mask.any()
        }


AnyPartition = Annotated[Bagging | AdaBoost | Sections | Frequency, Field(discriminator="kind")]
