import pytest

PATENT = {"title": "Rotor blade"}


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


def statuses(client, name, values, **headers):
    return {client.post("/classify", json=PATENT, headers={name: value, **headers}).status_code for value in values}


def test_hosts(connect, monkeypatch):
    monkeypatch.setenv("PATENTCAT_ALLOWED_HOSTS", "patentcat, Proxy.example:8443,")
    client = connect()
    allowed = "localhost:8000", "127.0.0.1", "[::1]:8000", "192.0.2.1:80", "patentcat:8000", "proxy.EXAMPLE"
    foreign = "other.example", "other.example:8000", "localhost.other.example", "127.0.0.1.other.example"
    assert statuses(client, "Host", allowed) == {200}
    assert statuses(client, "Host", foreign) == {403}
    assert "PATENTCAT_ALLOWED_HOSTS" in client.get("/", headers={"Host": "other.example"}).json()["error"]


def test_with_a_key_any_host_name_will_do(connect):
    assert statuses(connect(api_key="secret"), "Host", ["proxy.example"], Authorization="Bearer secret") == {200}


@pytest.mark.parametrize("key", [None, "secret"])
def test_origins(connect, key):
    client = connect(api_key=key, allowed_hosts="proxy.example")
    client.headers["Authorization"] = "Bearer secret"
    foreign = "https://other.example", "null", "", "http://localhost:3000", "https://proxy.example:444"
    assert statuses(client, "Origin", ["http://localhost", "https://proxy.example"]) == {200}
    assert statuses(client, "Origin", foreign) == {403}
    assert statuses(client, "Origin", foreign, **{"Sec-Fetch-Site": "same-site"}) == {403}
    assert statuses(client, "Origin", ["https://unlisted.example"], **{"Sec-Fetch-Site": "same-origin"}) == {200}
