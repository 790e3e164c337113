import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import httpx2
import pytest
from fastapi import APIRouter, Body, UploadFile
from prometheus_client.parser import text_string_to_metric_families

from patentcat.model.model import Model
from patentcat.service.app import create_app
from patentcat.settings import ServiceSettings

PATENT = {"title": "Unpublished rotor blade"}
LARGE = {"patents": [PATENT] * 3000}


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *sorted(s.labels.values())): s.value for family in families for s in family.samples}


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
        async with httpx2.AsyncClient(transport=transport, base_url="http://localhost") as client:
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


def test_trickling_bodies_keep_nobody_out_and_run_out_of_time(energy_store):
    async def talk(client):
        release = asyncio.Event()

        async def waiting():
            yield b'{"patents": ['
            await release.wait()
            yield b"]}"

        slow = [asyncio.create_task(client.post("/batch", content=waiting())) for _ in range(3)]
        await asyncio.sleep(0.01)
        other = await client.post("/batch?breakdown=0", json=LARGE)
        release.set()
        return [response.status_code for response in [other, *await asyncio.gather(*slow)]]

    async def trickle():
        for _ in range(2000):
            yield b" "
            await asyncio.sleep(0.01)

    async def trickling(client):
        return (await client.post("/batch", content=trickle())).status_code

    assert in_one_loop(talk, models=energy_store.root, max_jobs=1) == [200] * 4
    assert in_one_loop(trickling, models=energy_store.root, stall_seconds=0.2) == 408


def test_large_bodies_share_a_bounded_room(energy_store):
    async def talk(client):
        sent, release, body = asyncio.Event(), asyncio.Event(), b'{"patents": []}'.ljust(3 << 19)

        async def unfinished():
            yield body
            sent.set()
            await release.wait()

        first = asyncio.create_task(client.post("/batch", content=unfinished()))
        await sent.wait()
        during = [await client.post("/batch", content=body), await client.post("/classify", json=PATENT)]
        release.set()
        return [r.status_code for r in [*during, await first, await client.post("/batch", content=body)]]

    assert in_one_loop(talk, models=energy_store.root, max_jobs=1, max_body_bytes=2 << 20) == [503, 200, 200, 200]


def test_abandoned_batches_stop(energy_store, monkeypatch, logged):
    """Two run, and end after the slice that they are at. The third waits, and never starts."""
    app, calls, left = create_app(ServiceSettings(models=energy_store.root)), [], threading.Event()
    scope = {"type": "http", "method": "POST", "path": "/batch", "query_string": b"", "headers": []}
    predict = Model.predict

    def held(self, patents, **options):
        if len(patents) > 100:
            calls.append(len(patents))
            left.wait(60)
        return predict(self, patents, **options)

    async def leave():
        messages = [{"type": "http.request", "body": json.dumps(LARGE).encode()}]

        async def receive():
            if messages:
                return messages.pop()
            while len(calls) < 2:
                await asyncio.sleep(0.01)
            return {"type": "http.disconnect"}

        await app(dict(scope), receive, None)

    async def talk():
        requests = [asyncio.create_task(leave()) for _ in range(3)]
        await asyncio.wait(requests, return_when=asyncio.FIRST_COMPLETED)
        await asyncio.sleep(0.05)
        left.set()
        await asyncio.gather(*requests)

    monkeypatch.setattr(Model, "predict", held)
    asyncio.run(talk())
    assert (calls, [entry["status"] for entry in logged]) == ([512, 512], [499] * 3)


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
def test_added_routes_are_covered(connect, logged, method):
    router, key = APIRouter(prefix="/things"), {"Authorization": "Bearer secret"}

    @router.api_route("/{name}", methods=[method])
    def change(name: str, labels: Annotated[list[str], Body()]):
        return labels

    @router.post("/{name}/files")
    def add(name: str, file: UploadFile):
        return file.size

    client = connect([router], api_key="secret", max_body_bytes=100, max_upload_bytes=1000)
    statuses = [
        client.request(method, "/things/Unpublished", json=body, headers=headers).status_code
        for body, headers in [
            (["a"], key),
            (["a"], {}),
            (["a"], key | {"Origin": "https://other.example"}),
            (["a" * 200], key),
            (["a" * 200], key | {"Content-Type": "multipart/form-data"}),
        ]
    ]
    assert statuses == [200, 401, 403, 413, 413]
    assert (logged[0]["method"], logged[0]["route"]) == (method, "/things/{name}")
    for size, status in (500, 200), (1500, 413):
        assert client.post("/things/a/files", files={"file": bytes(size)}, headers=key).status_code == status
    client.headers.update(key)
    assert samples(client)["patentcat_requests_total", "/things/{name}", "200", method] == 1
