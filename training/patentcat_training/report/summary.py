"""The plain sentences that open a report: how good the model is, where it is weak, and what to do next."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from patentcat_training.evaluation.intervals import in_words, share
from patentcat_training.evaluation.scores import class_size, weakest_with_errors
from patentcat_training.report.acceptance import MARKS, overall, what_is_missed
from patentcat_training.report.outcomes import Outcomes

_ENOUGH_IN_CLASS, _MOST_NAMED = 20, 3
_SMALL_GAINS = ("a little", "hardly")


def summary(found: Outcomes, scores: Mapping[str, Any], *, picked: bool = False) -> list[str]:
    """With `picked`, the patents were chosen to teach the model, and their scores say little of the export."""
    return [_how_good(found, scores, picked), _weakness(found, scores, picked), _reading(found, picked)]


def _how_good(found: Outcomes, scores: Mapping[str, Any], picked: bool) -> str:
    gets = "gets every label right on" if found.multi_label else "is right on"
    if estimates := scores.get("estimates"):
        return (
            f"Going by a random sample of {estimates['sample']:,} patents, the model {gets} about"
            f" {in_words(estimates['accuracy'])} of the rest of your export."
        )
    accuracy = share(int(found.right.sum()), len(found.patents))
    assert accuracy
    sentence = f"The model {gets} {in_words(accuracy)} of {len(found.patents):,} labelled patents"
    sizes = found.truth.sum(axis=0)
    if found.multi_label:
        sentence += f", and finds {found.hits.sum() / max(sizes.sum(), 1):.0%} of the labels"
    elif (sizes > 0).sum() > 1 and found.right.sum() <= sizes.max():
        sentence += f", which is no better than calling them all “{found.classes[sizes.argmax()]}”"
    if picked:
        return f"{sentence}; these were picked to teach it, so its scores on them are not those on your export."
    return f"{sentence}; expect that only of an export with a like mix of patents."


def _weakness(found: Outcomes, scores: Mapping[str, Any], picked: bool) -> str:
    name = weakest_with_errors(scores)
    if name is None:
        return "It makes no mistake on any class here."
    at = found.classes.index(name)
    size, hits, said = (int(table[:, at].sum()) for table in (found.truth, found.hits, found.chosen))
    where = "Among the labelled patents, which are not typical, it" if picked else "It"
    sentence = f"{where} is weakest on “{name}”: it finds {hits:,} of {size:,}"
    if said > hits:
        sentence += f", and wrongly adds {said - hits:,}"
    instead = (found.chosen & ~found.truth)[found.truth[:, at] & ~found.chosen[:, at]].sum(axis=0)
    if len(found.classes) > 2 and instead.max() > 1:
        sentence += f"; {instead.max():,} of those missed go to “{found.classes[int(np.argmax(instead))]}”"
    return f"{sentence}."


def _reading(found: Outcomes, picked: bool) -> str:
    if not (safe := overall(found, MARKS[0])):
        return f"No one probability is yet shown to give {MARKS[0]:.0%} right in all classes, so check what it says."
    sentence = f"For {MARKS[0]:.0%} right, take its word from a probability of {safe.threshold:.3f} up"
    effects = [] if picked else [f"covers {safe.accepted / len(found.patents):.0%} of these patents"]
    if safe.missed.any():
        effects.append(f"misses {what_is_missed(found, safe.missed, most=1)}")
    return sentence + (f", which {' and '.join(effects)}" if effects else "") + "."


def is_enough(scores: Mapping[str, Any]) -> bool:
    """Whether `next_step` advises against more labels."""
    smallest = min(map(class_size, scores["classes"].values()))
    return smallest >= _ENOUGH_IN_CLASS and scores.get("more_labels") in _SMALL_GAINS


def next_step(
    found: Outcomes, scores: Mapping[str, Any], suspects: str = "the labels that the report lists as likely to be wrong"
) -> str:
    """For a model in training. `suspects` says where the user finds the doubtful labels."""
    sizes = {name: class_size(row) for name, row in scores["classes"].items()}
    thin = sorted((name for name in sizes if sizes[name] < _ENOUGH_IN_CLASS), key=sizes.__getitem__)
    if thin:
        names = ", ".join(f"“{name}” ({sizes[name]})" for name in thin[:_MOST_NAMED])
        more = f" and {len(thin) - _MOST_NAMED:,} more classes" if len(thin) > _MOST_NAMED else ""
        return f"Next, label more patents, above all of {names}{more}, until each has {_ENOUGH_IN_CLASS}."
    verdict, doubtful = scores.get("more_labels"), bool(found.suspects(1))
    check = f"check {suspects}"
    if verdict == "yes":
        return "Next, label more patents: the model is still gaining from them."
    if verdict in _SMALL_GAINS:
        gain = "only a little" if verdict == "a little" else "hardly at all"
        return f"Next, {check if doubtful else 'sort your export'}: more labels like these would help {gain}."
    if verdict:
        return "Next, label another round: there are too few labels to tell whether more would help."
    return "Next, sort your export, or label more patents if this is not good enough."
