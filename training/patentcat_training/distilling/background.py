"""Make the background, against which topics are learned, from the corpus and the schemes in DATA."""

import argparse
import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from patentcat.kernels.arrays import Array
from patentcat.kernels.matrix import as_rows
from patentcat.model.views.base import FeatureBatch
from patentcat.model.views.terms import Terms
from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME, Scheme
from patentcat.taxonomy.symbols import parse_codes
from patentcat.taxonomy.trees import LEVEL_BITS, MAIN_GROUP, SUBGROUP, CodeTrees
from patentcat_training.distilling.corpus import corpus
from patentcat_training.fitting.background import term_view

_PATENTS = 6000
_TREES = CodeTrees(NO_SCHEME)


def make_background(grants: Sequence[Patent], others: Sequence[Patent], symbols: Sequence[str]) -> dict[str, Array]:
    """The rows are a sample of `grants`, which span all fields evenly. `others` only add terms and main groups."""
    everything = FeatureBatch([*grants, *others], _TREES)
    sample = [grants[row] for row in np.random.default_rng(0).permutation(len(grants))[:_PATENTS]]
    keys = np.append(_TREES.paths(zip(symbols)).values, everything.paths(("cpc", "ipc")).values)
    arrays = {"groups": np.unique(keys[keys & LEVEL_BITS == MAIN_GROUP])}
    for kind in ("words", "codes"):
        view = _counted(kind, everything, FeatureBatch(grants, _TREES))
        arrays |= {f"{kind}_vocabulary": view.vocabulary, f"{kind}_weights": view.weights.astype(np.float16)}
        arrays |= _rows(kind, view, sample)
        if kind == "words":
            arrays |= _rows("titles", view, [Patent(title=patent.title) for patent in sample])
    return arrays


def _counted(kind: str, everything: FeatureBatch, grants: FeatureBatch) -> Terms:
    """The terms of three or more patents, commonest first, weighted by the root of their IDF among the grants."""
    one = term_view(kind, np.zeros(1, np.int64), np.ones(1))
    keys = np.unique(one.source.keys(everything, one.fields).values)
    keys = keys[keys & LEVEL_BITS != SUBGROUP]  # Which of these a patent has depends on the installed scheme.
    counter = term_view(kind, keys, np.ones(len(keys)))
    anywhere, in_grants = (
        np.bincount(as_rows(counter.features(batch).matrix).columns, minlength=len(keys))
        for batch in (everything, grants)
    )
    kept = np.argsort(-anywhere, kind="stable")[: np.count_nonzero(anywhere >= 3)]
    return term_view(kind, keys[kept], (np.log((len(grants) + 1) / (in_grants[kept] + 1)) + 1) ** 0.5)


def _rows(name: str, view: Terms, patents: Sequence[Patent]) -> dict[str, Array]:
    values, columns, starts, width = as_rows(view.features(FeatureBatch(patents, _TREES)).matrix)
    # Sorted within each row, so that the order of the words is gone.
    order = np.lexsort((columns, np.repeat(np.arange(len(patents)), np.diff(starts))))
    return {
        f"{name}_values": (values[order] * 255).round().astype(np.uint8),
        f"{name}_columns": columns[order].astype(np.min_scalar_type(width)),
        f"{name}_starts": starts.astype(np.int32),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m patentcat_training.distilling.background", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("output", type=Path, metavar="BACKGROUND.npz")
    args = parser.parse_args()
    with gzip.open(max(args.data.glob("scheme/ipc-*-parents.tsv.gz")), "rt") as lines:
        ipc = [symbol for line in lines for symbol in parse_codes([line.split("\t")[0]]).symbols]
    cpc = Scheme.read(max(args.data.glob("scheme/CPCTitleList*.zip"))).titles
    grants, others = (corpus(args.data, [name]) for name in ("us_grants.jsonl", "unlabelled.jsonl.gz"))
    made = make_background(grants, others, [*cpc, *ipc])
    np.savez_compressed(args.output, allow_pickle=False, **made)
    print(", ".join(f"{len(made[name]):,} {name}" for name in ("words_vocabulary", "codes_vocabulary", "groups")))
