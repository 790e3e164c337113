"""How often the 95% intervals for an export hold the truth, in the loop of `suggest`, labelling and `train`.

A run starts from 20 random labels, and adds rounds of 50 suggestions. After each round, the estimates are compared
with the model's true scores on the unlabelled patents, and with each class's true count in the export.
"""

import argparse
import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from landscapes import DATA, read_set, table

from patentcat_training import train
from patentcat_training.labelling.rounds import suggest

FIRST, ROUND = 20, 50


def simulate(path, rounds, recipe, seed):
    """For each estimate: its kind, its interval and the truth."""
    patents = [patent for patent, _ in read_set(path)]
    random.Random(seed).shuffle(patents)
    # The random sample goes by the ids, so each run needs new ones.
    truth = [patent._replace(id=f"run{seed}-{row}") for row, patent in enumerate(patents)]
    while len({patent.labels for patent in truth[:FIRST]}) < 2:
        truth.append(truth.pop(0))
    export = truth[:FIRST] + [patent._replace(labels=None) for patent in truth[FIRST:]]
    model, sizes, found = train(export, None, recipe=recipe), Counter(p.labels[0] for p in truth), []
    for _ in range(rounds):
        for each in suggest(model, export, ROUND, seed=seed):
            export[each.row] = truth[each.row]._replace(picked=each.patent.picked)
        model = train(export, None, recipe=recipe)
        rest = [true for true, patent in zip(truth, export, strict=True) if patent.labels is None]
        wanted, said = np.array([p.labels[0] for p in rest]), np.array(model.predict(rest).label)
        right, estimates = wanted == said, model.scores["estimates"]
        found.append(("accuracy", estimates["accuracy"], right.mean()))
        for name, row in estimates["classes"].items():
            found.append(("count", row["count"], sizes[name]))
            for kind, rows in ("precision", said == name), ("recall", wanted == name):
                if row[kind] and rows.any():
                    found.append((kind, row[kind], right[rows].mean()))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sets", nargs="+", default=["biomedical", "gasmask_relevance", "solar_segment"])
    parser.add_argument("--recipe", default="fast")
    parser.add_argument("--runs", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()

    def rows():
        for name in args.sets:
            run, kinds = (
                partial(simulate, args.data / "landscapes" / f"{name}.jsonl", args.rounds, args.recipe),
                defaultdict(list),
            )
            with ProcessPoolExecutor(args.workers) as workers:
                for found in workers.map(run, range(args.runs)):
                    for kind, interval, truth in found:
                        kinds[kind].append((interval["low"], interval["value"], interval["high"], truth))
            for kind, figures in kinds.items():
                low, value, high, truth = np.transpose(figures) * (1 if kind == "count" else 100)
                held = np.mean((low <= truth) & (truth <= high))
                yield (
                    name,
                    kind,
                    len(low),
                    f"{held:.1%}",
                    f"{np.mean(high - low):.0f}",
                    f"{np.mean(value - truth):+.1f}",
                )

    table(["Set", "Estimate", "Intervals", "Hold the truth", "Mean width", "Mean error"], rows())


if __name__ == "__main__":
    main()
