"""From Python, a DataFrame in and out: `Model.annotate` beside the scikit-learn pipeline of `files_peer.py`.

    python benchmarks/frames.py

Both are trained on `biomedical`, and take turns on one core. The tables are parts of `us_grants`. The first only
warms up, and the others are gone through three times; nothing caches results. Rates are over all those turns, in
processor time, so they include garbage collections.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import files_peer
import joblib
import pandas as pd
from landscapes import DATA, scheme_file, table
from serving import trained, unlabelled
from threadpoolctl import threadpool_limits

import patentcat

PASSES = 3


def rates(annotators, frames):
    """Patents a second for each annotator."""
    seconds = dict.fromkeys(annotators, 0.0)
    for turn, frame in enumerate([frames[0], *frames[1:] * PASSES]):
        for name, annotate in annotators.items():
            start = time.process_time()
            assert "category" in annotate(frame.copy())
            seconds[name] += (time.process_time() - start) * bool(turn)
    return {name: PASSES * sum(map(len, frames[1:])) / total for name, total in seconds.items()}


def main(data, work=None, rows=4000):
    """Print the table. `work` keeps the models for a later run."""
    with tempfile.TemporaryDirectory() as scratch:
        data, work = Path(data).resolve(), Path(work or scratch).resolve()
        work.mkdir(parents=True, exist_ok=True)
        if not (work / "peer").exists():
            files_peer.train(data / "landscapes" / "biomedical.jsonl", work / "peer")
        models, pipeline = work / "models", joblib.load(work / "peer")
        names = {
            "`default`": trained(data, models, "default"),
            "`default`, scheme": trained(data, models, "default", scheme_file(data), "scheme"),
            "`fast`": trained(data, models, "fast"),
        }
        annotators = {title: patentcat.load(name, models).annotate for title, name in names.items()}
        annotators["peer"] = partial(files_peer.annotate, pipeline)
        patents = pd.DataFrame(unlabelled(data)).sample(frac=1, random_state=0)
        patents[["cpc", "ipc"]] = patents[["cpc", "ipc"]].map("; ".join)
        with threadpool_limits(1):
            found = rates(annotators, [patents[at : at + rows] for at in range(0, len(patents) - rows + 1, rows)])
    peer = found.pop("peer")
    lines = (
        [name, f"{rate:,.0f} patents/s", f"{peer:,.0f} patents/s", f"{rate / peer:.1f}"] for name, rate in found.items()
    )
    table([f"`Model.annotate`, {rows:,} rows, one core", "patentcat", "scikit-learn", "Times as fast"], lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the trained models here, and reuse them")
    parser.add_argument("--rows", type=int, default=4000, help="in each table")
    main(**vars(parser.parse_args()))
