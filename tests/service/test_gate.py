import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from patentcat.model import Model
from patentcat.service import gate
from patentcat.service.app import create_app
from patentcat.settings import ServiceSettings

PATENT = {"title": "Unpublished rotor blade"}
LARGE = {"patents": [PATENT] * 3000}


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}


@pytest.fixture
def logged(monkeypatch):
    entries = []
    monkeypatch.setattr(gate, "log", lambda level, event, **fields: entries.append({"event": event, **fields}))
    return entries


def test_the_key_guards_all_but_the_probes(connect, until):
    client = connect(api_key="sésame")
    until(lambda: client.get("/ready").status_code == 200)
    assert client.get("/health").status_code == 200
    spec = client.app.openapi()["paths"]
    guarded = [(method, path) for path in spec.keys() - {"/health", "/ready"} for method in spec[path]]
    for method, path in [*guarded, ("get", "/openapi.json"), ("get", "/nowhere")]:
        for given in b"", b"Bearer", b"Bearer wrong", "Basic sésame".encode():
            response = client.request(method, path, headers={"Authorization": given})
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer"), path
    assert client.post("/classify", json=PATENT, headers={"Authorization": "bearer sésame".encode()}).status_code == 200


def test_the_pages_files_load_without_the_key(connect):
    client = connect(api_key="secret")
    assert client.get("/").status_code != 401
    assert client.get("/static/%2e%2e/models").status_code == 404


def test_request_ids(connect, logged):
    client = connect()
    assert client.get("/models", headers={"X-Request-ID": "abc-1"}).headers["X-Request-ID"] == "abc-1"
    made = client.post("/classify", headers={"X-Request-ID": "<a b>"}).headers["X-Request-ID"]
    assert [entry["request_id"] for entry in logged] == ["abc-1", made]
    assert made.isalnum()


def test_nothing_that_a_client_sent_is_logged(connect, logged, monkeypatch, until):
    client = connect()
    until(lambda: client.get("/ready").status_code == 200)
    client.post("/classify", json=PATENT | {"id": "Unpublished"})
    client.post("/classify?model=Unpublished", json=PATENT)
    client.post("/classify", json={"Unpublished": 1})
    client.request("UNPUBLISHED", "/models/Unpublished")

    def fail(self, patents, **options):
        raise KeyError(patents[0].title)

    monkeypatch.setattr(Model, "predict", fail)
    response = client.post("/classify", json=PATENT)
    assert response.headers["X-Request-ID"] in response.json()["error"]
    assert [entry.get("status") or entry["fault"] for entry in logged] == [200, 404, 422, 405, "KeyError", 500]
    assert "unpublished" not in (str(logged) + client.get("/metrics").text).lower()


def test_metrics(connect):
    client = connect()
    patents = [PATENT, {"cpc": "H02S20/10"}, {"title": "zzzz"}]
    results = [client.post("/classify", json=patent).json() for patent in patents]
    client.post("/batch", json={"patents": patents})
    client.get("/nowhere")
    found, best = samples(client), [max(result["probabilities"].values()) for result in results[:2]]
    assert found["patentcat_requests_total", "/classify", "200", "POST"] == 3
    assert found["patentcat_requests_total", "404", "GET", "other"] == 1
    assert found["patentcat_request_seconds_count", "/batch"] == 1
    assert found["patentcat_patents_total", "1", "energy"] == 6
    assert found["patentcat_abstentions_total", "1", "energy"] == 2
    assert found["patentcat_learner_abstentions_total", "1", "energy", "words"] == 4
    assert found["patentcat_confidence_sum", "1", "energy"] == pytest.approx(2 * sum(best), rel=1e-5)
    for bound in 0.5, 0.9, 0.99:
        assert found["patentcat_confidence_bucket", str(bound), "1", "energy"] == 2 * sum(p <= bound for p in best)
    assert found["patentcat_serving_version", "energy"] == 1


def test_large_batches_stall_nothing_and_do_not_pile_up(connect, monkeypatch):
    client, started, finish, predict = connect(max_jobs=2), threading.Semaphore(0), threading.Event(), Model.predict

    def slow(self, patents, **options):
        if len(patents) > 100:
            started.release()
            finish.wait(60)
        return predict(self, patents, **options)

    monkeypatch.setattr(Model, "predict", slow)
    with ThreadPoolExecutor() as threads:
        try:
            running = [threads.submit(client.post, "/batch?breakdown=0", json=LARGE) for _ in range(2)]
            assert all(started.acquire(timeout=60) for _ in running)
            refused = client.post("/batch", json=LARGE)
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
            assert client.get("/health").status_code == 200
            for query in "", "?explain=true":
                assert client.post(f"/classify{query}", json=PATENT).json()["label"] == "wind"
        finally:
            finish.set()
    assert [len(job.result().json()["results"]) for job in running] == [3000, 3000]
    assert client.post("/batch?breakdown=0", json=LARGE).status_code == 200


def in_one_loop(talk, **settings):
    async def run():
        transport = httpx2.ASGITransport(create_app(ServiceSettings(**settings)))
        async with httpx2.AsyncClient(transport=transport, base_url="http://test") as client:
            assert (await client.post("/classify?model=energy", json=PATENT)).status_code == 200
            await asyncio.sleep(0)
            return await talk(client)

    return asyncio.run(run())


def test_a_crowd_of_small_requests_is_turned_away(energy_store):
    async def crowd(client):
        requests = [client.post("/classify?model=energy", json=PATENT) for _ in range(8)]
        first = await asyncio.gather(*requests, client.get("/health"))
        return [response.status_code for response in [*first, await client.post("/classify?model=energy", json=PATENT)]]

    assert in_one_loop(crowd, models=energy_store.root, max_requests=5) == [200] * 5 + [503] * 3 + [200, 200]


def test_a_stalled_body_gives_up_its_place(energy_store):
    async def stalling():
        yield b'{"patents": ['
        await asyncio.sleep(60)

    async def talk(client):
        stalled = await client.post("/batch", content=stalling())
        return stalled.status_code, (await client.post("/batch?breakdown=0", json=LARGE)).status_code

    assert in_one_loop(talk, models=energy_store.root, max_jobs=1, stall_seconds=0.05) == (408, 200)
