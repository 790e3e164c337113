"""The patents that a study is run on."""

from collections.abc import Callable, Sequence

import numpy as np

from patentcat.errors import InputError, Option, did_you_mean
from patentcat.taxonomy.scheme import Scheme
from patentcat_training.data.dataset import Dataset

LEAST_PATENTS = 20
"""Distinct ones. With fewer, a study's folds would be all but empty."""


def sample(
    data: Dataset,
    scheme: Scheme,
    *,
    without: Sequence[str],
    most_classes: int,
    most_patents: int,
    seed: int,
    spell: Callable[[Option], str] = str,
) -> tuple[Dataset, list[str]]:
    """The patents that are left, and a note on each cut. A study fits thousands of models, so it has to be small."""
    sizes, notes = data.class_sizes(), []
    for name in without:
        if name not in sizes:
            raise InputError(f"There is no class {name!r} to leave out.{did_you_mean(name, sizes)}")
    classes = sorted(sizes.keys() - without, key=lambda name: (-sizes[name], name))
    if without:
        notes.append(f"Left out: {', '.join(without)}.")
    if len(classes) > most_classes:
        option = spell(Option("most_classes"))
        notes.append(f"Only the {most_classes:,} largest of {len(classes):,} classes are used ({option}).")
    if len(classes) < (1 if data.categories.multi_label else 2):
        raise InputError("Too few classes are left to tell apart.")
    kept, patents = set(classes[:most_classes]), []
    for patent in data.patents:
        labels = patent.labels or ()
        if not labels or not kept.isdisjoint(labels if data.categories.multi_label else labels[:1]):
            patents.append(patent._replace(labels=tuple(label for label in labels if label in kept)))
    if len(patents) > most_patents:
        notes.append(
            f"Only a random {most_patents:,} of {len(patents):,} patents are used ({spell(Option('most_patents'))})."
        )
        patents = [
            patents[row] for row in np.sort(np.random.default_rng(seed).permutation(len(patents))[:most_patents])
        ]
    return Dataset.of(patents, scheme, data.target), notes


def check_size(data: Dataset) -> None:
    if (distinct := len(np.unique(data.groups))) < LEAST_PATENTS:
        raise InputError(f"A study needs {LEAST_PATENTS} or more distinct labelled patents, and there are {distinct}.")
