"""`patentcat train` beside Annif and as the patents grow, a machine's first run, and `accurate` on held-out patents."""

import argparse
import os
import random
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

import annif_peer
from commands import patentcat, write_lines
from landscapes import DATA, read_set, splits, table
from serving import read_lines

from patentcat_training import train as train_model

RUNS = 3
PARTS = ("small", "large", "first", "accurate")


def spliced(data, count):
    """Distinct patents, each of halves of two grants of one CPC section, which is their label."""
    rng, sections = random.Random(0), {}
    grants = read_lines(data / "corpus" / "us_grants.jsonl")
    for patent in grants:
        sections.setdefault(patent["labels"][0][0], []).append(patent)
    for number in range(count):
        one = rng.choice(grants)
        label = one["labels"][0][0]
        other = rng.choice(sections[label])
        abstract = one["abstract"][: len(one["abstract"]) // 2] + other["abstract"][len(other["abstract"]) // 2 :]
        codes = {"cpc": one["cpc"], "ipc": other["ipc"]}
        yield {"id": f"XX{number:07}", "title": one["title"], "abstract": abstract, **codes, "labels": [label]}


def annif_seconds(venv, source, folder):
    env = annif_peer.lay_out(folder, read_lines(source))
    annif_peer.load_classes(venv, folder, env)
    start = time.perf_counter()
    for backend in "svc", "omikuji":
        annif_peer.train(venv, folder, env, backend)
    return time.perf_counter() - start


def first_runs(source, work):
    """Each command starts with no compiled kernels."""
    few = write_lines(work / "few.jsonl", read_lines(source)[:5])
    commands = {
        "`train`, 2,229 patents": ["train", source, "--name", "m", "--scheme", "none"],
        "`classify`, five patents": ["classify", few, "--model", "m", "-o", work / "few.csv"],
    }
    for name, words in commands.items():
        with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(work / words[0])):
            yield [name, f"{patentcat(*words, '--models', work).seconds:.1f} s"]


def cascades(data, work, sets):
    """The first fold of each set, by the model as it is served and by one that encodes every patent."""
    cores = os.sched_getaffinity(0)
    for name in sets:
        known, held = next(splits(read_set(data / "landscapes" / f"{name}.jsonl")))
        served, row = train_model(known, None, work, "accurate", scheme="none"), [name]
        served.warm_up()
        os.sched_setaffinity(0, [min(cores)])
        for model in served, served.model_copy(update={"first_pass": None}):
            start = time.perf_counter()
            labels = model.predict(held).label
            rate = len(held) / (time.perf_counter() - start)
            right = statistics.mean(label == patent.labels[0] for label, patent in zip(labels, held, strict=True))
            row += [f"{rate:,.0f}", f"{100 * right:.1f}"]
        os.sched_setaffinity(0, cores)
        yield row


def main(data, annif=None, sizes=(20_000, 200_000), only=PARTS, sets=("biomedical", "rain_radar", "qubit")):
    source, cores = data / "landscapes" / "biomedical.jsonl", sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)

        def train(file, cores=None):
            return patentcat("train", file, "--name", "m", "--models", work, "--scheme", "none", cores=cores)

        def beside_annif():
            train(source)  # Compiles whatever is not yet cached.
            rounds = [
                (train(source).seconds, annif_seconds(annif, source, work / f"annif{at}") if annif else 0)
                for at in range(RUNS)
            ]
            own, peer = map(statistics.median, zip(*rounds, strict=True))
            yield [f"{len(cores)} cores", f"{own:.1f} s", *([f"{peer:.1f} s", f"{peer / own:.1f}"] if annif else "--")]
            yield ["1 core", f"{train(source, cores[:1]).seconds:.1f} s", "", ""]

        def growing():
            for count in sizes:
                run = train(write_lines(work / "spliced.jsonl", spliced(data, count)))
                yield [f"{count:,}", f"{run.seconds:.0f} s", f"{run.megabytes / 1024:.1f} GB"]

        header = ["`train`, `default`, 2,229 patents", "patentcat", "Annif `svc` and `omikuji`", "Times as fast"]
        by_accurate = ["`accurate`, one core", "Patents a second", "Accuracy", "Encoding all", "Accuracy"]
        tables = {
            "small": (header, beside_annif()),
            "large": (["`train`, `default`, 8 classes", "Time", "Peak memory"], growing()),
            "first": (["The first run on a machine", "Time"], first_runs(source, work)),
            "accurate": (by_accurate, cascades(data, work, sets)),
        }
        for part in only:
            table(*tables[part])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=lambda path: Path(path).resolve(), metavar="VENV")
    parser.add_argument("--sizes", type=int, nargs="*", default=[20_000, 200_000])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sets", nargs="+", default=argparse.SUPPRESS, help="the landscapes for `accurate`")
    main(**vars(parser.parse_args()))
