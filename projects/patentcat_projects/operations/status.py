"""A project's counts and progress."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from patentcat.errors import PatentcatError
from patentcat.hierarchy import ancestors
from patentcat.kernels.arrays import Bools
from patentcat.service.schemas import ModelVersion
from patentcat_projects.schemas import projects as shapes
from patentcat_projects.store.database import FILE, transaction
from patentcat_projects.store.labels import judgements
from patentcat_projects.store.patents import StoredExport, read_exports
from patentcat_projects.store.results import Outcome, read_result
from patentcat_projects.store.shelf import Shelf, name_of, size_of
from patentcat_projects.store.snapshot import Labels, Snapshot, snapshot


def list_projects(shelf: Shelf) -> shapes.ProjectList:
    found = [_summary(name, folder) for name, folder in shelf.folders().items()]
    return shapes.ProjectList(projects=sorted(found, key=lambda project: project.changed, reverse=True))


def describe(folder: Path, trouble: str | None = None) -> shapes.Project:
    """`trouble` is a failure of training that could not be stored."""
    with snapshot(folder) as view:
        exports, outcome = read_exports(view.database), read_result(view.database, Outcome, view.state)
    state, labelled, predicted = view.state, _counts(Counter(view.labels.values()).items()), _predicted(view)
    over = outcome if outcome and outcome.revision == state.revision else None
    if over:
        training = shapes.Training(state="waiting" if over.message else "idle", message=over.message)
    else:
        training = shapes.Training(
            state="paused" if state.paused else "failed" if trouble else "running", message=trouble
        )
    return shapes.Project(
        name=name_of(folder),
        revision=state.revision,
        categories_revision=state.categories_revision,
        sorted_revision=view.sort.revision if view.sort else None,
        up_to_date=bool(over and view.sort and view.sort.revision == state.revision),
        patents=len(view),
        families=len(np.unique(view.index.families)),
        labelled=len(view.labels),
        skipped=int(view.skipped.sum()),
        off_topic=int(view.off_topic.sum()),
        doubtful=int(view.doubtful.sum()),
        categories=[
            shapes.CategoryCounts(
                name=category.name,
                description=category.description,
                keywords=list(category.keywords),
                codes=list(category.codes),
                parent=next(reversed(ancestors(category.name)), None),
                labelled=labelled[category.name],
                predicted=predicted[category.name],
            )
            for category in state.categories
        ],
        find=state.find,
        multi_label=state.multi_label,
        exports=[describe_export(view, number, export) for number, export in exports.items()],
        training=training,
        scores=shapes.Scores(**view.review.scores) if view.review else shapes.Scores(),
        published=ModelVersion(name=state.published[0], version=state.published[1]) if state.published else None,
    )


def describe_export(view: Snapshot, number: int | None, export: StoredExport) -> shapes.Export:
    return shapes.Export(
        number=number,
        file=export.file,
        added=export.added,
        patents=export.patents,
        new_patents=int((view.index.exports == number).sum()),
        new_families=int(_first_of_families(view, number).sum()),
        labels=export.labels,
        notes=export.notes,
    )


def _first_of_families(view: Snapshot, export: int | None) -> Bools:
    found: Bools = view.mask(np.unique(view.index.families, return_index=True)[1]) & (view.index.exports == export)
    return found


def _predicted(view: Snapshot) -> Counter[str]:
    sets = view.sort.label_sets if view.sort else []
    sizes = np.bincount(view.guesses[(view.guesses >= 0) & ~view.labelled], minlength=len(sets))
    return _counts(zip(sets, sizes.tolist(), strict=True))


def _counts(sizes: Iterable[tuple[Labels, int]]) -> Counter[str]:
    """A parent counts its children's patents."""
    counts = Counter[str]()
    for labels, size in sizes:
        counts.update(dict.fromkeys((name for label in labels for name in (label, *ancestors(label))), size))
    return counts


def _summary(name: str, folder: Path) -> shapes.ProjectSummary:
    summary = shapes.ProjectSummary(name=name, patents=0, labelled=0, changed="", bytes=size_of(folder))
    try:
        with transaction(folder) as database:
            summary.patents = database.execute("SELECT count(*) FROM patents").fetchone()[0]
            summary.labelled = sum(said.labels is not None for said in judgements(database).values())
        summary.changed = datetime.fromtimestamp((folder / FILE).stat().st_mtime, UTC).isoformat(timespec="seconds")
    except (PatentcatError, OSError) as error:
        summary.problem = str(error)
    return summary
