"""Micro and macro-F1 on a multi-label landscape with sub-categories, and the F1 of its parents."""

import argparse
from pathlib import Path
from statistics import fmean

from landscapes import DATA, read_set, splits, table

from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.cross_validation import predict_fold
from patentcat_training.data.dataset import Dataset
from patentcat_training.evaluation.scores import score
from patentcat_training.recipes.recipe import Recipe


def row(fold, train, held):
    scores = score([predict_fold(Dataset.of(train, NO_SCHEME), held, Recipe.read("default"))])
    figures = scores["micro_f1"], scores["macro_f1"], fmean(parent["f1"] for parent in scores["parents"].values())
    return [fold, *(f"{100 * figure:.1f}" for figure in figures)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--folds", type=int, default=2)
    args = parser.parse_args()
    folds = list(splits(read_set(args.data / "landscapes" / "ewaste.jsonl")))[: args.folds]
    table(["Fold", "Micro-F1", "Macro-F1", "Parents' macro-F1"], (row(at, *fold) for at, fold in enumerate(folds)))
