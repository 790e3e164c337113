"""How good the sort is, which labels to check again, and whether to stop. The command line's report says the same."""

from collections.abc import Sequence
from typing import Any

from patentcat.model.model import Model
from patentcat.model.predictions import Predictions
from patentcat.model.views.base import with_abstract
from patentcat.patent import Patent
from patentcat_projects.schemas.projects import Estimate, Scores
from patentcat_projects.store.results import Review
from patentcat_projects.store.snapshot import Snapshot
from patentcat_training.cross_validation import CrossValidated
from patentcat_training.evaluation.intervals import share
from patentcat_training.evaluation.scores import weakest_with_errors
from patentcat_training.labelling.screening import screening_status, sentences
from patentcat_training.report.curve import learning_curve
from patentcat_training.report.outcomes import Outcomes
from patentcat_training.report.summary import is_enough, next_step

_FIRST_SORT = "This is a first sort, with too few labels to measure it. Label the patents that are offered."
_MOST_DOUBTED = 500


def review(
    view: Snapshot, patents: Sequence[Patent], found: Predictions | None, trained: tuple[Model, CrossValidated] | None
) -> Review:
    """`found` is the model's word on all the patents. Finding more of a category can start without a model."""
    scores, doubtful, sample = Scores(advice=_FIRST_SORT if found else ""), list[int](), None
    if trained and trained[1].held_out:
        model, tested = trained
        outcomes, sample = Outcomes(tested.held_out, model.scores["classes"]), model.scores.get("sample")
        curve = {} if view.state.find else dict(learning_curve(tested.fitted.data))
        scores = _scores(outcomes, model.scores | curve)
        suspects = {_identity(outcomes.patents[suspect.row]) for suspect in outcomes.suspects(_MOST_DOUBTED)}
        doubtful = [number for number in view.labels if _identity(patents[number]) in suspects]
    if view.state.find:
        # Accuracy on patents that were offered for being the likeliest says nothing of the rest.
        scores.accuracy, scores.weakest = scores.accuracy if sample else None, None
        status = screening_status(patents, view.state.find, model=found, groups=view.index.families)
        scores.stop, scores.advice = status["reached"], " ".join(sentences(status | {"threshold": None}))
        if status["remaining"] is not None and (so_far := status["found"]):
            scores.recall = Estimate(
                value=so_far / (so_far + status["remaining"]),
                low=so_far / (so_far + status["at_most"]),
                high=1,
                method="From the rate at which the offered patents are still turning out to be wanted.",
            )
    return Review(view.state.revision, scores.model_dump(), doubtful, sample)


def _scores(outcomes: Outcomes, scores: dict[str, Any]) -> Scores:
    if estimates := scores.get("estimates"):
        accuracy, method = estimates["accuracy"], f"From a random sample of {estimates['sample']:,} patents."
        if not estimates["unlabelled"]:
            method += " It says nothing of exports that were added since."
    else:
        accuracy = share(int(outcomes.right.sum()), len(outcomes.patents))
        method = f"From {len(outcomes.patents):,} labelled patents, held out in turn. {scores['basis']}"
    return Scores(
        accuracy=Estimate(**accuracy, method=method) if accuracy else None,
        weakest=weakest_with_errors(scores),
        stop=is_enough(scores),
        advice=next_step(outcomes, scores, "the doubtful labels"),
    )


def _identity(patent: Patent) -> object:
    """Training settles a patent's codes, and leaves these as they are."""
    return patent.id, patent.title, with_abstract(patent).abstract
