"""Build the wheel from the sdist, install it in a new environment, and use it away from the checkout."""

import json
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

PATENT = {"title": "Hip joint prosthesis with a ceramic cup", "cpc": ["A61F 2/34"]}
CHECKOUT = Path(__file__).resolve().parents[1]


def check(folder):
    def run(*words):
        subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run(sys.executable, "-m", "build", "--quiet", "--outdir", folder, CHECKOUT)
    venv.create(folder / "venv")
    python, patentcat = folder / "venv/bin/python", folder / "venv/bin/patentcat"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", *folder.glob("*.whl"))

    (folder / "in.jsonl").write_text(json.dumps(PATENT))
    run(patentcat, "classify", "in.jsonl", "-o", "out.jsonl")
    expected = json.loads((folder / "out.jsonl").read_text())
    assert expected["label"] == "implants_prostheses", expected

    with subprocess.Popen([patentcat, "serve", "--port", "0"], cwd=folder, stderr=subprocess.PIPE) as server:
        try:
            events = {}
            while "ready" not in events:
                entry = json.loads(server.stderr.readline())
                events[entry["event"]] = entry
            url, fetch = events["listening"]["url"], build_opener(ProxyHandler({})).open
            request = Request(f"{url}/classify", json.dumps(PATENT).encode(), {"Content-Type": "application/json"})
            assert json.load(fetch(request))["probabilities"] == expected["probabilities"]
            assert b"patentcat" in fetch(url).read()
        finally:
            server.terminate()

    run(patentcat, "train", CHECKOUT / "examples/energy.csv", "--name", "energy")
    assert (folder / "models/energy-1-report.html").is_file()


if __name__ == "__main__":
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print(f"The wheel classifies, serves and trains ({time.monotonic() - start:.0f} s).")
