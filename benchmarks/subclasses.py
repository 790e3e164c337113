"""Subclass prediction from text on `us_grants`: trained on folds 1 to 4 by the command, and scored on fold 0."""

import argparse
import json
import tempfile
from pathlib import Path

from commands import patentcat, write_lines
from landscapes import DATA, scheme_file, table
from serving import read_lines

RUNS = ("default", "default+scheme", "accurate+scheme")


def measure(data, work, run):
    patents = read_lines(data / "corpus" / "us_grants.jsonl")
    # The labels are the patents' own subclasses, so the codes must not be read.
    fields = [({name: p[name] for name in ("id", "title", "abstract", "labels")}, p["fold"]) for p in patents]
    train = write_lines(work / "train.jsonl", (patent for patent, fold in fields if fold))
    test = write_lines(work / "test.jsonl", (patent for patent, fold in fields if not fold))
    recipe, _, scheme = run.partition("+")
    options = ["--recipe", recipe, "--scheme", scheme_file(data) if scheme else "none", "--target", "main-label"]
    training = patentcat("train", train, "--name", recipe, "--models", work, *options)
    scores = json.loads(patentcat("evaluate", test, "--model", recipe, "--models", work, "--json").output)
    shares = scores["top1"], scores["top5"], scores["wipo"]["all_categories"], scores["wipo"]["three_guesses"]
    cost = f"{training.seconds:.0f} s", f"{training.megabytes / 1024:.1f} GB"
    return [f"`{recipe}`{', scheme' * bool(scheme)}", *(f"{100 * share:.1f}" for share in shares), *cost]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--only", nargs="+", choices=RUNS, default=RUNS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        header = ["", "TOP1", "TOP5", "All categories", "Three guesses", "Training", "Peak memory"]
        table(header, (measure(args.data, Path(folder), run) for run in args.only))
