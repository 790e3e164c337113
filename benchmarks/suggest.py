"""How many labels `suggest` needs to reach 95% of the macro-F1 that all labels give, against random picking.

Each seed holds out a fifth of the patents. Both ways start from the same 20 random patents of the rest, and retrain
after each round. The curves are averaged over the seeds before they are read.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import patentcat
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.dataset import Dataset
from patentcat_training.folds import split
from patentcat_training.recipe import Recipe
from patentcat_training.scores import score
from patentcat_training.suggest.uncertain import suggest
from patentcat_training.train import fit

SETS = ("biomedical", "gasmask_relevance")
SIZES = (20, 40, 60, 80, 100, 125, 150, 200, 250, 300, 350, 400, 500, 600, 700, 800, 1000, 1200)
MOST_SUGGESTED = 500
GOAL = 0.95


def simulate(data, recipe, seed):
    """The macro-F1 with all labels, and the labels and macro-F1 after each round of either way."""
    threadpool_limits(1)
    fold = split(data, np.arange(len(data)), 5, seed // 5)[seed % 5]
    pool, held = np.random.default_rng(seed).permutation(fold.train), data.take(fold.held).patents

    def trained(rows):
        own = data.take(np.array(rows))
        model = fit(own, recipe).model_copy(update={"data": {"class_sizes": own.class_sizes()}})
        return model, score([model.predict(held)])["macro_f1"]

    # Random picking gets one patent a family first too, so that it loses nothing to copies.
    firsts = np.zeros(len(pool), bool)
    firsts[np.unique(data.groups[pool], return_index=True)[1]] = True
    order = [*pool[firsts], *pool[~firsts]]
    random = [trained(order[:size])[1] for size in SIZES]

    hidden = [data.patents[row]._replace(labels=None) for row in pool]
    row_of = {id(patent): row for patent, row in zip(hidden, pool, strict=True)}
    labelled, suggested = order[: SIZES[0]], []
    for size in SIZES[1:]:
        model, f1 = trained(labelled)
        suggested.append(f1)
        if size > MOST_SUGGESTED:
            break
        labelled += [row_of[id(pick.patent)] for pick in suggest(model, hidden, size - len(labelled), seed=seed)]
    return trained(pool)[1], random, suggested


def needed(curve, goal):
    """Where the curve first reaches the goal, between rounds by a straight line."""
    for at, f1 in enumerate(curve):
        if f1 >= goal:
            return np.interp(goal, curve[max(at - 1, 0) : at + 1], SIZES[max(at - 1, 0) : at + 1])
    return np.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--recipe", default="fast")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    lines, curves = [], []
    for name in args.sets:
        data = Dataset.of(patentcat.read(args.data / "landscapes" / f"{name}.jsonl"), NO_SCHEME)
        with ProcessPoolExecutor(args.workers) as workers:
            runs = list(workers.map(partial(simulate, data, Recipe.read(args.recipe)), range(args.seeds)))
        whole, random, suggested = map(np.array, zip(*runs, strict=True))
        # The first sample is the seeds as they are; the others, drawn again from them, give the interval.
        samples = [np.arange(args.seeds), *np.random.default_rng(0).integers(args.seeds, size=(1000, args.seeds))]
        counts = np.array(
            [
                [needed(way[seeds].mean(axis=0), GOAL * whole[seeds].mean()) for way in (random, suggested)]
                for seeds in samples
            ]
        )
        ratios = counts[:, 1] / counts[:, 0].clip(max=SIZES[-1])
        low, high = np.quantile(ratios, [0.05, 0.95], method="nearest")
        lines.append(
            f"| {name} | {whole.mean():.1%} | {counts[0, 0]:.0f} | {counts[0, 1]:.0f}"
            f" | {ratios[0]:.2f} ({low:.2f} to {high:.2f}) |"
        )
        for way, curve in ("random", random), ("suggest", suggested):
            shown = (f"{curve[:, SIZES.index(size)].mean():.1%}" for size in (60, 100, 200, 300, 500))
            curves.append(f"| {name}, {way} | {' | '.join(shown)} |")
    print("| Set | Macro-F1, all labels | Labels needed: random | `suggest` | Ratio (90% interval) |")
    print("|---|--:|--:|--:|--:|", *lines, "", sep="\n")
    print(
        "| Macro-F1 at this many labels | 60 | 100 | 200 | 300 | 500 |", "|---|--:|--:|--:|--:|--:|", *curves, sep="\n"
    )


if __name__ == "__main__":
    main()
