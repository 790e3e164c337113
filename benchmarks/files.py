"""`patentcat classify` from file to file, beside pandas and scikit-learn on the same cores.

    python benchmarks/files.py [--only speed common formats memory] [--rows 500000] [--recipe fast]

Both are trained on `biomedical`. The files repeat the patents of `us_grants` under new numbers; neither side
caches results. Times are those of whole commands, start-up included; for `common`, the median of three.
Linux only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil
from landscapes import DATA
from serving import PATENTCAT, read_lines, trained

from patentcat.files.writers import Column, whole_file, write_lines, write_table

PEER = [sys.executable, Path(__file__).with_name("files_peer.py")]
FIELDS = ("id", "title", "abstract", "cpc", "ipc")
COMMON = [(".csv", ".csv"), (".csv", ".xlsx")]
FORMATS = [(kind, ".csv") for kind in (".csv.gz", ".jsonl", ".parquet", ".xlsx")]
FORMATS += [(".csv", kind) for kind in (".jsonl", ".parquet")]
PARTS = ("speed", "common", "formats", "memory")


class Bench:
    def __init__(self, data, work, recipe):
        self.work, self.recipe, self.cores = work, recipe, sorted(os.sched_getaffinity(0))
        self.patents = read_lines(data / "corpus" / "us_grants.jsonl")
        training, self.models, self.peer = data / "landscapes" / "biomedical.jsonl", work / "models", work / "peer"
        trained(data, self.models, recipe)
        if not self.peer.exists():
            subprocess.run([*PEER, "train", training, self.peer], check=True)
        self.seconds(self.own(self.file(1000, ".csv"), ".csv"), 1)  # Compiles whatever is not yet cached.

    def file(self, count, kind):
        path = self.work / f"patents-{count}{kind}"
        if path.exists():
            return path
        rows = (
            (f"US{number:08}B2", p["title"], p["abstract"], "; ".join(p.get("cpc", ())), "; ".join(p.get("ipc", ())))
            for number, p in enumerate(islice(cycle(self.patents), count))
        )
        with whole_file(path) as stream:
            if kind == ".csv.gz":
                subprocess.run(["gzip", "-1", "-c", self.file(count, ".csv")], stdout=stream, check=True)
            elif kind == ".jsonl":
                write_lines(stream, (dict(zip(FIELDS, row, strict=True)) for row in rows))
            else:
                blocks = iter(lambda: list(zip(*islice(rows, 5000), strict=True)), [])
                write_table(path, stream, list(map(Column, FIELDS)), blocks)
        return path

    def own(self, source, kind):
        model = ["--model", self.recipe, "--models", self.models]
        return [*PATENTCAT, "classify", source, *model, "--no-breakdown", "-o", self.work / f"own{kind}"]

    def start(self, command, cores):
        for earlier in (*self.work.glob("own.*"), *self.work.glob("other.*")):
            earlier.unlink()
        pinned = ["taskset", "--cpu-list", ",".join(map(str, self.cores[:cores])), *command]
        return psutil.Popen(pinned, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def seconds(self, command, cores):
        start = time.perf_counter()
        finish(self.start(command, cores))
        return time.perf_counter() - start

    def compare(self, title, count, given, written, cores, runs=1):
        source = self.file(count, given)
        commands = self.own(source, written), [*PEER, "classify", source, self.work / f"other{written}", self.peer]
        turns = [[self.seconds(command, cores) for command in commands] for _ in range(runs)]
        own, other = map(statistics.median, zip(*turns, strict=True))
        print(f"| {title} | {cores} | {own:.1f} s | {other:.1f} s | {other / own:.1f} |", flush=True)

    def megabytes(self, count, cores):
        """The peak over all processes, with pages that they share counted once."""
        process, peak = self.start(self.own(self.file(count, ".csv"), ".csv"), cores), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *process.children()]))
            time.sleep(0.1)
        finish(process)
        return peak / 1e6


def finish(process):
    _, errors = process.communicate()
    if process.returncode:
        raise SystemExit(errors.decode())


def main(data, work=None, rows=500_000, only=PARTS, recipe="default"):
    """Print the tables. `work` keeps the models and the input files for a later run."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(work or scratch).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(Path(data).resolve(), work, recipe)
        most = len(bench.cores)
        if {"speed", "common", "formats"} & set(only):
            print(f"| `classify`, `{recipe}` | Cores | patentcat | pandas and scikit-learn | Times as fast |")
            print("|---|--:|--:|--:|--:|")
        if "speed" in only:
            for cores in sorted({1, most}):
                bench.compare(f"{rows:,} patents, .csv to .csv", rows, ".csv", ".csv", cores)
            bench.compare("One patent, kernels cached", 1, ".csv", ".csv", most)
        for part, pairs, runs in ("common", COMMON, 3), ("formats", FORMATS, 1):
            for given, written in pairs if part in only else ():
                bench.compare(f"{rows // 10:,} patents, {given} to {written}", rows // 10, given, written, most, runs)
        if "memory" in only:
            print(f"\n| Patents, .csv to .csv | Peak memory, 1 core | {most} cores |\n|--:|--:|--:|")
            for count in rows // 5, 2 * rows:
                print(f"| {count:,} | {bench.megabytes(count, 1):.0f} MB | {bench.megabytes(count, most):.0f} MB |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the models and inputs here, and reuse them")
    parser.add_argument("--rows", type=int, default=500_000, help="common and formats: a tenth; memory: a fifth, twice")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    main(**vars(parser.parse_args()))
