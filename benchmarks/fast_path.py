"""What `FastPath` saves: CPU time a request, with it and through plain FastAPI routing, in this process.

python benchmarks/fast_path.py [--requests 2000] [--rounds 7]
"""

import argparse
import asyncio
import json
import tempfile
import time

from patentcat.service.api.routes import FastPath
from patentcat.service.app import create_app
from patentcat.service.schemas import PATENT_EXAMPLE
from patentcat.settings import ServiceSettings

BODY = json.dumps(PATENT_EXAMPLE).encode()
HEADERS = [(b"host", b"localhost"), (b"content-length", b"%d" % len(BODY))]
SCOPE = {"type": "http", "method": "POST", "path": "/classify", "query_string": b"breakdown=false", "headers": HEADERS}


async def receive():
    return {"type": "http.request", "body": BODY}


async def send(message):
    assert message.get("status", 200) == 200, message


async def microseconds(app, requests):
    start = time.process_time()
    for _ in range(requests):
        await app(dict(SCOPE), receive, send)
        await asyncio.sleep(0)
    return 1e6 * (time.process_time() - start) / requests


async def compare(models, requests, rounds):
    fast, plain = (create_app(ServiceSettings(models=models)) for _ in range(2))
    plain.user_middleware = [layer for layer in plain.user_middleware if layer.cls is not FastPath]
    times = [[await microseconds(app, requests) for app in (fast, plain)] for _ in range(1 + rounds)]
    for name, each in zip(("Fast path", "Plain FastAPI"), zip(*times[1:], strict=True), strict=True):
        print(f"{name}: {min(each):.0f} µs of CPU a request")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        asyncio.run(compare(empty, args.requests, args.rounds))
