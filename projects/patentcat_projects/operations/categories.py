"""Naming, renaming, merging and splitting categories. No label is lost on the way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from patentcat.errors import ConflictError, LimitError, NotFoundError, did_you_mean
from patentcat.files.labels.audit import listed
from patentcat.files.labels.label_names import NO_CATEGORY, label_key
from patentcat.hierarchy import ancestors, levels
from patentcat_projects.schemas import projects as shapes
from patentcat_projects.store import labels
from patentcat_projects.store.snapshot import Labels, snapshot
from patentcat_projects.store.state import Category, State, revising

OTHER = "other"


class CategoryNames:
    """A project's categories by any spelling, and a child by its last level alone if no other has that."""

    def __init__(self, state: State) -> None:
        self._state, short = state, Counter(map(_leaf_key, state.names))
        self._known = {_leaf_key(name): name for name in state.names if short[_leaf_key(name)] == 1}
        self._known |= {name_key(name): name for name in state.names}

    def find(self, name: str) -> str:
        if (found := self._known.get(name_key(name))) is None:
            raise NotFoundError(f"There is no category {name!r}.{did_you_mean(name, self._state.names)}")
        return found

    def adopt(self, names: Iterable[str]) -> Labels:
        """Labels in the project's spelling. New names become categories, and several make the project multi-label."""
        found = tuple(dict.fromkeys(self._adopt(name) for name in names if label_key(name) != NO_CATEGORY))
        self._state.multi_label |= len(found) > 1
        return found

    def _adopt(self, name: str) -> str:
        if (key := name_key(name)) not in self._known:
            if len(self._state.categories) >= shapes.MOST_CATEGORIES:
                raise LimitError(
                    f"A project has at most {shapes.MOST_CATEGORIES:,} categories, and {name!r:.60} is one more."
                    " Is that the right column of labels?"
                )
            self._state.categories += tidied([shapes.Category.model_construct(name=name)])
            self._known[key] = self._state.categories[-1].name
        return self._known[key]


def tidied(given: Sequence[shapes.Category]) -> list[Category]:
    """Checked as the command line checks a file of categories."""
    from patentcat_training.data import categories

    named = [categories.Category(_full_name(c), c.description, c.keywords, c.codes) for c in given]
    found = categories.read_categories(named) if named else []
    return [Category(c.name, c.description, tuple(c.keywords), tuple(c.codes)) for c in found]


def set_categories(folder: Path, given: shapes.CategoryList) -> None:
    categories = tidied(given.categories)
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        if given.revision not in (None, state.categories_revision):
            raise ConflictError("Somebody has changed the categories meanwhile. Look at them again.")
        before, state.categories = state.names, categories
        moved = _moved(before, state.names)
        used = {name for names in view.labels.values() for name in names}
        if lost := sorted(used - {*state.names, *moved}):
            raise ConflictError(
                f"Patents are labelled {listed(map(repr, lost))}. Keep such a category in the list, rename or merge"
                " it, or first take its labels off."
            )
        if given.multi_label is False and any(len(names) > 1 for names in view.labels.values()):
            raise ConflictError("Some patents have several labels. Leave each with one first.")
        labels.rename(view.database, moved)
        state.multi_label = state.multi_label if given.multi_label is None else given.multi_label
        state.find = (
            CategoryNames(state).adopt([given.find])[0] if given.find and label_key(given.find) != NO_CATEGORY else None
        )
        if state.find and len(state.categories) == 1:
            CategoryNames(state).adopt([OTHER])


def merge(folder: Path, given: shapes.Merge) -> None:
    """Children follow their parent."""
    [into] = tidied([shapes.Category(name=given.into)])
    with snapshot(folder, write=True) as view, revising(view.database) as state:
        new = {old: into.name + rest for name in given.names for old, rest in _with_children(state, name).items()}
        staying = {name_key(name): name for name in state.names if name not in new}
        new = {old: staying.get(name_key(name), name) for old, name in new.items()}
        merged: dict[str, Category] = {}
        for category in state.categories:
            name = new.get(category.name, category.name)
            merged[name] = _joined(merged.get(name, Category(name)), category)
        if len(merged) == len(state.categories):
            labels.rename(view.database, new)
        else:  # As a change, so that the history tells which category each patent came from.
            touched = {n: view.judgements[n] for n, names in view.labels.items() if not new.keys().isdisjoint(names)}
            labels.record(view.database, {n: labels.renamed(said, new) for n, said in touched.items()}, "a merge")
        state.categories, state.find = list(merged.values()), new.get(state.find or "", state.find)


def within(name: str, category: str) -> bool:
    """Whether a label is that category, or lies under it."""
    return name_key(category) in map(name_key, (name, *ancestors(name)))


def _with_children(state: State, name: str) -> dict[str, str]:
    """The categories at or under a name, each with the part of its name that follows."""
    if not any(within(other, name) for other in state.names):
        name = CategoryNames(state).find(name)
    below = (other for other in state.names if within(other, name))
    return {other: "".join(f" > {level}" for level in levels(other)[len(levels(name)) :]) for other in below}


def _moved(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """The categories that are only spelled in another way, or have another parent."""
    gone, new = [name for name in before if name not in after], [name for name in after if name not in before]
    moved: dict[str, str] = {}
    for key in name_key, _leaf_key:
        olds, news = Counter(map(key, gone)), {key(name): name for name in new}
        single = Counter(map(key, new))
        moved |= {name: news[key(name)] for name in gone if olds[key(name)] == single[key(name)] == 1}
        gone, new = [name for name in gone if name not in moved], [n for n in new if n not in moved.values()]
    return moved


def _joined(first: Category, second: Category) -> Category:
    return Category(
        first.name,
        " ".join(filter(None, (first.description, second.description))),
        tuple(dict.fromkeys(first.keywords + second.keywords)),
        tuple(dict.fromkeys(first.codes + second.codes)),
    )


def _full_name(category: shapes.Category) -> str:
    return f"{category.parent} > {levels(category.name)[-1]}" if category.parent else category.name


def name_key(name: str) -> str:
    return label_key(" > ".join(levels(" ".join(name.split()))))


def _leaf_key(name: str) -> str:
    return label_key(levels(name)[-1])
