"""How many unrelated grants each landscape's model finds off topic, and how many of the set's held-out patents.

Strangers are fold 0 of us_grants, which the background leaves out, without those that share a subclass with 1% of the
set. Held-out patents of the class for the rest are not counted as refused: in most sets they are strangers too.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from landscapes import DATA, SETS, read_scheme, read_set, splits, table

from patentcat.model.views.base import FeatureBatch
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import Scheme
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.scope.fitting import fit_scope


def subclasses(patent: Patent) -> set[str]:
    return {code[:4] for code in patent.cpc + patent.ipc}


def without_codes(patents: list[Patent]) -> list[Patent]:
    return [patent._replace(cpc=(), ipc=()) for patent in patents]


def measure(patents: list[tuple[Patent, int]], grants: list[Patent], scheme: Scheme, labels: int, folds: int) -> list:
    """Percent caught and refused, with codes and with the text alone, then the milliseconds of one fit."""
    counts = Counter(subclass for patent, _ in patents for subclass in subclasses(patent))
    common = {subclass for subclass, count in counts.items() if count >= len(patents) / 100}
    strangers, rows = [grant for grant in grants if not subclasses(grant) & common], []
    trees = CodeTrees(scheme.part_for(counts))
    far = [FeatureBatch(given, trees) for given in (strangers, without_codes(strangers))]
    for fold, (train, held) in zip(range(folds), splits(patents), strict=False):
        data = Dataset.of(random.Random(fold).sample(train, labels or len(train)), scheme)
        started = time.process_time()
        scope = fit_scope(data, FeatureBatch(data.patents, trees), topic_seed=0)
        seconds = time.process_time() - started
        held = [patent for patent in held if patent.labels != (data.categories.rest,)]
        near = [FeatureBatch(given, trees) for given in (held, without_codes(held))]
        batches = (batch for pair in zip(far, near, strict=True) for batch in pair)
        # A batch keeps its features by the view's key, which is the same in every model.
        fresh = (scope.read(FeatureBatch(batch.patents, trees)) for batch in batches)
        rows.append([*(100 * scope.off_topic(batch).mean() for batch in fresh), 1000 * seconds])
    return [*np.mean(rows, axis=0)[:-1], min(row[-1] for row in rows)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--labels", type=int, nargs="+", default=[60, 0], help="0 is all")
    args = parser.parse_args()
    scheme = read_scheme(args.data)
    grants = [patent for patent, fold in read_set(args.data / "corpus/us_grants.jsonl") if fold == 0]
    sets = {name: read_set(args.data / f"landscapes/{name}.jsonl") for name in SETS}
    coded = [name for name, patents in sets.items() if any(subclasses(patent) for patent, _ in patents)]
    for labels in args.labels:
        found = {name: measure(patents, grants, scheme, labels, args.folds) for name, patents in sets.items()}
        found["Mean of the sets with codes"] = list(np.mean([found[name] for name in coded], axis=0))
        header = (f"{labels or 'All'} labels", "Caught", "Refused", "Caught, text", "Refused, text", "ms a fit")
        table(header, ([name, *(f"{figure:.1f}" for figure in row)] for name, row in found.items()))
