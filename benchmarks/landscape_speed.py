"""`patentcat landscape` from file to HTML: its time and peak memory.

    python benchmarks/landscape_speed.py [--rows 100000] [--workbook]
    python benchmarks/landscape_speed.py --picture docs/images/landscape.png

The file repeats the patents of `us_grants` under invented numbers, families, dates and applicants, and the starter
model sorts it; most of them fit none of its categories, which is the slow case. The picture is of patents that are
made up from `examples/`, and needs Chromium.
"""

import argparse
import csv
import random
import shutil
import tempfile
from pathlib import Path

from commands import patentcat
from landscapes import DATA
from serving import read_lines

EXAMPLES = Path(__file__).parents[1] / "examples"
HEADER = ["Publication number", "Family ID", "Priority date", "Applicants", "Title", "Abstract", "CPC"]
SYLLABLES = "al bre cor dun el far gil hal ir jor kel lum mor nev or pel quin ros sel tor ul ven wyn zar"
TRADES, FORMS = ("Energy", "Power", "Materials", "Systems", "Industries"), ("Ltd", "Inc.", "GmbH", "Co., Ltd.")
OFFICES = {"CN": 30, "US": 22, "EP": 13, "JP": 12, "WO": 10, "KR": 8, "DE": 4, "AU": 1}


def write_export(path, rows, next_patent):
    """`next_patent(rng)` gives a title, an abstract, codes and a topic. Each topic has its years and its leaders."""
    rng, syllables, written = random.Random(0), SYLLABLES.split(), 0
    names = [f"{''.join(rng.sample(syllables, 3)).title()} {rng.choice(TRADES)}" for _ in range(rows // 10 + 30)]
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(HEADER)
        for family in range(1, rows + 1):
            *fields, topic = next_patent(rng)
            year = int(rng.triangular(2006, 2025, 2024 - 3 * (topic % 4)))
            place = min(int(rng.paretovariate(0.55)) - 1, len(names) - 1)
            place = (place + 3 * topic) % 14 if place < 14 else place
            for _ in range(min(rng.choice((1, 1, 1, 2, 3)), rows - written)):
                name, written = f"{names[place]} {FORMS[place % 4]}", written + 1
                name = rng.choices((name, name.upper(), names[place]), (8, 2, 1))[0]
                number = f"{rng.choices([*OFFICES], OFFICES.values())[0]}{99_000_000 + written}A1"
                table.writerow([number, 5_000_000 + family, f"{year}-{rng.randrange(1, 13):02}-15", name, *fields])
    return path


def time_it(work, data, rows, workbook):
    grants = read_lines(data / "corpus" / "us_grants.jsonl")

    def next_patent(rng):
        grant = rng.choice(grants)
        return grant["title"], grant["abstract"], "; ".join(grant.get("cpc", ())), rng.randrange(5)

    model = "--model", "biomedical", "--models", EXAMPLES.parent / "models"
    patentcat("landscape", write_export(work / "few.csv", 50, next_patent), *model, "-o", work / "few.html")
    export = write_export(work / "export.csv", rows, next_patent)
    print("| Patents | To | Time | Peak memory |\n|--:|---|--:|--:|")
    for suffix in (".html", ".xlsx")[: 1 + workbook]:
        run = patentcat("landscape", export, *model, "-o", work / f"landscape{suffix}")
        print(f"| {rows:,} | `{suffix}` | {run.seconds:.1f} s | {run.megabytes:,.0f} MB |", flush=True)


def draw(work, picture):
    from playwright.sync_api import sync_playwright

    with (EXAMPLES / "energy.csv").open(encoding="utf-8") as file:
        examples = list(csv.DictReader(file))
    topics = ["hydrogen", "batteries", "wind", "solar", "other"]

    def next_patent(rng):
        topic = rng.choices(range(5), (3, 6, 3, 4, 1.5))[0]
        first, *others = rng.sample([row for row in examples if row["Category"] == topics[topic]], 3)
        return first["Title"], " ".join(row["Abstract"] for row in (first, *others)), first["CPC"], topic

    models = "--models", work / "models"
    patentcat("train", EXAMPLES / "energy.csv", "--name", "energy", *models)
    for output in "landscape.html", "landscape.xlsx":
        options = "--model", "energy", *models, "--title", "Clean energy (invented patents)", "-o", work / output
        patentcat("landscape", write_export(work / "export.csv", 2400, next_patent), *options)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1112})
        page.goto((work / "landscape.html").as_uri())
        page.screenshot(path=picture)


def main(data, work, rows, workbook, picture):
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(work or scratch).resolve()
        work.mkdir(parents=True, exist_ok=True)
        draw(work, picture) if picture else time_it(work, data, rows, workbook)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the files here")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--workbook", action="store_true", help="time the workbook too")
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="draw the README's picture instead")
    main(**vars(parser.parse_args()))
