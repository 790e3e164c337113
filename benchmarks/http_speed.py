"""patentcat, Annif and scikit-learn behind FastAPI, side by side over HTTP.

    python benchmarks/http_speed.py [--annif VENV]

All are trained on `biomedical` and run as one worker on the same core; the client has another. They take turns, in
rounds, and none is sent a patent twice with the same options. Times are the client's, from the first byte out to the
last byte in.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from annif_peer import annif_text
from http_peers import ANNIF_MOST_DOCUMENTS, annif_server, scikit_learn_server
from landscapes import DATA
from serving import JSON, PATENTCAT, Client, server, trained, unlabelled

ROUNDS, SINGLES, BATCH = 13, 100, 1000
"""Each round has this many single patents and one batch. The first round only warms up."""
FORM = "application/x-www-form-urlencoded"
ROWS = [
    ("`/classify`, median, `default`, with the breakdown", "single", "default", "Annif `svc`", 6),
    ("`/classify`, median, `default`, no breakdown", "single", "plain", "scikit-learn", 2.5),
    ("`/classify`, median, `fast`, no breakdown", "single", "fast", "scikit-learn", 2),
    ("`/batch`, `default`, no breakdown", "batch", "plain", "Annif `svc`", 10),
    ("`/batch`, `default`, no breakdown", "batch", "plain", "scikit-learn", 2),
    ("`/batch`, `fast`, no breakdown", "batch", "fast", "scikit-learn", 3),
]


class Contender(NamedTuple):
    port: int
    single_path: str
    batch_path: str
    is_annif: bool = False

    def take_turn(self, singles, batch):
        """The seconds that each single patent took, and the patents a second in batches."""
        if self.is_annif:  # It takes a form for one patent. It gets a quarter of the batch, in its largest parts.
            bodies, kind = [urlencode({"text": annif_text(patent)}) for patent in singles], FORM
            batch = [{"text": annif_text(patent)} for patent in batch[: 8 * ANNIF_MOST_DOCUMENTS]]
            starts = range(0, len(batch), ANNIF_MOST_DOCUMENTS)
            parts = [{"documents": batch[start : start + ANNIF_MOST_DOCUMENTS]} for start in starts]
        else:
            bodies, kind, parts = [json.dumps(patent) for patent in singles], JSON, [{"patents": batch}]
        client = Client(self.port)
        client.connection.connect()
        seconds = [_timed(client, self.single_path, body.encode(), kind) for body in bodies]
        total = sum(_timed(client, self.batch_path, json.dumps(part).encode(), JSON) for part in parts)
        return seconds, len(batch) / total


def _timed(client, path, body, kind):
    start = time.perf_counter()
    answer = client.expect(path, body, kind)
    seconds = time.perf_counter() - start
    assert b'"error":' not in answer, answer[:300]
    return seconds


def measure(data, annif, work):
    """Median seconds and patents a second by contender, and the seconds until patentcat is ready."""
    training, log, models = data / "landscapes" / "biomedical.jsonl", work / "servers.log", work / "models"
    for recipe in "default", "fast":
        trained(data, models, recipe)
    allowed = sorted(os.sched_getaffinity(0))
    with ExitStack() as stack:

        def start(command, env, probe):
            return stack.enter_context(server(command, probe, log, env=env, cores=allowed[:1]))

        serve = [*PATENTCAT, "serve", "--models", models, "--model", "default"]
        with server(serve, "/ready", log):
            pass  # Compiles whatever is not yet cached.
        _, port, ready = start(serve, None, "/ready")
        plain = "breakdown=false"
        contenders = {
            "default": Contender(port, "/classify?model=default", "/batch?model=default"),
            "plain": Contender(port, f"/classify?model=default&{plain}", f"/batch?model=default&{plain}"),
            "fast": Contender(port, f"/classify?model=fast&{plain}", f"/batch?model=fast&{plain}"),
            "scikit-learn": Contender(start(*scikit_learn_server(training), "/docs")[1], "/classify", "/batch"),
        }
        if annif:
            port = start(*annif_server(annif, training, work / "annif"), "/v1/projects")[1]
            contenders["Annif `svc`"] = Contender(
                port, "/v1/projects/svc/suggest", "/v1/projects/svc/suggest-batch", is_annif=True
            )
        os.sched_setaffinity(0, allowed[-1:])
        stack.callback(os.sched_setaffinity, 0, allowed)
        patents, turns = unlabelled(data), {name: [] for name in contenders}
        for first in range(0, ROUNDS * (SINGLES + BATCH), SINGLES + BATCH):
            sent = patents[first : first + SINGLES + BATCH]
            for name, contender in contenders.items():
                turns[name].append(contender.take_turn(sent[:SINGLES], sent[SINGLES:]))
    figures = {
        name: {
            "single": statistics.median(second for seconds, _ in taken[1:] for second in seconds),
            "batch": statistics.median(rate for _, rate in taken[1:]),
        }
        for name, taken in turns.items()
    }
    return figures, ready


def main(data, annif=None, work=None):
    """Print the table. `annif` is a venv with Annif 1.5; `work` keeps the trained models for a later run."""
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(work or scratch).resolve()
        work.mkdir(parents=True, exist_ok=True)
        figures, ready = measure(Path(data).resolve(), annif and Path(annif).resolve(), work)
    print("| One worker, one core | patentcat | Peer | Times as fast | Target |\n|---|---|---|---|---|")
    for title, kind, recipe, peer, target in ROWS:
        show = (lambda x: f"{1000 * x:.2f} ms") if kind == "single" else (lambda x: f"{x:,.0f} patents/s")
        own, other = figures[recipe][kind], figures.get(peer, {}).get(kind)
        versus = f"{peer}: not run | "
        if other:
            versus = f"{peer}: {show(other)} | {other / own if kind == 'single' else own / other:.1f}"
        print(f"| {title} | {show(own)} | {versus} | {target} |")
    print(f"| From `patentcat serve` to `/ready`, kernels cached | {ready:.1f} s | | | 3 s |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=Path, metavar="VENV", help="a virtual environment with Annif 1.5")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the trained models here, and reuse them")
    main(**vars(parser.parse_args()))
