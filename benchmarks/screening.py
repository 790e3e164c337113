"""Screening with `suggest --find`, beside ASReview: the irrelevant patents read, and what the stopping rule delivers.

Each run starts from five relevant patents and labels in rounds of 20, until the rule stops it. One patent a family is
read, and its label counts for the others. ASReview runs in an environment of its own, from the same five patents.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import patentcat
from patentcat.families import families
from patentcat.picks import LIKELIEST, Pick
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.dataset import Dataset
from patentcat_training.fit import fit
from patentcat_training.labelling.ranking import Ranker
from patentcat_training.labelling.screening import probabilities_of, screening_status
from patentcat_training.labelling.stopping import SIGNIFICANCE, allowed_misses, expected_gains, p_value
from patentcat_training.recipes.recipe import Recipe

SETS = ("satellite", "night_driving", "rain_radar", "gasmask_relevance", "qubit", "converter")
START, ROUND, RECALL = 5, 20, 0.95
TARGETS = (0.8, 0.9, RECALL)


def screen(ranker, truth, groups, start, seed):
    """The patents in the order of reading, where the rule stopped for each target, and estimates beside the truth."""
    read, stops, estimates = list(start), {}, []
    while True:
        unread = np.flatnonzero(~np.isin(groups, groups[read]))
        answers, left = truth[read[START:]], len(set(groups[unread]))
        for target in TARGETS:
            if p_value(answers, left, allowed_misses(int(answers.sum()), target)) < SIGNIFICANCE:
                stops.setdefault(target, len(read))
        if len(stops) == len(TARGETS) and (not left or found(truth, groups, read) >= RECALL):
            return np.array(read), stops, estimates
        if (gains := expected_gains(answers, left)) is not None:
            estimates.append((len(read), gains.sum(), len(set(groups[unread[truth[unread]]]))))
        ranked = ranker.rank(np.array(read), truth[read], unread, ROUND, seed).rows
        read += ranked[np.sort(np.unique(groups[ranked], return_index=True)[1])[:ROUND]].tolist()


def found(truth, groups, read):
    return np.isin(groups[truth], groups[read][truth[read]]).mean()


def with_threshold(patents, truth, groups, read):
    """The recall, and the share of the unread that is kept, if one trains on `read` and goes by the threshold."""
    picks = {row: Pick(1, place, LIKELIEST, "relevant") for place, row in enumerate(read[START:].tolist())}
    known = [
        p._replace(picked=picks.get(row)) if row in read else p._replace(labels=None) for row, p in enumerate(patents)
    ]
    predictions = fit(Dataset.of(known, NO_SCHEME), Recipe.read("default")).predict(known)
    status = screening_status(known, "relevant", RECALL, predictions, groups)
    kept = ~(probabilities_of(predictions, "relevant") < status["threshold"]) & ~np.isin(groups, groups[read])
    return found(truth, groups, [*read, *np.flatnonzero(kept)]), status["kept"] / status["unread"]


def measure(name, args):
    threadpool_limits(1)
    path = args.data / "landscapes" / f"{name}.jsonl"
    patents = patentcat.read(path)
    truth, groups = np.array([patent.labels == ("relevant",) for patent in patents]), families(patents)
    ranker, seeds = Ranker(patents), range(args.first_seed, args.first_seed + args.seeds)
    starts = [np.random.default_rng(seed).choice(np.flatnonzero(truth), START, False).tolist() for seed in seeds]
    runs = []
    for seed, start in zip(seeds, starts, strict=True):
        read, stops, estimates = screen(ranker, truth, groups, start, seed)
        enough = next((n for n in range(START, len(read)) if found(truth, groups, read[:n]) >= RECALL), len(read))
        ratios = [(guess + 3) / (true + 3) for _, guess, true in estimates]
        offered = [count for count, *_ in estimates if count < stops[RECALL]]
        # The first threshold that is given, and a later one, in turn.
        early, kept = with_threshold(patents, truth, groups, read[: offered[seed % 2 * len(offered) // 3]])
        runs.append(
            {
                "irrelevant": (~truth[read[:enough]]).sum(),
                "with kin": np.isin(groups[~truth], groups[read[:enough]]).sum(),
                "needed": enough,
                "stopped": stops[RECALL],
                "recall": found(truth, groups, read[: stops[RECALL]]),
                "threshold recall": early,
                "threshold kept": kept,
                "threshold held": early >= RECALL,
                "estimates": np.mean([0.5 <= ratio <= 2 for ratio in ratios]),
                **{target: found(truth, groups, read[:stop]) >= target for target, stop in stops.items()},
            }
        )
    means = {key: np.mean([run[key] for run in runs]) for key in runs[0]} | {"peer": np.nan}
    if args.asreview:
        peer = Path(__file__).resolve().with_name("asreview_peer.py")
        command = [args.asreview.absolute(), peer, path.resolve(), json.dumps(starts)]
        with tempfile.TemporaryDirectory() as folder:  # ASReview writes a cache where it runs.
            means["peer"] = np.mean(
                json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=folder).stdout)
            )
    return means | {"patents": len(patents), "relevant": truth.sum(), "lowest": min(run["recall"] for run in runs)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--asreview", type=Path, metavar="PYTHON", help="of an environment that has ASReview 3")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    print("| Set | Patents | Relevant | Irrelevant read | ASReview | Ratio | Read to 95% | Read to the stop |", end="")
    print(" Lowest recall at the stop |\n|---|" + "--:|" * 8)
    with ProcessPoolExecutor(args.workers) as workers:
        rows = list(workers.map(partial(measure, args=args), args.sets))
    for name, row in zip(args.sets, rows, strict=True):
        counts = (f"{row[key]:,.0f} |" for key in ("patents", "relevant", "irrelevant", "peer"))
        reading = f"{row['needed']:,.0f} | {row['stopped']:,.0f} | {row['lowest']:.1%} |"
        print(f"| {name} |", *counts, f"{row['irrelevant'] / row['peer']:.2f} |", reading)

    def ratio(one, other):
        return np.exp(np.mean([np.log(row[one] / row[other]) for row in rows]))

    def mean(key):
        return np.mean([row[key] for row in rows])

    print(f"\nGeometric mean of the ratios: {ratio('irrelevant', 'peer'):.3f}")
    print(f"The same, if every member of a family had to be read: {ratio('with kin', 'peer'):.3f}")
    print(f"Promise kept in {len(rows) * args.seeds} runs:", *(f"{mean(t):.1%} at {t:.0%};" for t in TARGETS))
    print(f"The rule reads {ratio('stopped', 'needed'):.2f} times what was needed,", end=" ")
    print(f"and {ratio('stopped', 'patents'):.0%} of a set")
    print(f"Estimates of what remains within a factor of two (with 3 added to both): {mean('estimates'):.0%}")
    print(f"The threshold reached 95% in {mean('threshold held'):.0%} of runs,", end=" ")
    print(f"with a mean recall of {mean('threshold recall'):.1%}, keeping {mean('threshold kept'):.0%} of the unread")


if __name__ == "__main__":
    main()
