"""Bringing labels into line with the categories: their spelling, their former names and their parents."""

from collections import Counter
from collections.abc import Iterable, Sequence

from patentcat.files.labels.label_names import label_key
from patentcat.hierarchy import ancestors, leaves, levels, most_specific
from patentcat.patent import Patent
from patentcat_training.data.categories import Category


class Relabeller:
    """Gives each name its present spelling: the categories', or else the first that was met."""

    def __init__(self, categories: Sequence[Category]) -> None:
        self._present: dict[str, str] = {}
        self.categories = [category._replace(name=self.present(category.name)) for category in categories]
        former = {label_key(old): new.name for new in self.categories for old in new.former_names}
        # Where "Tools" has become "Tools > General", the other tools stay where they are.
        self._moved_down = {key: name for key, name in former.items() if key in map(label_key, ancestors(name))}
        self._present |= {key: name for key, name in former.items() if key not in self._moved_down}
        # "Genome editing" will do for "Tools > Genome editing", if no other category is so called.
        names = [category.name for category in self.categories]
        short = {name: label_key(levels(name)[-1]) for name in names}
        uses = Counter(short.values())
        self._short = {key: name for name, key in short.items() if uses[key] == 1}

    def present(self, name: str) -> str:
        """The children of a renamed parent follow it."""
        if (key := label_key(name)) not in self._present:
            *above, last = levels(name)
            full = f"{self.present(' > '.join(above))} > {last}" if above else name
            self._present[key] = self._present.setdefault(label_key(full), full)
        return self._present[key]

    def relabelled(self, patents: Sequence[Patent]) -> list[Patent]:
        """A parent that stands beside one of its children is dropped."""
        written = dict.fromkeys(patent.labels for patent in patents if patent.labels)
        tidied = {labels: most_specific(list(dict.fromkeys(map(self._label, labels)))) for labels in written}
        return [
            p._replace(labels=tidied[p.labels]) if p.labels and tidied[p.labels] != p.labels else p for p in patents
        ]

    def _label(self, name: str) -> str:
        key = label_key(name)
        return self._moved_down.get(key) or self._present.get(key) or self._short.get(key) or self.present(name)


def classes_among(names: Iterable[str]) -> tuple[str, ...]:
    """Those without children. A parent with a single child is a class too: for its patents of any other kind."""
    names = sorted(set(names))
    classes = set(leaves(names))
    for parent in reversed(names):
        if parent not in classes and sum(parent in ancestors(name) for name in classes) < 2:
            classes.add(parent)
    return tuple(sorted(classes))
