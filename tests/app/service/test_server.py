"""`patentcat serve` as a process."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest

from patentcat.service import server
from patentcat.settings import ServiceSettings
from patentcat_cli.main import main

PATENT = {"title": "Unpublished rotor blade"}


def test_two_workers(launch, energy_store, model, until):
    served = launch(energy_store.root, 2, poll_seconds=0.05, max_loaded=1)
    url, sent, fresh = served.url, 0, httpx2.Limits(max_keepalive_connections=0)
    assert url.startswith("http://127.0.0.1:")
    energy_store.publish(model)
    pids = until(lambda: len(found := {e["pid"] for e in served.events("serving") if e["version"] == 2}) == 2 and found)
    with httpx2.Client(base_url=url, limits=fresh, trust_env=False) as client:

        def both_have_answered():
            nonlocal sent
            sent += 1
            assert client.post("/classify", json=PATENT).json()["model"]["version"] == 2
            return {event["pid"] for event in served.events("request")} == pids

        until(both_have_answered)
        until(lambda: len(served.events("request")) == sent)
        metrics = client.get("/metrics").text
    assert f'patentcat_requests_total{{method="POST",route="/classify",status="200"}} {sent}.0' in metrics
    assert f'patentcat_confidence_count{{model="energy",version="2"}} {sent}.0' in metrics
    if sys.platform == "linux":
        maps = [re.findall(r"(\d+) +\S+/arrays/\w+\n", Path(f"/proc/{pid}/maps").read_text()) for pid in pids]
        assert set(maps[0]) & set(maps[1]), "the workers map no file in common"
    finishes_the_request_in_flight(served, until)
    assert not list(served.scratch.iterdir())
    assert "Unpublished" not in served.log.read_text()


def test_one_worker_stops_gracefully(launch, energy_store, until):
    served = launch(energy_store.root, max_loaded=1)
    finishes_the_request_in_flight(served, until)
    assert served.events("request")[-1]["status"] == 200


def finishes_the_request_in_flight(served, until):
    body, address = json.dumps({"patents": [PATENT] * 3000}).encode(), ("127.0.0.1", urlsplit(served.url).port)
    with socket.create_connection(address) as connection, socket.create_connection(address) as idle:
        idle.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        connection.sendall(b"POST /batch HTTP/1.1\r\nHost: localhost\r\n")
        connection.sendall(b"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n" % len(body))
        assert b"100 Continue" in connection.recv(100)
        assert b"200 OK" in idle.recv(1000)
        served.process.terminate()
        until(lambda: not idle.recv(1000))  # The service has begun to stop.
        connection.sendall(body)
        head, _, answer = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200")
    assert len(json.loads(answer)["results"]) == 3000
    assert served.process.wait(30) == 0


def test_workers_end_with_a_killed_supervisor(launch, energy_store, until):
    served = launch(energy_store.root, 2, max_loaded=1)
    url = served.url
    for headers in {"Host": "other.example"}, {"Origin": "https://other.example"}:
        assert httpx2.post(f"{url}/classify", json=PATENT, headers=headers, trust_env=False).status_code == 403
    served.process.kill()

    def port_is_free():
        with suppress(OSError), socket.create_server(("127.0.0.1", urlsplit(url).port)):
            return True

    assert until(port_is_free, 60)


def test_a_start_removes_the_upload_that_a_killed_service_left(launch, tmp_path, energy_store):
    code = (
        "import os; from patentcat.system.scratch import scratch_folder\n"
        "with scratch_folder() as folder: (folder / 'export.csv').touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert list(tmp_path.rglob("export.csv"))
    launch(energy_store.root, scratch=tmp_path, max_loaded=1)
    assert not list(tmp_path.rglob("export.csv"))


def test_a_public_address_needs_a_key_or_leave_to_have_none(capsys, monkeypatch):
    asked = []

    def refuse(address, **options):
        asked.append(address[0])
        raise OSError(0, "Not in a test")

    monkeypatch.setattr(server.socket, "create_server", refuse)
    words = ["serve", "--host", "0.0.0.0"]
    assert main(words) == 1
    assert "--allow-no-key" in capsys.readouterr().err and not asked
    main([*words, "--allow-no-key"])
    monkeypatch.setenv("PATENTCAT_API_KEY", "secret")
    main(words)
    assert asked == ["0.0.0.0"] * 2


def test_the_port_variable_of_kubernetes_is_ignored(monkeypatch):
    monkeypatch.setenv("PATENTCAT_PORT", "tcp://192.0.2.1:80")
    assert (ServiceSettings.read().port, ServiceSettings.read(port=81).port) == (8000, 81)


def test_a_port_in_use(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 1
    assert "Choose another --port" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["--workers", "0"], ["--port", "70000"]])
def test_bad_settings(words, capsys):
    assert main(["serve", *words]) == 1
    assert f"PATENTCAT_{words[0][2:].upper()}" in capsys.readouterr().err


def test_only_a_first_start_says_that_it_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "compiled"))
    (tmp_path / "start.py").write_text(
        "from patentcat.kernels.jit import kernel, on_first_compile\n"
        "on_first_compile(lambda: print('compiling'))\n"
        "@kernel\ndef one(): return 1\n"
        "@kernel\ndef two(): return 2\n"
        "one(), two()\n"
    )
    assert [subprocess.check_output([sys.executable, tmp_path / "start.py"]) for _ in range(2)] == [b"compiling\n", b""]
