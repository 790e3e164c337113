from patentcat_projects.web import pages


def test_the_pages_load_without_the_key_and_no_other_file_does(connect):
    client = connect([pages.router], api_key="secret")
    for path in "/", "/docs", "/static/main.js", "/static/base.css", "/static/swagger-ui-bundle.js":
        assert "default-src 'self'" in client.get(path).headers["content-security-policy"]
    assert client.put("/static/main.js").status_code == 401
    assert client.get("/static/..%2Fpages.py").status_code == client.get("/static/pages.py").status_code == 404
