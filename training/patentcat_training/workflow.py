"""The one call that trains: it reads, fits, scores, publishes and reports, for every interface."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from patentcat.bundles.store import Store, check_name
from patentcat.errors import CancelledError
from patentcat.files.reader import Columns, File, Input
from patentcat.model.model import Model
from patentcat.settings import Settings
from patentcat_training.cross_validation import CrossValidated, PoolClassifier, cross_validate
from patentcat_training.data.categories import CategorySource, read_categories
from patentcat_training.data.reading import Labelled, Source
from patentcat_training.data.scheme_install import chosen_scheme
from patentcat_training.fitting.descriptions.meanings import unclear
from patentcat_training.labelling.screening import screening_status, searched_for, sentences
from patentcat_training.recipes.recipe import Recipe
from patentcat_training.report.assessment import assess
from patentcat_training.report.card import write_card
from patentcat_training.report.document import training_report
from patentcat_training.report.saving import check_report, save_report


class Flag(Protocol):
    def is_set(self) -> bool: ...


def train(
    source: Source,
    name: str | None = "mine",
    models: File | None = None,
    recipe: File = "default",
    *,
    categories: CategorySource | None = None,
    labels: Input | None = None,
    columns: Columns | None = None,
    target: str = "labels",
    scheme: File | None = None,
    encoder: str | None = None,
    seed: int = 0,
    about: str = "",
    model_labelled: bool = False,
    report: File | bool = False,
    tell: Callable[[str], object] = lambda note: None,
    progress: Callable[[int, int], object] = lambda done, total: None,
    cancel: Flag | None = None,
    classify_pool: PoolClassifier | None = None,
    on_tested: Callable[[CrossValidated], object] = lambda tested: None,
) -> Model:
    """Train on files, a table or a list of patents, and store the model as the next version of `name`.

    With `categories`, a file, a table or a list of `Category`, no patent needs a label. Until there are labels to
    test it on, the model's `scores` are empty.

    With `name=None`, nothing is stored. `report` is a file, or True for one in the folder of models. `tell` is given
    each thing that the user should know. Setting `cancel`, such as a `threading.Event`, raises `CancelledError` at
    the next step. `classify_pool` lets a caller use the model before it is tested, and `on_tested` is given the
    held-out predictions. The other arguments are the options of `patentcat train`.
    """
    store = Store.open(Settings.read(models=models), writing=True)
    check_name("model" if name is None else name)
    report_path = None if isinstance(report, bool) else check_report(Path(report))
    plan, known = Recipe.read(Path(recipe) if not isinstance(recipe, str) else recipe), chosen_scheme(scheme)
    plan = plan.with_encoder(encoder) if encoder else plan
    described = [] if categories is None else read_categories(categories)
    labelled = Labelled(source, labels, columns, tell, described)
    data = labelled.dataset(target, known)
    if name:
        store.check_writable(name)

    def step(done: int, total: int) -> None:
        progress(done, total)
        if cancel is not None and cancel.is_set():
            raise CancelledError("The training was cancelled.")

    for warning in unclear(data):
        tell(f"Warning: {warning}")
    tested = cross_validate(data, plan, known, seed, step, classify_pool)
    on_tested(tested)
    scores = assess(tested, with_curve=bool(report))
    if not scores and (category := searched_for(data.patents)):
        tell(" ".join(sentences(screening_status([*data.patents, *data.pool], category))))
    model = tested.fitted.model(name or "model", scores, keep_labels=not model_labelled)
    if name:
        model = store.publish(model, lambda model, folder: write_card(model, folder, data.patents, about))
    if report:
        # The report quotes titles, so it stays out of the bundle, which may be shared.
        default = store.root / f"{model.name}-{model.version}-report.html"
        save_report(report_path, default, lambda path: training_report(path, model, tested, labelled), tell)
    return model
