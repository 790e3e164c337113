"""How long an analyst waits: for the report, for `suggest`, and for a large export in the web page."""

import argparse
import csv
import shutil
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright
from serving import PATENTCAT, server, unlabelled

CATEGORIES = Path(__file__).parents[1] / "examples" / "categories.csv"


def write_export(path, patents, count):
    """Real patents over and over, each time with a new number and title, so that none counts as a copy."""
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "title", "abstract", "cpc", "ipc"])
        for number, own in enumerate(islice(cycle(patents), count)):
            codes = ("; ".join(own[field]) for field in ("cpc", "ipc"))
            rows.writerow([f"XX{number}", f"{own['title']} {number}", own["abstract"], *codes])
    return path


def timed(name, work, times=1):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"| {name} | {min(seconds):.2f} |", flush=True)


def in_browser(url, export):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()
        page.set_default_timeout(300_000)
        page.goto(f"{url}/#export")
        page.wait_for_url("**model=*")

        def until(act, selector):
            return lambda: (act(), page.wait_for_selector(selector))

        def download():
            with page.expect_download():
                page.get_by_role("button", name="Download all rows").click()

        choice = page.locator(".patents select").first
        timed("Page, 50,000 rows: upload", until(lambda: page.set_input_files("[type=file]", export), ".patents td"))
        timed(
            "Page: search, with the 0.2 s that it waits for more typing",
            until(lambda: page.fill("[type=search]", "device"), ".shown:not(:has-text('of 50,000'))"),
        )
        timed("Page: correct a label", until(lambda: choice.select_option("imaging"), ".patents .checked"))
        timed("Page: download all rows", download)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", nargs="+", default=["report", "suggest", "page"])
    args = parser.parse_args()
    print("| Step | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def command(*words):
            return lambda: subprocess.run([*PATENTCAT, *words, "--models", folder], check=True, capture_output=True)

        train = "train", args.data / "landscapes" / "biomedical.jsonl", "--name", "own", "--scheme", "none"
        command(*train)()
        if "report" in args.only:
            timed("`train`, 2,229 patents, `--no-report` (best of 3)", command(*train, "--no-report"), 3)
            timed("`train`, with the report (best of 3)", command(*train), 3)
        if "suggest" in args.only:
            suggest = (
                "suggest",
                write_export(folder / "pool.csv", unlabelled(args.data), 100_000),
                "-o",
                folder / "n.xlsx",
            )
            timed("`suggest --model`, 100,000 patents", command(*suggest, "--model", "own"))
            timed("`suggest --categories`, 100,000 patents", command(*suggest, "--categories", CATEGORIES))
        if "page" in args.only:
            with server([*PATENTCAT, "serve", "--models", folder], "/ready", folder / "log") as (_, port, _):
                in_browser(
                    f"http://127.0.0.1:{port}", write_export(folder / "export.csv", unlabelled(args.data), 50_000)
                )


if __name__ == "__main__":
    main()
