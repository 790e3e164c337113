"""For `screening.py`: the irrelevant patents that ASReview's default model reads before 95% recall, from each start.

It reads titles and abstracts, and needs one irrelevant patent to start with, which is not counted.
"""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config

ROUND, RECALL = 20, 0.95


class AtRecall:
    def __init__(self, needed):
        self.needed = needed

    def stop(self, results, data):
        return results["label"].sum() >= self.needed


def main():
    records = pd.read_json(sys.argv[1], lines=True)
    truth = np.array([labels == ["relevant"] for labels in records["labels"]], int)
    texts, needed, counts = records.reindex(columns=["title", "abstract"]).fillna(""), RECALL * truth.sum(), []
    settings = get_ai_config("elas_u4")["value"]
    features = ActiveLearningCycle.from_meta(settings).transform(texts)
    for start in json.loads(sys.argv[2]):
        cycle = ActiveLearningCycle.from_meta(settings)
        cycle.n_query = ROUND
        run = Simulate(features, truth, [cycle], AtRecall(needed), skip_transform=True, print_progress=False)
        run.label([*start, int(np.random.default_rng(start).choice(np.flatnonzero(truth == 0)))])
        run.review()
        answers = run._results["label"].to_numpy(int)
        counts.append(int((answers[: np.searchsorted(answers.cumsum(), needed) + 1] == 0).sum()) - 1)
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
