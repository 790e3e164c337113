"""A project's landscape. It is worked out when it is first asked for, and kept until the project changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from patentcat.bulk.drift import unlike_training
from patentcat.categories import Categories
from patentcat.errors import ConflictError, NotFoundError
from patentcat.files.labels.label_names import UNDECIDED
from patentcat_projects.operations.categories import CategoryNames, tidied
from patentcat_projects.schemas.patents import ApplicantMerges, ThemeCategory
from patentcat_projects.schemas.projects import Category, News
from patentcat_projects.store.drafts import draft_model, draft_probabilities
from patentcat_projects.store.patents import read_exports
from patentcat_projects.store.shelf import name_of
from patentcat_projects.store.snapshot import Snapshot, remembered, snapshot
from patentcat_projects.store.state import editing, revising

if TYPE_CHECKING:
    from patentcat_projects.landscape.build import Analysis, Guesses


class Analysed(NamedTuple):
    view: Snapshot
    analysis: "Analysis"


def analysis_of(folder: Path) -> Analysed:
    from patentcat_projects.landscape.build import analyse
    from patentcat_training.evaluation.estimates import sample_for

    with snapshot(folder) as view:
        patents, title = view.patents(), name_of(folder)
    if not patents:
        raise ConflictError("The project has no patents yet. Add an export.")

    def compute() -> Analysed:
        named = [p if p.id == id_ else p._replace(id=id_) for p, id_ in zip(patents, view.index.ids, strict=True)]
        model, record = draft_model(view), view.review and view.review.sample
        sample = (
            sample_for(model.model_copy(update={"scores": {"sample": record}}), patents) if model and record else ()
        )
        return Analysed(view, analyse(named, _guesses(view, range(len(view))), view.state.applicants, title, sample))

    return remembered(folder, "landscape", (_stage(view), title, view.review and view.review.revision), compute)


def behind(folder: Path, filters: Mapping[str, Any]) -> tuple[Snapshot, list[int]]:
    """The patents behind a bar or a cell. Only a theme needs the whole landscape, with its map."""
    from patentcat_projects.landscape.applicants import merged_names
    from patentcat_projects.landscape.build import select
    from patentcat_projects.landscape.decisions import Family, decide

    if "theme" in filters:
        view, analysis = analysis_of(folder)
        return view, analysis.select(**filters)
    with snapshot(folder) as view:
        patents = view.patents()

    def names() -> dict[str, str]:
        return merged_names(Counter(name for patent in patents for name in patent.applicants), view.state.applicants)

    def families() -> list[Family]:
        applicants = remembered(folder, "applicants", (view.state.patents_revision, view.state.applicants), names)
        return decide(patents, _guesses(view, range(len(view))), applicants, view.index.families)

    return view, select(remembered(folder, "families", _stage(view), families), {}, **filters)


def news(folder: Path, export: int) -> News:
    """As `classify --since` counts it, against the exports that came before."""
    from patentcat_projects.landscape.monitoring import NEW_FAMILY, NEW_MEMBER, SET_ASIDE, find_news
    from patentcat_projects.operations.likeness import unlike_earlier

    with snapshot(folder) as view:
        if export not in read_exports(view.database):
            raise NotFoundError(f"There is no export {export}.")
        patents, exports = view.patents(), view.index.exports.tolist()
    numbers = {id(patents[number]): number for number, first in enumerate(exports) if first == export}
    earlier = [patent for patent, first in zip(patents, exports, strict=True) if first < export]
    given = [patents[number] for number in numbers.values()]
    found = find_news(earlier, given, lambda new: _guesses(view, [numbers[id(patent)] for patent in new]))
    by_category, set_aside = found.by_category(NEW_FAMILY), len(found.families[SET_ASIDE])
    return News(
        families=len(found.families[NEW_FAMILY]) + set_aside,
        unsorted=by_category.pop(UNDECIDED, 0),
        by_category=dict(by_category.most_common()),
        off_topic=set_aside,
        known_families=len(found.families[NEW_MEMBER]),
        warning=unlike_training(int(view.off_topic[list(numbers.values())].sum()), len(given))
        or unlike_earlier(earlier, given),
    )


def fragment(folder: Path) -> str:
    from patentcat_projects.landscape import html

    return html.fragment(analysis_of(folder).analysis.landscape)


def write_document(folder: Path, stream: IO[bytes]) -> None:
    from patentcat_projects.landscape import html

    stream.write(html.document(analysis_of(folder).analysis.landscape).encode())


def write_workbook(folder: Path, stream: IO[bytes]) -> None:
    from patentcat_projects.landscape import workbook

    workbook.write_workbook(stream, analysis_of(folder).analysis)


def merge_applicants(folder: Path, given: ApplicantMerges) -> ApplicantMerges:
    """Gives all the corrections that the project now has."""
    with editing(folder) as state:
        names = {**state.applicants, **given.names}
        state.applicants = {spelling: name.strip() for spelling, name in names.items() if name and name.strip()}
    return ApplicantMerges(names={**state.applicants})


def adopt_theme(folder: Path, given: ThemeCategory) -> None:
    themes = analysis_of(folder).analysis.landscape.themes
    if given.theme >= len(themes):
        raise NotFoundError(f"The landscape has no theme {given.theme}. It may have changed: look at it again.")
    theme = themes[given.theme]
    [category] = tidied([Category(name=given.name or theme.name, keywords=theme.words)])
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        before = len(state.categories)
        CategoryNames(state).adopt([category.name])
        if len(state.categories) == before:
            raise ConflictError(f"There is a category {category.name!r} already. Give the theme another name.")
        state.categories[-1] = category


def _stage(view: Snapshot) -> object:
    return view.state.revision, view.sort and view.sort.model, view.state.applicants


def _guesses(view: Snapshot, numbers: Sequence[int]) -> "Guesses":
    from patentcat_projects.landscape.build import Guesses

    model, table, rows = draft_model(view), draft_probabilities(view), list(numbers)
    if not model or table is None:
        return Guesses(Categories(names=()), [None] * len(rows), np.zeros((len(rows), 0)), view.mask([])[rows])
    return Guesses(model.categories, list(map(view.guess, rows)), table[rows], view.off_topic[rows])
