"""Accuracy from category names and descriptions, with no labels and as labels come.

The labels are drawn from four folds, whose other patents are the pool, and the fifth fold is tested. Each cell has the
accuracy with the categories and, in brackets, from the same labels alone.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

from landscapes import DATA, read_set, splits, table

from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.data.categories import read_categories
from patentcat_training.data.dataset import Dataset
from patentcat_training.fit import fit
from patentcat_training.recipes.recipe import Recipe

CASES = {
    "medical-names": ("biomedical", "other", False),
    "medical-keywords": ("biomedical", "other", True),
    "biomedical-keywords": ("biomedical", None, True),
    "gasmask_parts": ("gasmask_parts", None, False),
    "gasmask_relevance": ("gasmask_relevance", None, True),
    "ferrofluid": ("ferrofluid", None, False),
    "solar_segment": ("solar_segment", None, False),
    "rain_radar": ("rain_radar", None, True),
    "night_driving": ("night_driving", None, True),
    "qubit": ("qubit", None, True),
}
"""The set, a class that is left out, and whether there is a file in `categories/`. Otherwise names alone are given."""


def accuracy(train, held, count, categories, recipe, seed, half=False):
    names = sorted({patent.labels for patent in train})[:: 1 + half]
    left, patents = dict.fromkeys(names, count), []
    for patent in random.Random(seed).sample(train, len(train)):
        left[patent.labels] = left.get(patent.labels, 0) - 1
        patents.append(patent if left[patent.labels] >= 0 else patent._replace(labels=None))
    model = fit(Dataset.of(patents, NO_SCHEME, described=categories), recipe)
    return 100 * fmean(x == patent.labels[0] for x, patent in zip(model.predict(held).label, held, strict=True))


def row(case, args):
    name, without, has_file = CASES[case]
    patents = [pair for pair in read_set(args.data / "landscapes" / f"{name}.jsonl") if pair[0].labels != (without,)]
    names = sorted({patent.labels[0] for patent, _ in patents})
    given = read_categories(Path(__file__).parent / "categories" / f"{name}.csv" if has_file else names)
    categories, folds = [one for one in given if one.name != without], list(splits(patents))

    def mean(count, categories, half=False):
        tested = folds[: args.folds] if count else folds
        found = (accuracy(*fold, count, categories, Recipe.read("default"), at, half) for at, fold in enumerate(tested))
        return f"{fmean(found):.1f}"

    cells = [f"{mean(count, categories)} ({mean(count, ())})" for count in args.labels]
    return [case, mean(0, categories), *cells, *([mean(args.half, categories, half=True)] if args.half else [])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--labels", type=int, nargs="*", default=[1, 2, 5, 20], help="for each class")
    parser.add_argument("--half", type=int, default=20, help="labels for every second class only; 0 leaves this out")
    parser.add_argument("--folds", type=int, default=5, help="how many to test where there are labels")
    args = parser.parse_args()
    header = ["Set", "No labels", *(f"{n} a class" for n in args.labels), *["Half the classes"] * bool(args.half)]
    table(header, (row(case, args) for case in args.cases))
