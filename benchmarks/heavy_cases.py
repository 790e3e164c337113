"""What the costlier recipes, options and patents take through the Python API, on one core."""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import files_peer
import joblib
from commands import patentcat as command
from commands import write_lines
from landscapes import DATA, scheme_file, table
from serving import read_lines, unlabelled
from threadpoolctl import threadpool_limits

import patentcat

SECONDS = 1.5
"""Spent on single patents, and about as much on each run of the batch."""


class ScikitLearn:
    """The pipeline of `files_peer.py`. It gives a bare array, and reads no codes."""

    def __init__(self, training, work):
        files_peer.train(training, work / "peer")
        self.pipeline = joblib.load(work / "peer")

    def classify(self, patents, **_):
        return self.pipeline.predict_proba([f"{patent['title']} {patent['abstract']}" for patent in patents])


def timed(model, patents, **options):
    """Medians: the time for one patent with the breakdown, and patents a second in a batch without it."""
    model.classify(patents[-3:], **options)
    times = []
    for patent in patents[: len(patents) // 4]:
        start = time.perf_counter()
        model.classify([patent], **options)
        times.append(time.perf_counter() - start)
        if sum(times) > SECONDS:
            break
    batch = patents[len(times) : -3][: 3 * len(times)]
    rates = []
    for _ in range(5):  # One full garbage collection can take as long as a batch.
        start = time.perf_counter()
        model.classify(batch, breakdown=False, **options)
        rates.append(len(batch) / (time.perf_counter() - start))
    return f"{1000 * statistics.median(times):.2f} ms", f"{statistics.median(rates):,.0f}"


def by_main_group(patents, classes):
    """The patents of the largest CPC main groups, labelled with the group. Too few subclasses have enough patents."""
    labelled = [patent | {"labels": [patent["cpc"][0].partition("/")[0]]} for patent in patents if patent["cpc"]]
    largest = dict(Counter(patent["labels"][0] for patent in labelled).most_common(classes))
    return [patent for patent in labelled if patent["labels"][0] in largest]


def cases(data, work):
    def trained(name, *options, source=data / "landscapes" / "biomedical.jsonl"):
        command("train", source, "--name", name, "--models", work, "--no-report", "--scheme", "none", *options)
        return patentcat.load(name, work)

    rng, grants = random.Random(0), unlabelled(data)
    rng.shuffle(grants)
    codes = sorted({code for patent in grants for code in patent["cpc"]})
    sections = [patent["description"] for patent in read_lines(data / "corpus" / "wheel_sections.jsonl")]
    many_codes = [patent | {"cpc": rng.sample(codes, 250), "ipc": rng.sample(codes, 250)} for patent in grants[:400]]
    long_texts = [{"description": " ".join(rng.sample(sections, 20))} for _ in range(400)]
    default = trained("default")
    peer = ScikitLearn(data / "landscapes" / "biomedical.jsonl", work)
    yield "scikit-learn's `predict_proba`", peer, grants[:4000], {}
    yield "`default`", default, grants[:4000], {}
    yield "`fast`", trained("fast", "--recipe", "fast"), grants[:4000], {}
    yield "`default`, scheme", trained("scheme", "--scheme", scheme_file(data)), grants[:4000], {}
    yield "`accurate`", trained("accurate", "--recipe", "accurate"), grants[:4000], {}
    yield "`paper`", trained("paper", "--recipe", "paper"), grants[:4000], {}
    yield "`default`, `explain`", default, grants[:4000], {"explain": True}
    yield "`default`, 250 CPC and 250 IPC codes", default, many_codes, {}
    wheels = trained("wheels", "--target", "main-label", source=data / "corpus" / "wheel_sections.jsonl")
    yield "`default` trained on full texts, descriptions of 12,000 words", wheels, long_texts, {}
    wide = trained("wide", source=write_lines(work / "groups.jsonl", by_main_group(grants[4000:], 600)))
    yield f"`default`, {len(wide.classes)} classes, `top_k=5`", wide, grants[:4000], {"top_k": 5}


def main(data):
    with tempfile.TemporaryDirectory() as work:
        ready, cores = list(cases(data, Path(work))), os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        rows = ([name, *timed(model, patents, **options)] for name, model, patents, options in ready)
        with threadpool_limits(1):
            table(["`Model.classify`, one core", "One patent", "Patents a second"], rows)
        os.sched_setaffinity(0, cores)
    print(f"`patentcat --help`: {statistics.median(command('--help').seconds for _ in range(5)):.2f} s\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    main(parser.parse_args().data)
