"""Whether a further export is of the same field as the earlier ones.

The project's model cannot always say: while some category has few labels, its topic is all that the project holds.
"""

import math
from collections.abc import Sequence

from patentcat.bulk.drift import unlike_training
from patentcat.model.views.base import FeatureBatch, with_abstract
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.categories import Category
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.scope.fitting import fit_scope

_SAMPLE = 1000


def unlike_earlier(earlier: Sequence[Patent], new: Sequence[Patent]) -> str | None:
    """A warning, if most of the new patents lie outside the topic of the earlier ones."""
    earlier, new, trees = _sample(earlier), _sample(new), CodeTrees(NO_SCHEME)
    if not (earlier and new):
        return None
    labelled = [patent._replace(labels=("earlier",)) for patent in earlier]
    data = Dataset.of(labelled, NO_SCHEME, described=[Category("earlier"), Category("other")])
    outside = fit_scope(data, FeatureBatch(data.patents, trees), topic_seed=0).off_topic(FeatureBatch(new, trees))
    if not unlike_training(int(outside.sum()), len(new)):
        return None
    return (
        f"About {outside.mean():.0%} of this export's new patents are unlike those of the earlier exports. Check that"
        " it is the right search. If so, label some of them before you trust their categories."
    )


def _sample(patents: Sequence[Patent]) -> list[Patent]:
    usable = [patent for patent in patents if not patent.is_empty]
    return list(map(with_abstract, usable[:: math.ceil(len(usable) / _SAMPLE) or 1]))
