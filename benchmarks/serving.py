"""Servers on this machine, and a client for them, for the benchmarks that go over HTTP."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PATENTCAT = [sys.executable, "-m", "patentcat_cli"]
JSON = "application/json"
FIELDS = ("id", "title", "abstract", "cpc", "ipc")


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def unlabelled(data):
    """Real patents in all fields, as a client would send them."""
    return [{name: patent[name] for name in FIELDS} for patent in read_lines(data / "corpus" / "us_grants.jsonl")]


def trained(data, models, recipe, scheme="none", name=None):
    """Train on `biomedical`, unless `models` has that model from an earlier run."""
    if not (models / (name or recipe)).exists():
        words = [data / "landscapes" / "biomedical.jsonl", "--name", name or recipe, "--recipe", recipe, "--no-report"]
        command = [*PATENTCAT, "train", *words, "--models", models, "--scheme", scheme]
        subprocess.run(command, check=True, capture_output=True)
    return name or recipe


class Client:
    """One connection that is kept open."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def send(self, path, body=None, kind=JSON):
        self.connection.request("GET" if body is None else "POST", path, body, {"Content-Type": kind})
        response = self.connection.getresponse()
        return response.status, response.read()

    def expect(self, path, body=None, kind=JSON):
        status, answer = self.send(path, body, kind)
        if status != 200:
            raise SystemExit(f"{path} gave {status}: {answer[:300]!r}")
        return answer


@contextmanager
def server(command, probe, log, *, env=None, cores=None):
    """Run `command --port N` until `probe` answers. Gives the process, its port and the seconds that took."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*map(str, command), "--port", str(port)],
            env=os.environ | (env or {}),
            stdout=output,
            stderr=output,
            preexec_fn=cores and (lambda: os.sched_setaffinity(0, cores)),
        )
    try:
        while not _answers(port, probe):
            if process.poll() is not None or time.perf_counter() - start > 300:
                raise SystemExit(f"{command} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.02)
        yield process, port, time.perf_counter() - start
    finally:
        process.terminate()
        process.wait()


def _answers(port, probe):
    client = Client(port)
    try:
        return client.send(probe)[0] == 200
    except OSError:
        return False
    finally:
        client.connection.close()
