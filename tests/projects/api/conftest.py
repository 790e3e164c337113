import csv
import io
import itertools
import time
from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient

from patentcat.service.http import middleware
from patentcat_projects.app import create_app
from patentcat_projects.settings import ProjectSettings

CATEGORIES = [
    {"name": "battery", "keywords": ["electrolyte", "cathode"]},
    {"name": "solar", "keywords": ["photovoltaic"]},
    {"name": "wind", "keywords": ["turbine"], "codes": ["F03D"]},
]
NAMES = (f"Énergie {number}" for number in itertools.count())


def as_csv(patents, labelled=0, **columns):
    """The first `labelled` patents keep their labels. `columns` has a function of the row's position for each."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Publication Number", "Title", "Abstract", "CPC", "Category", *columns])
    for at, p in enumerate(patents):
        label = "; ".join(p.labels) if at < labelled else ""
        writer.writerow([p.id, p.title, p.abstract, "; ".join(p.cpc), label, *(cell(at) for cell in columns.values())])
    return text.getvalue().encode()


class Project:
    """A project's routes. A call gives the JSON answer, and fails unless the status is the one expected."""

    def __init__(self, client, name):
        self.client, self.name = client, name

    def call(self, method, path="", expect=None, **options):
        response = self.client.request(method, f"/projects/{quote(self.name, safe='')}{path}", **options)
        assert response.status_code == expect if expect else response.is_success, response.text
        is_json = response.content and response.headers["content-type"] == "application/json"
        return response.json() if is_json else response.content

    def get(self, path="", expect=None, **params):
        return self.call("GET", path, expect, params=params)

    def drop(self, content, file="export.csv", expect=None, path="/exports", **data):
        return self.call("POST", path, expect, files={"file": (file, content)}, data=data)

    def add(self, patents, labelled=0, **columns):
        return self.drop(as_csv(patents, labelled, **columns))

    def name_categories(self, categories=CATEGORIES, expect=None, **more):
        return self.call("PUT", "/categories", expect, json={"categories": categories, **more})

    def label(self, labels, expect=None, **more):
        given = [{"id": id_, "labels": names, **more} for id_, names in labels.items()]
        return self.call("PUT", "/labels", expect, json={"labels": given})

    def labels(self):
        return {row["id"]: row["labels"] for row in self.get("/patents", decided_by="user", limit=10_000)["patents"]}

    def ids(self, **filters):
        return [row["id"] for row in self.get("/patents", limit=10_000, **filters)["patents"]]

    def pause(self):
        self.call("DELETE", "/training")
        return self

    def settled(self):
        deadline = time.monotonic() + 240
        while (status := self.get())["training"]["state"] == "running":
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert status["training"]["state"] != "failed", status["training"]
        return status


@pytest.fixture(scope="package")
def client(tmp_path_factory):
    """One service, and so one training process, for all these tests."""
    home = tmp_path_factory.mktemp("service")
    settings = ProjectSettings(models=home / "models", projects=str(home / "projects"), max_loaded=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home))
        for module in middleware.__name__, "patentcat_projects.jobs.runner":
            patch.setattr(f"{module}.log", lambda level, event, **fields: level == "error" and print(event, fields))
        with TestClient(create_app(settings), "http://localhost") as client:
            yield client


@pytest.fixture(scope="package")
def open_project():
    return Project


@pytest.fixture(scope="package")
def export():
    return as_csv


@pytest.fixture
def project(client):
    """A new one, which trains."""
    created = Project(client, client.post("/projects", json={"name": next(NAMES)}).json()["name"])
    yield created
    client.delete(f"/projects/{created.name}")


@pytest.fixture
def still(project):
    """A new one, which does not train."""
    return project.pause()


@pytest.fixture(scope="package")
def patents(invent):
    return [patent._replace(id=f"US{9_000_000 + at}B2") for at, patent in enumerate(invent(150))]
