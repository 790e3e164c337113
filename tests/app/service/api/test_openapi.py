"""The OpenAPI file is what the service generates, and the service does what the file says."""

import json
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from patentcat_projects.app import describe_api

SPEC = Path(__file__).parents[4] / "openapi" / "openapi.json"


@pytest.fixture(scope="module")
def served(launch, tmp_path_factory):
    return launch(tmp_path_factory.mktemp("empty"))


def test_the_file_has_not_drifted():
    assert json.loads(SPEC.read_text()) == describe_api(), "run: make openapi"


def test_each_error_has_its_example_and_the_workbook_is_bytes():
    responses = json.loads(SPEC.read_text())["paths"]["/upload/workbook"]["post"]["responses"]
    assert "application/octet-stream" in responses.pop("200")["content"]
    del responses["400"]
    assert len({r["content"]["application/json"]["example"]["error"] for r in responses.values()}) == len(responses)


def test_the_examples_work(served):
    shapes = json.loads(SPEC.read_text())["components"]["schemas"]
    with httpx2.Client(base_url=served.url, trust_env=False) as client:
        result = client.post("/classify", json=shapes["Patent"]["examples"][0]).json()
        results = client.post("/batch", json=shapes["Batch"]["examples"][0]).json()["results"]
    assert result.keys() == shapes["Result"]["examples"][0].keys()
    assert [result["label"] for result in [result, *results]] == ["imaging", "imaging", "implants_prostheses"]


# Left to chance, a model's name and a threshold are nearly always refused, and the body is never looked at.
GOOD_OPTIONS = '[parameters]\n"query.model" = "biomedical"\n"query.threshold" = "0.5"\n'


@pytest.mark.parametrize(
    ("phases", "config"), [("examples,coverage", ""), ("fuzzing", GOOD_OPTIONS)], ids=["edges", "fuzz"]
)
def test_generated_requests(served, tmp_path, phases, config):
    """Two checks are left out. A patent can fit the schema and have nothing to classify, which is refused. A batch
    can hold a patent that does not fit it, which is answered with an error in that patent's place.
    """
    (tmp_path / "schemathesis.toml").write_text(config)
    before = len(served.events("request"))
    options = f"--seed 1 --max-examples 40 --generation-database none --no-color --phases {phases}"
    options += " --exclude-path-regex ^/projects"
    checks = "--checks all --exclude-checks positive_data_acceptance,negative_data_rejection"
    command = [Path(sys.executable).with_name("schemathesis"), "run", SPEC, "--url", served.url]
    run = subprocess.run([*command, *options.split(), *checks.split()], capture_output=True, text=True, cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    answered = {(event["route"], event["status"]) for event in served.events("request")[before:]}
    assert {("/classify", 200), ("/classify", 422), ("/batch", 200), ("/upload", 422)} <= answered
