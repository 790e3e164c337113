"""Mixed load on two workers, while versions are published, rolled back and damaged. Needs Linux.

A request fails if its status is not the expected one, or if its probabilities are not those of the version that it
names. Two different models take turns as versions, so that a mix-up shows.
"""

import argparse
import json
import random
import re
import shutil
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from landscapes import DATA
from serving import PATENTCAT, Client, server, unlabelled

import patentcat
from patentcat.bundles.store import STARTER, Store
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.cross_validation import cross_validate
from patentcat_training.data.dataset import Dataset
from patentcat_training.evaluation.scores import score
from patentcat_training.recipes.recipe import Recipe

NAME, PATENTS, STEP_SECONDS = "soak", 4000, 3


class Soak:
    def __init__(self, data, store):
        labelled = Dataset.of(patentcat.read(data / "landscapes" / "biomedical.jsonl"), NO_SCHEME)
        tested = cross_validate(labelled, Recipe.read("fast"))
        other = tested.fitted.model(NAME, {"method": tested.method, **score(tested.held_out)})
        store.root.mkdir()
        self.models = [patentcat.load(STARTER, store.root).model_copy(update={"name": NAME}), other]
        self.patents = [patent | {"id": str(number)} for number, patent in enumerate(unlabelled(data)[:PATENTS])]
        self.expected = [[result["probabilities"] for result in model.classify(self.patents)] for model in self.models]
        self.store, self.port, self.stopping = store, 0, threading.Event()
        self.seconds, self.failures, self.switches = defaultdict(list), [], []
        self.publish()

    def ask(self, client, kind, path, content=None, status=200):
        body, start = content and json.dumps(content).encode(), time.perf_counter()
        try:
            given, answer = client.send(path, body)
        except OSError as error:
            given, answer = None, repr(error).encode()
            client.connection.close()
        self.seconds[kind].append(time.perf_counter() - start)
        if given != status:
            self.failures.append(f"{kind}: {given} {answer[:200]}")
        elif body and status == 200:
            answer = json.loads(answer)
            results = answer.get("results", [answer])
            if [result["id"] for result in results] != [patent["id"] for patent in content.get("patents", [content])]:
                self.failures.append(f"{kind}: the results are not the patents'")
            for result in results:
                expected = self.expected[result["model"]["version"] % 2][int(result["id"])] or {}
                if any(abs(result["probabilities"][name] - p) > 1e-4 for name, p in expected.items()):
                    self.failures.append(f"{kind}: wrong probabilities from {result['model']}")
        return answer

    def singles(self, client, rng):
        kind, query = rng.choices(
            [("single", ""), ("single", f"?model={NAME}@1&breakdown=false"), ("explain", "?explain=true")], [90, 9, 1]
        )[0]
        self.ask(client, kind, f"/classify{query}", rng.choice(self.patents))
        if rng.random() < 0.02:
            self.ask(client, "bad input", "/classify", {"titel": "x"}, 422)
            self.ask(client, "bad input", "/classify?model=none", {"title": "x"}, 404)

    def batches(self, client, rng):
        patents = rng.sample(self.patents, rng.choice([10, 100, 1000, PATENTS]))
        self.ask(client, "batch", "/batch?breakdown=false", {"patents": patents})
        time.sleep(0.1)

    def probes(self, client, rng):
        path = rng.choices(["/health", "/ready", "/models", "/metrics"], [20, 20, 2, 1])[0]
        self.ask(client, "probe" if path in ("/health", "/ready") else "listing, metrics", path)
        time.sleep(0.02)

    def keep_at(self, work, seed):
        client, rng = Client(self.port), random.Random(seed)
        while not self.stopping.is_set():
            work(client, rng)
            if rng.random() < 0.02:  # The next connection may reach the other worker.
                client.connection.close()

    def publish(self):
        version = max(self.store.versions(NAME), default=0) + 1
        return self.store.publish(self.models[version % 2]).version

    def wait_for(self, version):
        """Until 30 new connections in a row are answered by this version."""
        start = last_other = time.perf_counter()
        streak = 0
        while streak < 30:
            answer = self.ask(Client(self.port), "single", "/classify", self.patents[0])
            streak = streak + 1 if isinstance(answer, dict) and answer["model"]["version"] == version else 0
            last_other = last_other if streak else time.perf_counter()
            if last_other - start > 20:
                self.failures.append(f"version {version} was not served")
                break
        self.switches.append(last_other - start)
        self.stopping.wait(STEP_SECONDS)

    def meddle(self):
        """Returns the number of rounds."""
        rounds = 0
        while not self.stopping.is_set():
            rounds += 1
            self.wait_for(earlier := self.publish())
            self.wait_for(newest := self.publish())
            self.store.pin(NAME, earlier)
            self.wait_for(earlier)
            self.store.unpin(NAME)
            self.wait_for(newest)
            folder = self.store.folder(NAME, newest)
            shutil.copytree(folder, folder.with_name(str(newest + 1)), ignore=shutil.ignore_patterns("[0-7]*.npy"))
            self.wait_for(newest)
            for number, path in enumerate(folder.glob("*.npy")):  # Cut short or overwritten, while it serves.
                path.write_bytes(bytes(number % 2 * path.stat().st_size))
            self.wait_for(newest)
            for version in self.store.versions(NAME)[1:-3]:
                shutil.rmtree(self.store.folder(NAME, version))
        return rounds


def megabytes(pids):
    """Proportional set size, in which shared pages count once."""
    rollups = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids]
    return sum(int(re.search(r"Pss: +(\d+)", rollup)[1]) for rollup in rollups) / 1024


def counted(port):
    time.sleep(0.2)
    lines = Client(port).expect("/metrics").decode().splitlines()
    return round(sum(float(line.split()[-1]) for line in lines if line.startswith("patentcat_requests_total")))


def main(data, seconds):
    with tempfile.TemporaryDirectory() as scratch:
        soak, log = Soak(data, Store(Path(scratch, "models"))), Path(scratch, "log")
        with server([*PATENTCAT, "serve", "--models", soak.store.root, "--workers", 2], "/ready", log) as running:
            soak.port, pids, memory = running[1], [], []
            while len(pids) < 2:
                time.sleep(0.1)
                pids = re.findall(r'"event":"ready","pid":(\d+)', log.read_text())
            before = counted(soak.port) + 1
            with ThreadPoolExecutor(8) as threads:
                loads = [soak.singles] * 4 + [soak.batches, soak.probes]
                jobs = [threads.submit(soak.keep_at, work, seed) for seed, work in enumerate(loads)]
                rounds = threads.submit(soak.meddle)
                try:
                    for _ in range(100):
                        time.sleep(seconds / 100)
                        memory.append(megabytes(pids))
                finally:
                    soak.stopping.set()
            for job in jobs:
                job.result()
            total = counted(soak.port) - before
        with log.open() as lines:
            refused = sum('"event":"bundle_refused"' in line for line in lines)
    sent = sum(map(len, soak.seconds.values()))
    fifths = ", ".join(f"{statistics.median(memory[at : at + 20]):.0f}" for at in range(0, 100, 20))
    print(f"| {seconds} s on two workers | |\n|---|---|")
    print(f"| Rounds of publishing twice, rolling back and forward, half-copying and damaging | {rounds.result()} |")
    print(f"| Damaged bundles logged, by both workers | {refused} |")
    print(f"| Longest wait until both workers served a change | {max(soak.switches):.1f} s |")
    print(f"| Requests: sent, counted in `/metrics`, failed | {sent:,}, {total:,}, {len(soak.failures)} |")
    print(f"| Both workers' memory, median of each fifth of the run | {fifths} MB |")
    print("\n| Kind | Requests | Median | 99th percentile |\n|---|--:|--:|--:|")
    for kind, times in sorted(soak.seconds.items()):
        median, high = (1000 * sorted(times)[int(share * len(times))] for share in (0.5, 0.99))
        print(f"| {kind.capitalize()} | {len(times):,} | {median:.1f} ms | {high:.0f} ms |")
    if soak.failures or sent != total:
        raise SystemExit("\n".join(["The soak failed.", *soak.failures[:10]]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--seconds", type=int, default=600)
    main(**vars(parser.parse_args()))
