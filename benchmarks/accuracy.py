"""Accuracy on the eleven landscapes, each fold predicted by a model of the other four, beside the peers.

python benchmarks/accuracy.py [--annif VENV] [--setfit VENV] [--only peers recipes ...] [--recipes default ...]
"""

import argparse
import random
import statistics
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import annif_peer
import numpy as np
import platformdirs
import setfit_peer
import svm_peer
from landscapes import DATA, SETS, read_scheme, read_set, splits, table
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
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

FEW, DRAWS = (5, 20), 3
"""Few labels are this many a class, drawn at random from the training folds this many times."""
RECIPES = "default", "default+scheme", "fast", "accurate", "codes-only"


def svm(cuts):
    return {"svm": svm_peer.predictions(cuts)}


def accuracy(cuts, labels):
    truth = np.array([patent.labels[0] for _, held in cuts for patent in held], object)
    return 100 * np.mean(np.concatenate(labels) == truth)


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
    def __init__(self, args):
        self.args, self.scheme = args, cache(partial(read_scheme, args.data))
        self.set = cache(lambda name: read_set(args.data / "landscapes" / f"{name}.jsonl"))

    def accuracies(self, system, per_class=None):
        """For each set. Where a system gives several answers, as Annif's backends do, the best on that set counts."""
        found = []
        for name in self.args.sets:
            cuts = [cut for seed in range(DRAWS if per_class else 1) for cut in splits(self.set(name), per_class, seed)]
            found.append(max(accuracy(cuts, labels) for labels in system(cuts).values()))
        return found

    def compare(self, systems):
        def row(name, system):
            *few, full = (self.accuracies(system, per_class) for per_class in (*FEW, None))
            return [name, *(f"{x:.1f}" for x in (*map(statistics.mean, (*few, full)), *full))]

        header = ["", *(f"{count} a class" for count in FEW), "All", *self.args.sets]
        table(header, (row(name, system) for name, system in systems.items()))

    def peers(self):
        systems = {"TF-IDF + SVM": svm, "The paper's pair": partial(ours, Recipe.read("paper-published"), NO_SCHEME)}
        self.compare(systems | ({"Annif": partial(annif, self.args.annif.resolve())} if self.args.annif else {}))

    def setfit(self):
        """On fewer cuts than the rest, and so beside the others on just those: one draw of 20 a class."""
        if not self.args.setfit:
            return
        folder = platformdirs.user_cache_path("patentcat") / "setfit"
        systems = {
            "SetFit": lambda cuts: [*setfit_peer.predictions(self.args.setfit, folder, cuts, self.args.setfit_steps)],
            "TF-IDF + SVM": svm_peer.predictions,
            "`default`": lambda cuts: ours(Recipe.read("default"), NO_SCHEME, cuts)["patentcat"],
        }

        def rows():
            found = []
            for name in self.args.sets:
                cuts = list(splits(self.set(name), 20))[: self.args.setfit_folds]
                found.append([accuracy(cuts, system(cuts)) for system in systems.values()])
                yield [name, *(f"{x:.1f}" for x in found[-1])]
            yield ["Mean", *(f"{x:.1f}" for x in np.mean(found, axis=0))]

        table(["20 a class", *systems], rows())

    def recipes(self):
        systems = {}
        for name, _, scheme in (run.partition("+") for run in self.args.recipes):
            system = partial(ours, Recipe.read(name), self.scheme() if scheme else NO_SCHEME)
            systems[f"`{name}`{', scheme' * bool(scheme)}"] = system
        self.compare(systems)

    def rare(self):
        """The sets of two classes, trained on 95 patents of the larger class and 5 of the smaller."""

        def uneven(train, rare):
            train = random.Random(0).sample(train, len(train))
            return [p for p in train if p.labels[0] == rare][:5] + [p for p in train if p.labels[0] != rare][:95]

        def row(smoothing):
            recipe, found = Recipe.read("default"), []
            recipe = recipe.model_copy(update={"fusion": recipe.fusion.model_copy(update={"smoothing": smoothing})})
            for name in self.args.sets:
                sizes = Counter(patent.labels[0] for patent, _ in self.set(name))
                if len(sizes) == 2:
                    rare = min(sizes, key=sizes.get)
                    cuts = [(uneven(train, rare), held) for train, held in splits(self.set(name))]
                    said = np.concatenate(ours(recipe, NO_SCHEME, cuts)["patentcat"]) == rare
                    truth = np.array([patent.labels[0] == rare for _, held in cuts for patent in held])
                    found.append((said[truth].mean(), said[~truth].mean()))
            return [smoothing, *(f"{100 * x:.1f}" for x in np.mean(found, axis=0))]

        usual = Recipe.read("default").fusion.smoothing
        table(["Smoothing", "Recall of the rare class", "Others given that class"], map(row, (0, usual)))

    def learners(self):
        """What a recipe loses without each learner, in accuracy and in log loss, with all labels."""

        def measures(recipe, *left_out):
            kept = {name: learner for name, learner in recipe.learners.items() if name not in left_out}
            recipe, found = recipe.model_copy(update={"learners": kept}), []
            for name in self.args.sets:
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
        single = [
            (name,)
            for name in Recipe.read("default").learners
            if name not in (*trees, "scheme-titles", "concept-titles")
        ]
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
        peer = OneVsRestClassifier(LinearSVC(random_state=0))
        by_peer = [
            peer.fit(known, marks.transform(patent.labels for patent in train)).predict(held)
            for (train, _), (known, held) in zip(cuts, svm_peer.features(cuts), strict=True)
        ]
        said = {"TF-IDF + SVM": np.vstack(by_peer)}
        for name in "default", "accurate":
            folds = predicted(Recipe.read(name), NO_SCHEME, cuts)
            said[f"`{name}`"] = marks.transform(labels for fold in folds for labels in fold.labels)
        f1 = partial(f1_score, truth, zero_division=0)
        rows = ([name, *(f"{100 * f1(own, average=a):.1f}" for a in ("micro", "macro"))] for name, own in said.items())
        table(["", "Micro-F1", "Macro-F1"], rows)


if __name__ == "__main__":
    parts = ["peers", "setfit", "recipes", "rare", "learners", "calibration", "multi-label"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--annif", type=Path, metavar="VENV", help="a virtual environment with Annif 1.5")
    parser.add_argument("--setfit", type=Path, metavar="VENV", help="a virtual environment with SetFit 1.2")
    parser.add_argument("--setfit-steps", type=int, default=50, help="of fine-tuning, each on 16 pairs")
    parser.add_argument("--setfit-folds", type=int, default=1)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--recipes", nargs="+", default=RECIPES, help="names or files, with +scheme to use the scheme")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    bench = Bench(args)
    with threadpool_limits(1):
        for part in args.only:
            getattr(bench, part.replace("-", "_"))()
