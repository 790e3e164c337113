"""Accuracy on the eight landscapes, each fold predicted by a model of the other four, beside the peers.

python benchmarks/accuracy.py --annif VENV [--only peers recipes learners calibration multi-label]
"""

import argparse
import statistics
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import annif_peer
import numpy as np
from landscapes import DATA, SETS, read_scheme, read_set, splits, table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from patentcat.patent import Patent
from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat_training.cross_validation import predict_fold
from patentcat_training.data.dataset import Dataset
from patentcat_training.evaluation.scores import score
from patentcat_training.fit import fit
from patentcat_training.recipes.recipe import Recipe

FEW, DRAWS = 20, 3
"""Few labels are this many a class, drawn at random from the training folds this many times."""


def texts(patents):
    return [f"{patent.title} {patent.abstract}" for patent in patents]


def svm(cuts):
    pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    return {
        "svm": [pipeline.fit(texts(train), [p.labels[0] for p in train]).predict(texts(held)) for train, held in cuts]
    }


def annif(venv, cuts):
    with tempfile.TemporaryDirectory() as folder:
        records = [[[patent._asdict() for patent in side] for side in cut] for cut in cuts]
        found = annif_peer.predictions(venv, Path(folder), records)
    return {backend: [own[backend] for own in found] for backend in annif_peer.BACKENDS}


def ours(recipe, scheme, cuts):
    return {"patentcat": [fold.label for fold in predicted(recipe, scheme, cuts)]}


def predicted(recipe, scheme, cuts):
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(lambda cut: predict_fold(Dataset.of(cut[0], scheme), cut[1], recipe, scheme), cuts))


class Bench:
    def __init__(self, data, annif_venv):
        self.annif, self.scheme = annif_venv, cache(partial(read_scheme, data))
        self.set = cache(lambda name: read_set(data / "landscapes" / f"{name}.jsonl"))

    def accuracies(self, system, per_class=None):
        """For each set. Where a system gives several answers, as Annif's backends do, the best on that set counts."""
        found = []
        for name in SETS:
            cuts = [cut for seed in range(DRAWS if per_class else 1) for cut in splits(self.set(name), per_class, seed)]
            truth = np.array([patent.labels[0] for _, held in cuts for patent in held], object)
            found.append(max(100 * np.mean(np.concatenate(labels) == truth) for labels in system(cuts).values()))
        return found

    def compare(self, systems):
        def row(name, system):
            full, few = self.accuracies(system), self.accuracies(system, FEW)
            return [name, *(f"{x:.1f}" for x in (statistics.mean(full), statistics.mean(few), *full))]

        header = ["", "Mean", f"Mean, {FEW} a class", *(name.replace("_", " ") for name in SETS)]
        table(header, (row(name, system) for name, system in systems.items()))

    def peers(self):
        systems = {"TF-IDF + SVM": svm, "The paper's pair": partial(ours, Recipe.read("paper-published"), NO_SCHEME)}
        self.compare(systems | ({"Annif": partial(annif, self.annif)} if self.annif else {}))

    def recipes(self):
        systems = {}
        for name in "default", "fast", "accurate", "codes-only":
            systems[f"`{name}`"] = partial(ours, Recipe.read(name), NO_SCHEME)
            if name != "fast":
                systems[f"`{name}`, scheme"] = partial(ours, Recipe.read(name), self.scheme())
        self.compare(systems)

    def learners(self):
        """What a recipe loses without each learner, in accuracy and in log loss, with all labels."""

        def measures(recipe, *left_out):
            kept = {name: learner for name, learner in recipe.learners.items() if name not in left_out}
            recipe, found = recipe.model_copy(update={"learners": kept}), []
            for name in SETS:
                folds = predicted(recipe, NO_SCHEME, list(splits(self.set(name))))
                pairs = [pair for fold in folds for pair in zip(fold.results(), fold.patents, strict=True)]
                right = [result.get("label") == patent.labels[0] for result, patent in pairs]
                given = [(result.get("probabilities") or {}).get(patent.labels[0]) for result, patent in pairs]
                found.append((100 * np.mean(right), -np.log([p + 1e-6 for p in given if p is not None]).mean()))
            return np.mean(found, axis=0)

        def rows(name, groups):
            recipe = Recipe.read(name)
            whole = measures(recipe)
            for group in groups:
                accuracy, loss = whole - measures(recipe, *group)
                yield [f"`{name}`", ", ".join(group), f"{accuracy:+.2f}", f"{loss:+.4f}"]

        trees = ("cpc-tree", "ipc-tree")
        single = [(name,) for name in Recipe.read("default").learners if name not in (*trees, "scheme-titles")]
        groups = {"default": [*single, trees], "codes-only": [trees]}
        table(["Recipe", "Learner", "Accuracy", "Log loss"], (row for item in groups.items() for row in rows(*item)))

    def calibration(self):
        """`default` on `biomedical`, trained with every field and classifying with fewer."""
        cuts, recipe = list(splits(self.set("biomedical"))), Recipe.read("default")
        models = [fit(Dataset.of(train, NO_SCHEME), recipe) for train, _ in cuts]

        def row(removed):
            blank = {name: Patent._field_defaults[name] for name in removed}
            helds = [[patent._replace(**blank) for patent in held] for _, held in cuts]
            found = score([model.predict(held) for model, held in zip(models, helds, strict=True)])
            figures = f"{100 * found['accuracy']:.1f}", found["abstained"], f"{found['calibration_error']:.3f}"
            return [", ".join(removed) or "nothing", *figures]

        each = [(), ("title",), ("abstract",), ("cpc",), ("ipc",)]
        several = [("cpc", "ipc"), ("title", "abstract"), ("abstract", "cpc", "ipc")]
        table(["Removed", "Accuracy", "No label", "Calibration error"], map(row, each + several))

    def multi_label(self):
        cuts = list(splits(self.set("solar_multilabel")))
        marks = MultiLabelBinarizer().fit(patent.labels for patent, _ in self.set("solar_multilabel"))
        truth = marks.transform(patent.labels for _, held in cuts for patent in held)
        peer = make_pipeline(TfidfVectorizer(sublinear_tf=True), OneVsRestClassifier(LinearSVC(random_state=0)))
        words = partial(map, lambda patent: annif_peer.annif_text(patent._asdict()))
        by_peer = [peer.fit(words(a), marks.transform(p.labels for p in a)).predict(words(b)) for a, b in cuts]
        said = {"TF-IDF + SVM, with the codes as words": np.vstack(by_peer)}
        for name in "default", "accurate":
            folds = predicted(Recipe.read(name), NO_SCHEME, cuts)
            said[f"`{name}`"] = marks.transform(labels for fold in folds for labels in fold.labels)
        f1 = partial(f1_score, truth, zero_division=0)
        rows = ([name, *(f"{100 * f1(own, average=a):.1f}" for a in ("micro", "macro"))] for name, own in said.items())
        table(["", "Micro-F1", "Macro-F1"], rows)


if __name__ == "__main__":
    parts = ["peers", "recipes", "learners", "calibration", "multi-label"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=Path, metavar="VENV", help="a virtual environment with Annif 1.5")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    bench = Bench(args.data, args.annif and args.annif.resolve())
    with threadpool_limits(1):
        for part in args.only:
            getattr(bench, part.replace("-", "_"))()
