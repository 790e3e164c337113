"""The service as a process: killed, out of disk, with several workers, and with projects off."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from patentcat_projects.settings import ProjectSettings

linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at processes as Linux shows them")


def children(pid):
    found = [
        int(child) for tasks in Path(f"/proc/{pid}/task").glob("*/children") for child in tasks.read_text().split()
    ]
    return [child for child in found if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes()]


def is_alive(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    return False


@linux
def test_labels_outlast_a_full_disk_and_kills_and_training_resumes(launch, tmp_path, open_project, patents, until):
    import resource

    def start(workers):
        served = launch(tmp_path, workers, projects=tmp_path / "kept")
        # A new connection each time, so that requests reach every worker.
        client = httpx2.Client(base_url=served.url, trust_env=False, timeout=120, headers={"Connection": "close"})
        return served.process, open_project(client, "mine")

    def label(patent):
        with suppress(httpx2.TransportError):
            project.label({patent.id: list(patent.labels)})
            saved[patent.id] = list(patent.labels)

    (process, project), saved = start(1), {}
    project.client.post("/projects", json={"name": "mine"})
    project.pause().add(patents)
    label(patents[0])

    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (600, resource.RLIM_INFINITY))
    assert "no room" in project.label({patents[1].id: ["solar"]}, 507)["error"]
    project.drop(b"title\nSolar cooker\n", expect=507)
    assert project.labels() == saved
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    os.kill(first := until(lambda: children(process.pid))[0], signal.SIGKILL)
    project.call("POST", "/training")
    [trainer] = until(lambda: set(children(process.pid)) - {first})
    with ThreadPoolExecutor(4) as threads:
        threads.map(label, patents[1:100])
        until(lambda: len(saved) > 25)
        process.kill()
    until(lambda: not is_alive(trainer))

    process, project = start(2)
    assert saved.items() <= project.labels().items()
    assert project.settled()["up_to_date"]
    project.pause()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(label, patents[100:]))
    assert all(saved.items() <= project.labels().items() for _ in range(4)) and len(saved) > 75


def test_projects_are_on_where_no_stranger_reaches_them(tmp_path):
    def folder(**settings):
        return ProjectSettings(**settings).projects_folder

    assert folder() == folder(host="::1") == folder(host="0.0.0.0", api_key="secret") is not None
    assert folder(host="0.0.0.0", allow_no_key=True) is folder(projects="OFF") is folder(projects="0") is None
    assert folder(host="0.0.0.0", projects=str(tmp_path)) == tmp_path


@pytest.mark.parametrize("projects", ["off", "kept"])
def test_starting_loads_no_training_and_stores_nothing(tmp_path, projects):
    program = """
import sys
from fastapi.testclient import TestClient
from patentcat_projects.app import create_app
from patentcat_projects.settings import ProjectSettings
with TestClient(create_app(ProjectSettings()), "http://localhost") as client:
    print(client.get("/projects").status_code, client.get("/").status_code)
print(*(name for name in sys.modules if name.startswith(("patentcat_training", "sklearn"))))
"""
    variables = os.environ | {"PATENTCAT_PROJECTS": projects, "XDG_DATA_HOME": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", program], env=variables, cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.split() == ["404" if projects == "off" else "200", "200"], run.stderr
    assert not list(tmp_path.iterdir())
