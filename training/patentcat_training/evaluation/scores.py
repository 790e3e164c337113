"""How good some predictions are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from patentcat.categories import Categories
from patentcat.kernels.arrays import Bools, Floats
from patentcat.model.predictions import Predictions
from patentcat_training.evaluation.intervals import bounds
from patentcat_training.evaluation.judged import Judged
from patentcat_training.evaluation.parents import unjudged

NO_SCORES = "No scores yet: there are too few labels to test the model on. Label some patents of each category."
_BINS = 10
_RANKS = (1, 3, 5)


def score(folds: Sequence[Predictions]) -> dict[str, Any]:
    """Scores over labelled patents' predictions. A patent that got no label counts as wrong.

    Macro-F1 is over the classes that some of these patents belong to.
    """
    model, found = folds[0].model, Judged(folds)
    truth, chosen = found.truth, found.chosen
    judged = ~unjudged(folds, len(found.classes))
    by_class = _by_class(found.classes, truth & judged, chosen & judged)
    f1 = [row["f1"] for row in by_class.values() if row["support"]]
    scores: dict[str, Any] = {
        "patents": len(found.labels),
        "abstained": int((~found.answered).sum()),
        "off_topic": sum(int(fold.off_topic.sum()) for fold in folds),
        "accuracy": float(found.right.mean()),
        "micro_f1": micro_f1(truth, chosen),
        "macro_f1": float(np.mean(f1)) if f1 else 0.0,
        "calibration_error": calibration_error(np.concatenate([f.confidence for f in folds]), found.right),
        "classes": by_class,
    }
    if parents := model.categories.parents:
        within = (np.column_stack([side[:, at].any(axis=1) for at in parents.values()]) for side in (truth, chosen))
        scores["parents"] = _by_class(list(parents), *within)
    scores |= ranking_scores(found.probabilities, found.labels, found.categories)
    if all(fold.breakdown is not None for fold in folds):
        scores["learners"] = _learners(folds, truth)
    return scores


def _by_class(names: Sequence[str], truth: Bools, chosen: Bools) -> dict[str, dict[str, float]]:
    hits, said, support = (truth & chosen).sum(axis=0), chosen.sum(axis=0), truth.sum(axis=0)
    precision, recall, f1 = hits / said.clip(1), hits / support.clip(1), f1_score(hits, said, support)
    return {
        name: {"precision": float(p), "recall": float(r), "f1": float(f), "support": int(count)}
        for name, p, r, f, count in zip(names, precision, recall, f1, support, strict=True)
    }


def ranking_scores(probabilities: Floats, labels: Sequence[Sequence[str]], categories: Categories) -> dict[str, Any]:
    """Scores of the k likeliest classes: against each patent's main label, its first, and against all its labels.

    Precision and recall at k are means over the patents that have a label, and F1 is that of the two means.
    """
    sizes = np.array([len(set(names)) for names in labels])
    rows = np.flatnonzero(sizes)[:, None]
    if not len(rows):
        return {}
    ranked = np.argsort(-probabilities[rows[:, 0]], axis=1, kind="stable")[:, : max(_RANKS)]
    said = probabilities[rows, ranked] > 0  # Not so for an abstention, or for a label that the model lacks.
    is_main = categories.indicators([names[:1] for names in labels])[rows, ranked] & said
    is_any = categories.indicators(labels)[rows, ranked] & said
    top = {k: float(is_main[:, :k].any(axis=1).mean()) for k in _RANKS}
    at_k = {}
    for k in _RANKS:
        hits = is_any[:, :k].sum(axis=1, keepdims=True)
        precision, recall = float(hits.mean() / k), float((hits / sizes[rows]).mean())
        f1 = 2 * precision * recall / (precision + recall or 1)
        at_k[str(k)] = {"precision": precision, "recall": recall, "f1": f1}
    wipo = {"top_prediction": top[1], "all_categories": at_k["1"]["precision"], "three_guesses": top[3]}
    return {"top1": top[1], "top5": top[5], "at_k": at_k, "wipo": wipo}


def calibration_error(confidence: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, in ten equal bins. Patents with no confidence are left out."""
    answered = ~np.isnan(confidence)
    bins = (confidence[answered] * _BINS).astype(int).clip(max=_BINS - 1)
    return float(np.abs(np.bincount(bins, (confidence - right)[answered])).sum() / max(len(bins), 1))


def f1_score(hits: Any, said: Any, support: Any) -> Any:
    """From counts, or arrays of counts: of right labels, of labels given, and of true labels."""
    return 2 * hits / np.maximum(said + support, 1)


def micro_f1(truth: Bools, chosen: Bools) -> float:
    return float(f1_score((truth & chosen).sum(), chosen.sum(), truth.sum()))


def break_even(scores: Floats, known: Bools, targets: Floats, categories: Categories) -> float:
    """A score that needs no thresholds, for comparing settings. Abstaining counts as wrong.

    With one label a patent it is accuracy. With several it is F1 at the cut that gives as many labels as are true.
    """
    if not categories.multi_label:
        return float((targets[np.arange(len(targets)), scores.argmax(axis=1)] * known).sum() / max(len(targets), 1))
    said = np.argsort(-scores[known], axis=None, kind="stable")[: int(targets.sum())]
    return float(f1_score(targets[known].ravel()[said].sum(), len(said), targets.sum()))


def _learners(folds: Sequence[Predictions], truth: Bools) -> dict[str, dict[str, float]]:
    """Each learner's micro-F1 on the patents on which it did not abstain, and the share of those."""
    pairs: dict[str, list[tuple[Bools, Bools]]] = {}
    ends = np.cumsum([len(fold.patents) for fold in folds])
    for fold, fold_truth in zip(folds, np.split(truth, ends[:-1]), strict=True):
        assert fold.breakdown is not None
        for name, views, known in zip(fold.model.ensemble.members, fold.breakdown, fold.known, strict=True):
            best = np.arange(views.shape[1]) == views.argmax(axis=1)[:, None]
            chosen = views >= fold.thresholds if fold.model.multi_label else best
            unknown = ((0, 0), (0, truth.shape[1] - views.shape[1]))
            pairs.setdefault(name, []).append((fold_truth[known], np.pad(chosen[known], unknown)))
    scores = {}
    for name, by_fold in pairs.items():
        wanted, chosen = (np.vstack(side) for side in zip(*by_fold, strict=True))
        scores[name] = {"micro_f1": micro_f1(wanted, chosen), "coverage": len(wanted) / len(truth)}
    return scores


def headline(scores: dict[str, Any], categories: Categories) -> str:
    first = f"Micro-F1 {scores['micro_f1']:.1%}" if categories.multi_label else f"Accuracy {scores['accuracy']:.1%}"
    abstained = (
        f" {scores['abstained']:,} got no label, for want of evidence or as off topic." if scores["abstained"] else ""
    )
    return f"{first}, macro-F1 {scores['macro_f1']:.1%}, on {scores['patents']:,} patents.{abstained}"


def class_size(row: dict[str, Any]) -> int:
    """In a large training set, only some of a class's patents are scored."""
    return int(row.get("labelled", row["support"]))


def class_table(scores: dict[str, Any]) -> list[list[str]]:
    """A header, then a row for each class and each parent."""
    return [["class", "patents", "precision", "recall", "F1"]] + [
        [name, f"{class_size(row):,}"]
        + [f"{row[measure]:.1%}" if row["support"] else "–" for measure in ("precision", "recall", "f1")]
        for name, row in (scores["classes"] | scores.get("parents", {})).items()
    ]


def weakest(scores: Mapping[str, Any]) -> list[str]:
    """The classes that were scored, the weakest first: by the highest F1 that the evidence leaves likely."""

    def at_best(name: str) -> float:
        row = scores["classes"][name]
        return float(bounds(row["f1"] * row["support"], row["support"])[1])

    return sorted((name for name, row in scores["classes"].items() if row["support"]), key=at_best)


def weakest_with_errors(scores: Mapping[str, Any]) -> str | None:
    """The weakest class on which the model is ever wrong."""
    return next((name for name in weakest(scores) if scores["classes"][name]["f1"] < 1), None)
