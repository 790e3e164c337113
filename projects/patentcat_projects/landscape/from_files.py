"""From exports to a landscape's file."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from patentcat.bulk.drift import unlike_training
from patentcat.bulk.processes import in_order
from patentcat.files.labels.label_names import label_key
from patentcat.files.reader import Reader
from patentcat.files.replacing import check_replaceable
from patentcat.files.writers import check_output, whole_file
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat_projects.landscape import html, workbook
from patentcat_projects.landscape.applicants import read_corrections
from patentcat_projects.landscape.build import Analysis, Guesses, analyse
from patentcat_projects.landscape.decisions import with_parents
from patentcat_training.evaluation.estimates import sample_for

_CHUNK = 2048


def write_landscape(
    reader: Reader,
    model: Model,
    output: Path,
    *,
    applicants: Path | None = None,
    title: str = "",
    tell: Callable[[str], object] = lambda note: None,
) -> Analysis:
    """Classify the patents, and write `output` as HTML or as a workbook. `applicants` is a table of corrections."""
    check_output(output, [*reader.paths, *filter(None, [applicants])], (".html", ".xlsx"))
    as_html = output.suffix.lower() == ".html"
    check_replaceable(output, html.is_document if as_html else workbook.is_workbook)
    merges = read_corrections(applicants) if applicants else {}
    for export in reader.exports:
        header, columns = export.table.header, export.details.columns()
        taken = [f"{field} = {', '.join(repr(header[p]) for p in found)}" for field, found in columns.items() if found]
        if taken:
            tell(f"{export.table.name}: {'; '.join(taken)}")
    patents = _with_labels(reader.patents(), model, tell)
    guesses = _guesses(model, patents)
    analysis = analyse(patents, guesses, merges, title, sample_for(model, patents))
    if warning := unlike_training(int(guesses.off_topic.sum()), len(patents)):
        analysis.landscape.notes.insert(0, warning)
    with whole_file(output) as stream:
        if as_html:
            stream.write(html.document(analysis.landscape).encode())
        else:
            workbook.write_workbook(stream, analysis)
    return analysis


def _guesses(model: Model, patents: Sequence[Patent]) -> Guesses:
    """With a process for each core, except that an encoder keeps all cores busy by itself."""
    chunks = ((patents[start : start + _CHUNK],) for start in range(0, len(patents), _CHUNK))
    workers = 1 if any(view.slow for view in model.ensemble.views) else None
    _, labels, probabilities, off_topic = zip(*in_order(partial(_guess, model), chunks, workers), strict=True)
    joined = [names for part in labels for names in part]
    return Guesses(model.categories, joined, np.concatenate(probabilities), np.concatenate(off_topic))


def _guess(model: Model, patents: Sequence[Patent]) -> Guesses:
    return Guesses.of(model.predict(patents))


def _with_labels(patents: Sequence[Patent], model: Model, tell: Callable[[str], object]) -> list[Patent]:
    """With the files' labels, spelled as the model's classes are, or else those that the model was trained on."""
    known = {label_key(name): name for name in with_parents(model.classes)}
    given = {patent.labels for patent in patents if patent.labels}
    spelled = {labels: tuple(known.get(label_key(name), name) for name in labels) for labels in given}
    foreign = {labels for labels in given if known.keys().isdisjoint(map(label_key, labels))}
    # A few new names are a person's new categories. Mostly new ones are a column about something else.
    if 2 * sum(patent.labels in foreign for patent in patents) > sum(bool(patent.labels) for patent in patents):
        tell(f"Labels such as {min(foreign)[0]!r:.60} are not {model.name}'s categories, and are left out.")
        spelled = {labels: names for labels, names in spelled.items() if labels not in foreign}
    else:
        spelled[()] = ()
    labelled = []
    for patent, trained in zip(patents, model.training_labels(patents), strict=True):
        labels = trained if patent.labels is None else spelled.get(patent.labels, trained)
        labelled.append(patent if labels == patent.labels else patent._replace(labels=labels))
    return labelled
