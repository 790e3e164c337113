"""How many labels `suggest` needs to reach 95% of the macro-F1 that all labels give, against random picking.

Each seed holds out a fifth of the patents, and the model is trained again after each round of labels. `suggest` is run
twice: from the same first patents as random picking, and from its own first pick, by a file in `categories/`.
The curves are averaged over the seeds before they are read. Where they are flat near the goal, a point of noise moves
that crossing far, so the gain is given too: the macro-F1 over random's, as a mean of the rounds after the first.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import patentcat
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.categories import read_categories
from patentcat_training.data.dataset import Dataset
from patentcat_training.data.folds import split
from patentcat_training.evaluation.scores import score
from patentcat_training.fit import fit
from patentcat_training.labelling.rounds import suggest
from patentcat_training.recipes.recipe import Recipe

SIZES = (20, 40, 60, 80, 100, 125, 150, 200, 250, 300, 400, 500)
ROUNDS = {
    "biomedical": (20, 40, 60, 80, 100, 125, 150, 200, 250, 300, 350, 400, 500, 600, 700, 800, 1000, 1200),
    "gasmask_relevance": SIZES,
    "night_driving": SIZES,
    "qubit": SIZES,
}
WAYS = ("random", "`suggest`, from random patents", "`suggest`, from keywords")
MOST_SUGGESTED = 500
SHOWN = (20, 60, 100, 200, 300, 500)
GOAL = 0.95


def simulate(data, categories, sizes, recipe, seed):
    """The macro-F1 with all labels, then for each way the macro-F1 after each round."""
    threadpool_limits(1)
    fold = split(data, np.arange(len(data)), 5, seed // 5, enough=np.inf)[seed % 5]
    pool, held = np.random.default_rng(seed).permutation(fold.train), data.take(fold.held).patents
    # The random sample is drawn by id, so each seed gives other ids.
    hidden = [data.patents[row]._replace(id=f"{seed}/{data.patents[row].id}", labels=None) for row in pool]

    def trained(rows):
        model = fit(data.take(np.array(rows)), recipe)
        return model, score([model.predict(held)])["macro_f1"]

    def suggested(labelled):
        model, f1 = trained(labelled)
        yield f1
        for size in sizes[1 : sizes.index(MOST_SUGGESTED) + 1]:
            labelled += [pool[pick.row] for pick in suggest(model, hidden, size - len(labelled), seed=seed)]
            model, f1 = trained(labelled)
            yield f1

    # Random picking too takes one patent a family first, so that it loses nothing to copies.
    firsts = np.zeros(len(pool), bool)
    firsts[np.unique(data.groups[pool], return_index=True)[1]] = True
    order = [*pool[firsts], *pool[~firsts]]
    by_keywords = [pool[pick.row] for pick in suggest(None, hidden, sizes[0], categories=categories, seed=seed)]
    random = [trained(order[:size])[1] for size in sizes]
    return trained(pool)[1], random, list(suggested(order[: sizes[0]])), list(suggested(by_keywords))


def needed(sizes, curve, goal):
    """Where the curve first reaches the goal, between rounds by a straight line."""
    for at, f1 in enumerate(curve):
        if f1 >= goal:
            return np.interp(goal, curve[max(at - 1, 0) : at + 1], sizes[max(at - 1, 0) : at + 1])
    return np.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--recipe", default="fast")
    parser.add_argument("--sets", nargs="+", choices=ROUNDS, default=list(ROUNDS))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    print("| Set | Picking | Labels needed | Against random | Gain |", *(f"At {size} |" for size in SHOWN))
    print("|---|---|" + "--:|" * (3 + len(SHOWN)))
    for name in args.sets:
        sizes = ROUNDS[name]
        data = Dataset.of(patentcat.read(args.data / "landscapes" / f"{name}.jsonl"), NO_SCHEME)
        categories = read_categories(Path(__file__).parent / "categories" / f"{name}.csv")
        with ProcessPoolExecutor(args.workers) as workers:
            runs = workers.map(partial(simulate, data, categories, sizes, Recipe.read(args.recipe)), range(args.seeds))
            whole, *curves = map(np.array, zip(*runs, strict=True))
        # The first sample is the seeds as they are; the others, drawn again from them, give the interval.
        samples = [np.arange(args.seeds), *np.random.default_rng(0).integers(args.seeds, size=(1000, args.seeds))]
        counts = np.array(
            [
                [needed(sizes, own[seeds].mean(axis=0), GOAL * whole[seeds].mean()) for seeds in samples]
                for own in curves
            ]
        )
        for way, own, count in zip(WAYS, curves, counts, strict=True):
            ratios = count / counts[0].clip(max=sizes[-1])
            low, high = np.quantile(ratios, [0.05, 0.95], method="nearest")
            first, ratio = "", f"{ratios[0]:.2f} ({low:.2f} to {high:.2f})"
            gains = 100 * (own - curves[0][:, : own.shape[1]])[:, 1:].mean(axis=1)[samples].mean(axis=1)
            gain = "{:+.1f} ({:+.1f} to {:+.1f})".format(gains[0], *np.quantile(gains, [0.05, 0.95]))
            if way == WAYS[0]:
                first, ratio, gain = f"{name} (all labels: {100 * whole.mean():.1f})", "", ""
            shown = (f"{100 * own[:, sizes.index(size)].mean():.1f} |" for size in SHOWN)
            print(f"| {first} | {way} | {count[0]:.0f} | {ratio} | {gain} |", *shown, flush=True)


if __name__ == "__main__":
    main()
