import json
import sys

import pytest

from patentcat.service import schemas

SOLAR = {"id": "007", "title": "Photovoltaic panel", "abstract": "A wafer junction in sunlight.", "cpc": "H02S 20/10"}
WIND = {"id": 12, "title": "Rotor blade for a turbine tower", "ipc": ["F03D 1/06"]}


@pytest.fixture
def client(connect):
    return connect()


def test_a_result_is_the_python_apis(client, model):
    result = client.post("/classify", json=SOLAR).json()
    assert result == model.model_copy(update={"version": 1}).classify([SOLAR])[0]
    assert (result["id"], result["label"], result["model"]) == ("007", "solar", {"name": "energy", "version": 1})
    assert result["learners"].keys() == model.ensemble.members.keys()
    schemas.Result.model_validate(result)


def test_options(client):
    result = client.post("/classify?model=energy@1&top_k=2&breakdown=False&explain=true", json=SOLAR).json()
    assert list(result["probabilities"])[:1] == ["solar"]
    assert len(result["probabilities"]) == 2
    assert "learners" not in result
    assert result["explanation"]["words"]
    schemas.Result.model_validate(result)


def test_thresholds_can_be_overridden(connect, energy_store, multi_label_model):
    energy_store.publish(multi_label_model)
    client = connect()

    def labels(query):
        return sorted(client.post(f"/classify?{query}", json=SOLAR).json()["labels"])

    assert labels("") == ["solar"]
    assert labels("threshold=wind:0") == ["solar", "wind"]
    assert labels("threshold=battery:0&threshold=1") == ["battery"]


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("topk=2", 422, "Did you mean 'top_k'?"),
        ("top_k=0", 422, "top_k"),
        ("top_k=1&top_k=2", 422, "twice"),
        ("explain=perhaps", 422, "explain"),
        ("threshold=solr:0.5", 422, "Did you mean 'solar'?"),
        ("threshold=solar:nan", 422, "from 0 to 1"),
        ("threshold=solar", 422, "CLASS:0.3"),
        ("model=enrgy", 404, "Did you mean 'energy'?"),
        ("model=energy@9", 404, "Its versions are: 1"),
        ("model=../models/energy", 404, "no model"),
        ("model=energy/1", 404, "no model"),
        ("model=%00%ff", 404, "no model"),
        ("model=" + "語" * 100, 404, "no model"),
    ],
)
def test_bad_options(client, query, status, words):
    for response in (
        client.post(f"/classify?{query}", json=SOLAR),
        client.post(f"/batch?{query}", json={"patents": [WIND]}),
    ):
        assert response.status_code == status
        assert words in response.json()["error"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"{}", "nothing to classify"),
        (b'{"title": "  ", "cpc": "??"}', "could not read the code"),
        (b'{"titel": "Panel"}', "Did you mean 'title'?"),
        (b'{"title": 5}', "must be text"),
        (b'{"id": {"a": 1}, "title": "Panel"}', "id must be"),
        (b'{"patents": []}', "/batch"),
        (b"", "JSON object"),
        (b"[1]", "JSON object"),
        (b'{"title": NaN}', "nothing to classify"),
        (b'{"title": "Panel', "JSON"),
        ('{"title": "Säule"}'.encode("latin-1"), "UTF-8"),
        (b'{"title": ' + b"[" * 100_000, "nested"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_patents(client, body, words):
    response = client.post("/classify", content=body)
    assert response.status_code == 422
    assert words in response.json()["error"]


def test_no_depth_of_nesting_is_a_fault(client):
    limit = sys.getrecursionlimit()
    entries = [b'{"title": %s}' % (b"[" * depth + b"]" * depth) for depth in range(limit - 150, limit)]
    assert {client.post("/classify", content=entry).status_code for entry in entries} == {422}


def test_an_unreadable_code_is_named(client):
    result = client.post("/classify", json=SOLAR | {"ipc": "H02S 20/10; SOON"}).json()
    assert result["label"] == "solar"
    assert any("SOON" in warning for warning in result["warnings"])


def test_json_as_tools_send_it(client):
    """With a byte-order mark, with curl's default content type, and in chunks of unstated length."""
    body, expected = json.dumps(SOLAR).encode(), client.post("/classify", json=SOLAR).json()
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/classify", content=b"\xef\xbb\xbf" + body, headers=form).json() == expected
    assert client.post("/classify", content=iter([body[:9], body[9:]])).json() == expected


def test_a_bad_patent_keeps_its_place_in_a_batch(client):
    kinds = [SOLAR, {"id": "a", "titel": "x"}, WIND, {"id": "b"}, 7]
    answer = client.post("/batch?breakdown=false", json={"patents": kinds * 250}).json()
    schemas.Results.model_validate(answer)
    outcomes = [(result["id"], result.get("label", "error")) for result in answer["results"]]
    assert outcomes == [("007", "solar"), ("a", "error"), ("12", "wind"), ("b", "error"), (None, "error")] * 250


def test_nan_and_half_an_emoji_fail_no_batch(client):
    body = json.dumps({"patents": [SOLAR | {"claims": float("nan")}, WIND | {"abstract": "Rotor \ud83d"}]})
    assert [result["label"] for result in client.post("/batch", content=body).json()["results"]] == ["solar", "wind"]


def test_batches_with_nothing_good(client):
    assert client.post("/batch", json={"patents": []}).json() == {"results": []}
    assert list(client.post("/batch", json={"patents": [None]}).json()["results"][0]) == ["id", "error"]
    for body in [SOLAR], SOLAR, {"patents": [SOLAR], "model": "energy"}:
        response = client.post("/batch", json=body)
        assert response.status_code == 422
        assert '{"patents": [...]}' in response.json()["error"]


@pytest.mark.parametrize(
    ("setting", "path", "within", "past"),
    [
        ({"max_body_bytes": 100}, "/classify", {"title": "x" * 80}, {"title": "x" * 100}),
        ({"max_text": 10}, "/classify", {"title": "語" * 10}, {"title": "x" * 5, "claims": "x" * 6}),
        ({"max_codes": 2}, "/classify", {"cpc": "A61B;A61F;A61F"}, {"cpc": "A61B;A61F", "ipc": ["H02S"]}),
        ({"max_codes": 2}, "/classify", {"cpc": "A61B"}, {"cpc": "?" * 500}),
        ({"max_codes": 2}, "/classify", {"cpc": ["A61B"] * 2}, {"cpc": ["A61B"] * 3}),
        ({"max_batch": 2}, "/batch", {"patents": [WIND] * 2}, {"patents": [WIND] * 3}),
        ({"max_explained": 2}, "/batch?explain=1", {"patents": [WIND] * 2}, {"patents": [WIND] * 3}),
        ({"max_probabilities": 4}, "/batch?top_k=2&breakdown=0", {"patents": [WIND] * 2}, {"patents": [WIND] * 3}),
    ],
)
def test_limits(connect, setting, path, within, past):
    client = connect(**setting)
    assert client.post(path, json=within).status_code == 200
    for body in json.dumps(past).encode(), iter([json.dumps(past).encode()]):
        response = client.post(path, content=body)
        assert response.status_code == 413
        assert f"PATENTCAT_{next(iter(setting)).upper()}" in response.json()["error"]


def test_codes_bound_what_is_explained(connect):
    many = {"cpc": [f"H02S{group}/10" for group in range(1, 61)]}
    response = connect(max_explained=2, max_codes=60).post("/batch?explain=1", json={"patents": [many, many]})
    assert response.status_code == 413
    assert "codes to explain" in response.json()["error"]


def test_a_patent_past_a_limit_fails_alone(connect):
    results = connect(max_text=40).post("/batch", json={"patents": [SOLAR, WIND]}).json()["results"]
    assert "characters of text" in results[0]["error"]
    assert results[1]["label"] == "wind"
