"""How long an analyst waits in a project: for the first sort, the next patent, a new order, and a search."""

import argparse
import csv
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import httpx2
import msgspec
from serving import PATENTCAT, read_lines, server

CATEGORIES = Path(__file__).parent / "categories" / "biomedical.csv"
QUERIES = {
    "a rare word": {"q": "leakage"},
    "a common word": {"q": "the"},
    "two words and a category": {"q": "magnetic resonance", "category": "imaging"},
    "a number": {"q": "US 7,000,123"},
    "the model's, least sure first": {"decided_by": "model", "order": "least_sure"},
}


def write_export(path, patents, count):
    """Real patents over and over, each time with a new number and title. Gives their true labels."""
    truth = {}
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["Publication Number", "Title", "Abstract", "CPC", "IPC"])
        for number, patent in enumerate(islice(cycle(patents), count)):
            truth[id_ := f"US{7_000_000 + number}B2"] = patent["labels"]
            codes = ("; ".join(patent[field]) for field in ("cpc", "ipc"))
            rows.writerow([id_, f"{patent['title']} {number}", patent["abstract"], *codes])
    return truth


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(name, times, target=""):
    print(f"| {name} | {1000 * statistics.median(times):,.0f} | {1000 * max(times):,.0f} | {target} |", flush=True)


def wait(check):
    while not check():
        time.sleep(0.03)


def measure(client, projects, export, truth, args):
    def call(method, path="", **options):
        return client.request(method, f"/projects/{name}{path}", **options).raise_for_status()

    def status():
        found = call("GET").json()
        if found["training"]["state"] == "failed":
            raise SystemExit(found["training"]["message"])
        return found

    def label(patents):
        given = [{"id": p["id"], "labels": truth[p["id"]], "picked": p.get("picked")} for p in patents]
        return call("PUT", "/labels", json={"labels": given}).json()["revision"]

    def label_and_next():
        revision, shown[:] = label(shown), call("GET", "/next").json()["patents"]
        return revision

    def order_revision():
        """No route tells this apart from the sort, which is stored a moment later."""
        with closing(sqlite3.connect(next(projects.glob("*/project.sqlite")), 60)) as database:
            found = database.execute("SELECT content FROM results WHERE name = 'Queue'").fetchone()
        return msgspec.msgpack.decode(found[0])["revision"]

    with CATEGORIES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    categories = [{"name": r["category"], "keywords": [r["keywords"]], "codes": [r["codes"]]} for r in rows]
    # The first is small, and compiles whatever has never run on this machine.
    for name, content in ("warm", b"".join(export.read_bytes().splitlines(True)[:200])), ("timed", export.read_bytes()):
        client.delete("/projects/warm")
        client.post("/projects", json={"name": name}).raise_for_status()
        call("PUT", "/categories", json={"categories": categories})
        start = time.perf_counter()
        call("POST", "/exports", files={"file": ("export.csv", content)})
        stored = time.perf_counter() - start
        wait(lambda: status()["up_to_date"])
        first_sort = time.perf_counter() - start
        label([{"id": id_} for id_ in islice(truth, 50 if name == "warm" else args.labels)])
        wait(lambda: status()["up_to_date"])
        shown = call("GET", "/next").json()["patents"]
    show("From the drop until the export is stored", [stored])
    show("From the drop to the first sort", [first_sort], "10,000")

    order, sort, scores = [], [], []
    for _ in range(args.rounds):
        start, revision = time.perf_counter(), label_and_next()
        wait(lambda: order_revision() == revision)  # noqa: B023
        order.append(time.perf_counter() - start)
        wait(lambda: status()["sorted_revision"] == revision)  # noqa: B023
        sort.append(time.perf_counter() - start)
        wait(lambda: status()["up_to_date"])
        scores.append(time.perf_counter() - start)
    show("From a label to the new order", order, "2,000")
    show("From a label to the new sort", sort)
    show("From a label to the new scores", scores)

    labelling, classifying = [], []
    for _ in range(8 * args.rounds):
        labelling.append(seconds(label_and_next))
        classifying.append(seconds(lambda: client.post("/classify", json={"title": "Hip joint"}).raise_for_status()))
        time.sleep(0.3)
    show("A label saved and the next patent, while training", labelling, "100")
    show("`/classify`, while training", classifying)
    wait(lambda: status()["up_to_date"])
    for title, query in QUERIES.items():
        show(f"Search: {title}", [seconds(lambda q=query: call("GET", "/patents", params=q)) for _ in range(5)], "200")
    show("The project's state", [seconds(status) for _ in range(5)])
    for path in args.also:
        show(f"`{path}`", [seconds(lambda path=path: call("GET", path))])
    print(f"\nOn disk: {client.get('/projects').json()['projects'][0]['bytes'] / 1e6:,.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--patents", type=int, default=50_000)
    parser.add_argument("--labels", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--also", nargs="*", default=[], metavar="PATH", help="such as /workbook /landscape /archive")
    args = parser.parse_args()
    print("| Step | Median, ms | Worst | Target |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder, patents = Path(scratch), read_lines(args.data / "landscapes" / "biomedical.jsonl")
        truth = write_export(folder / "export.csv", patents, args.patents)
        command = [*PATENTCAT, "serve", "--models", folder, "--projects", folder / "projects"]
        with (
            server(command, "/ready", folder / "log") as (_, port, _),
            httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600) as client,
        ):
            measure(client, folder / "projects", folder / "export.csv", truth, args)


if __name__ == "__main__":
    main()
