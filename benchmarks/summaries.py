"""ROUGE of the draft abstracts, beside the text's first 100 words, on patents that were not used to tune them.

The drafting rules were tuned on folds 0 to 2. `claims_abstracts` names no folds, so a patent's fold is its line's
number, from 0, modulo 5. Nothing was tuned on the claims of `wheel_sections`.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean

from patentcat.patent import Patent
from patentcat_training.studies.summaries.drafts import Drafter
from patentcat_training.studies.summaries.rouge import MEASURES, rouge

HELD_OUT = (3, 4)
TASKS = [("claims_abstracts", "claims"), ("wheel_sections", "claims"), ("wheel_sections", "description")]


def held_out(path):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [
        Patent.from_fields({name: record.get(name) for name in ("title", "abstract", "claims", "description")})
        for line, record in enumerate(records)
        if record.get("fold", line % 5) in HELD_OUT
    ]


def methods(source, model):
    extractive = Drafter((source,))
    yield "first 100 words", lambda patent: " ".join(getattr(patent, source).split()[:100])
    yield "extractive", lambda patent: extractive(patent).text
    yield "extractive, no title given", lambda patent: extractive(patent._replace(title="")).text
    if model:
        generative = Drafter((source,), model)
        yield model, lambda patent: generative(patent).text


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", help="also score this sequence-to-sequence model, on claims_abstracts")
    parser.add_argument("--most", type=int, help="use only the first so many held-out patents")
    args = parser.parse_args()
    print(f"| Set | From | Patents | Method | {' | '.join(MEASURES.values())} | ms a patent |\n{'|---' * 8}|")
    for name, source in TASKS[:1] if args.model else TASKS:
        patents = held_out(args.data / "corpus" / f"{name}.jsonl")[: args.most]
        for method, draft in methods(source, args.model):
            draft(patents[0])
            start = time.perf_counter()
            drafts = [draft(patent) for patent in patents]
            took = 1000 * (time.perf_counter() - start) / len(patents)
            scores = [rouge(patent.abstract, text) for patent, text in zip(patents, drafts, strict=True)]
            means = " | ".join(f"{100 * fmean(score[measure] for score in scores):.1f}" for measure in MEASURES)
            print(f"| {name} | {source} | {len(patents)} | {method} | {means} | {took:.1f} |", flush=True)


if __name__ == "__main__":
    main()
