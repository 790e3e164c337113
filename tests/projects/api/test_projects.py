"""Projects as wholes, and their archives."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from patentcat_projects.store import database

STORED = Path(__file__).parents[2] / "stored" / "project-1"


def restore(client, content, **data):
    return client.post("/projects/restore", files={"file": ("copy.zip", content)}, data=data)


def test_names(client, still, monkeypatch):
    assert client.post("/projects", json={"name": still.name.upper()}).status_code == 409
    assert {client.post("/projects", json={"name": name}).status_code for name in ("a/b", "..", " ", "a\nb")} == {422}
    old, still.name = still.name, still.call("PATCH", json={"name": "CON: 太陽 <b>?"})["name"]
    assert client.get(f"/projects/{old}").status_code == 404
    assert still.name in [project["name"] for project in client.get("/projects").json()["projects"]]
    monkeypatch.setattr(client.app.state.shelf.settings, "max_projects", 1)
    assert "PATENTCAT_MAX_PROJECTS" in client.post("/projects", json={"name": "more"}).json()["error"]
    still.call("DELETE")


def test_other_sites_are_refused(client):
    assert client.get("/projects", headers={"Origin": "http://other.example"}).status_code == 403


def test_json_is_taken_as_curl_sends_it(still):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert still.call("PUT", "/categories", content='{"categories": [{"name": "a"}]}', headers=form)["categories"]
    still.call("PUT", "/categories", 422, content="a=b", headers=form)
    assert "not empty" in still.name_categories([{"name": " "}], 422)["error"]


def test_deleting_leaves_nothing_even_in_mid_training(client, project, patents, until):
    project.add(patents, 30)
    folder = client.app.state.shelf.find(project.name)
    project.call("DELETE")
    project.get(expect=404)
    client.app.state.runner.call("warm_up").result()
    assert not [path for path in folder.parent.glob(f"*{folder.name}*") if path.is_dir()]


def test_an_archive_restores_labels_history_and_exports(client, still, patents, open_project):
    still.add(patents[:30], 12)
    still.label({patents[0].id: ["wind"]})
    content = still.get("/archive")
    assert restore(client, content).status_code == 409
    copy = open_project(client, restore(client, content, name="copy").json()["name"])
    assert copy.labels() == still.labels()
    assert copy.get(f"/patents/{patents[0].id}")["history"] == still.get(f"/patents/{patents[0].id}")["history"]
    assert copy.settled()["up_to_date"] and copy.get("/workbook").startswith(b"PK")
    copy.call("DELETE")


@pytest.mark.parametrize(
    ("member", "old", "new"),
    [
        ("project.json", '"schema":1', '"schema":99'),
        ("project.json", "patentcat project", "something else"),
        ("exports.jsonl", 'stored_as\\":\\"', 'stored_as\\":\\"../'),
        ("patents.jsonl", "[0,", "[77,"),
        ("patents.jsonl", '"US9000001B2"', "5"),
        ("records.jsonl", '\\"title\\":', '\\"title\\":1,\\"x\\":'),
        ("events.jsonl", "battery", "unknown"),
        ("documents.jsonl", '"state"', '"other"'),
        ("changes.jsonl", "[", "{"),
    ],
)
def test_a_damaged_archive_is_refused_and_leaves_nothing(client, member, old, new):
    before = {*client.app.state.shelf.root.glob("*/")}
    with zipfile.ZipFile(STORED / "archive.zip") as whole, zipfile.ZipFile(stream := io.BytesIO(), "w") as damaged:
        assert old.encode() in whole.read(member)
        for name in whole.namelist():
            content = whole.read(name)
            damaged.writestr(name, content.replace(old.encode(), new.encode()) if name == member else content)
    assert restore(client, stream.getvalue()).status_code in (409, 422)
    assert {*client.app.state.shelf.root.glob("*/")} == before


def test_what_is_no_archive_or_too_large_is_refused(client, monkeypatch):
    content = (STORED / "archive.zip").read_bytes()
    assert [restore(client, given).status_code for given in (b"title\nx", content[:-30])] == [422, 422]
    monkeypatch.setattr(client.app.state.shelf.settings, "max_project_bytes", len(content) // 2)
    assert restore(client, content).status_code == 413


@pytest.fixture
def stored(client, open_project):
    """The folder of a project as schema 1 stored it."""
    folder = client.app.state.shelf.root / "0123456789abcdef"
    shutil.copytree(STORED / "folder", folder)
    yield open_project(client, "stored"), folder / database.FILE
    client.delete("/projects/stored")


def is_whole(project):
    expected = json.loads((STORED / "expected.json").read_text())
    history = [event["labels"] for event in project.get("/patents/US9000000B2")["history"]]
    return {"ids": project.ids(), "labels": project.labels(), "history": history} == expected


def test_what_schema_1_stored_opens_after_a_further_migration(client, stored, open_project, monkeypatch):
    project, path = stored
    assert is_whole(project)
    released, step = list(database.MIGRATIONS), "ALTER TABLE changes ADD COLUMN note TEXT"
    before = path.read_bytes()
    monkeypatch.setattr(database, "MIGRATIONS", [*released, f"{step}; this fails"])
    project.get(expect=500)
    assert path.read_bytes() == before

    monkeypatch.setattr(database, "MIGRATIONS", [*released, step])
    assert is_whole(project)
    with closing(sqlite3.connect(path)) as opened:
        assert database.version(opened) == len(released) + 1 and opened.execute("SELECT note FROM changes").fetchall()
    assert restore(client, (STORED / "archive.zip").read_bytes(), name="migrated").is_success
    assert is_whole(open_project(client, "migrated"))
    client.delete("/projects/migrated")

    monkeypatch.setattr(database, "MIGRATIONS", released)
    assert "newer release" in project.get(expect=409)["error"]


def test_a_damaged_project_says_so_and_spoils_no_list(client, stored):
    project, path = stored
    path.write_bytes(b"no database" * 100)
    assert "damaged" in project.get(expect=409)["error"]
    assert [bool(p["problem"]) for p in client.get("/projects").json()["projects"] if p["name"] == "stored"] == [True]
