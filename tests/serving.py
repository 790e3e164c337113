"""Fixtures that run the service, in this process or as the command."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from patentcat.bundles.store import Store
from patentcat.service.app import create_app
from patentcat.service.http import middleware
from patentcat.settings import ServiceSettings


@pytest.fixture(scope="session")
def until():
    """`until(check)` waits for `check()` to give something true, and returns it."""

    def wait(check, seconds=120):
        deadline = time.monotonic() + seconds
        while not (found := check()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)
        return found

    return wait


@pytest.fixture
def energy_store(tmp_path, model):
    """A folder of bundles that holds energy@1."""
    store = Store(tmp_path / "models")
    store.publish(model)
    return store


@pytest.fixture
def logged(monkeypatch):
    """What requests to a service in this process write to the log."""
    entries = []
    monkeypatch.setattr(middleware, "log", lambda level, event, **fields: entries.append({"event": event, **fields}))
    return entries


@pytest.fixture
def connect(energy_store, logged):
    """`connect(**settings)` gives a client of a service on `energy_store`, in this process."""
    with ExitStack() as stack:

        def client(routers=(), **settings):
            settings = {"models": energy_store.root, "poll_seconds": 0.02, "max_loaded": 1, **settings}
            app = create_app(ServiceSettings(**settings), routers=routers)
            return stack.enter_context(TestClient(app, "http://localhost"))

        yield client
    # Nothing writes the log in this process, and a failed test should show the stack behind a 500.
    print(*(entry for entry in logged if entry["event"] == "fault"), sep="\n")


class Served:
    """`patentcat serve`, running."""

    def __init__(self, folder, words, variables, scratch):
        self.log, self.scratch = folder / "log", scratch or folder / "scratch"
        self.scratch.mkdir(exist_ok=True)
        variables = {f"PATENTCAT_{name.upper()}": str(value) for name, value in variables.items()}
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "patentcat_cli", "serve", *map(str, words)],
                env=os.environ | variables | {"TMPDIR": str(self.scratch), "XDG_DATA_HOME": str(folder)},
                stderr=log,
            )

    def events(self, name):
        assert self.process.poll() in (None, 0), self.log.read_text()
        entries = [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]
        return [entry for entry in entries if entry["event"] == name]

    @property
    def url(self):
        return self.events("listening")[0]["url"]


@pytest.fixture(scope="module")
def launch(tmp_path_factory, until):
    """`launch(models, workers, **settings)` runs the command until every worker is ready."""
    started = []

    def run(models, workers=1, scratch=None, port=0, **settings):
        words = ["--models", models, "--workers", workers, "--port", port]
        started.append(Served(tmp_path_factory.mktemp("served"), words, settings, scratch))
        until(lambda: len(started[-1].events("ready")) == workers, 300)
        return started[-1]

    yield run
    for served in started:
        served.process.terminate()
        served.process.wait()
