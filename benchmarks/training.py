"""`patentcat train` beside Annif, and as the patents grow. Times are those of whole commands."""

import argparse
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import annif_peer
from commands import patentcat, write_lines
from landscapes import DATA, table
from serving import read_lines

RUNS = 3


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


def main(data, annif=None, sizes=(20_000, 200_000)):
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
        table(header, beside_annif())
        table(["`train`, `default`, 8 classes", "Time", "Peak memory"], growing())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=lambda path: Path(path).resolve(), metavar="VENV")
    parser.add_argument("--sizes", type=int, nargs="*", default=[20_000, 200_000])
    main(**vars(parser.parse_args()))
