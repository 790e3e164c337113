"""The projects' routes do what the OpenAPI file says."""

import subprocess
import sys
from pathlib import Path

import httpx2

SPEC = Path(__file__).parents[3] / "openapi" / "openapi.json"
# Left to chance, no project or patent would ever be found. One that is renamed or deleted would be lost to the rest.
CONFIG = '[parameters]\n"path.name" = "mine"\n"path.id" = "US9000001B2"\n'
LEFT_OUT = "rename_project|delete_project|resume_training|publish_model|split_category|landscape|theme"


def test_generated_requests(launch, tmp_path, open_project, patents):
    """A request can fit the schema and still name a patent or a category that the project lacks."""
    served = launch(tmp_path, projects=tmp_path / "kept")
    with httpx2.Client(base_url=served.url, trust_env=False, timeout=120) as client:
        client.post("/projects", json={"name": "mine"})
        open_project(client, "mine").pause().add(patents[:12], 6)
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    options = "--seed 1 --max-examples 12 --generation-database none --no-color --phases examples,fuzzing"
    options += f" --include-path-regex ^/projects --exclude-operation-id-regex {LEFT_OUT} --suppress-health-check all"
    options += (
        " --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", SPEC, "--url", served.url]
    run = subprocess.run([*command, *options.split()], capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    answered = {(event["route"], event["status"]) for event in served.events("request")}
    assert {("/projects/{name}/patents", 200), ("/projects/{name}/labels", 404)} <= answered
