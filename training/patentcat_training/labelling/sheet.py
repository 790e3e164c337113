"""Suggestions as a table to fill in, which `train` then reads as it is."""

from collections.abc import Sequence
from pathlib import Path

from patentcat.files import Reader
from patentcat.files.labels.label_names import NO_CATEGORY, label_key
from patentcat.files.replacing import check_replaceable
from patentcat.files.writers import Column, check_output, whole_file, write_table
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat.picks import COLUMN
from patentcat_training.data.dataset import opposite
from patentcat_training.labelling.pool import Suggestion

_WHY = "why it was picked"
_WIDTHS = {"id": 18, "title": 36, "abstract": 90, "cpc": 28, "ipc": 20, "family": 14, "claims": 0, "description": 0}
"""The fields that are written. Claims and descriptions are not wrapped, or a row would fill the screen."""


def check_sheet(path: Path, inputs: Sequence[Path]) -> None:
    """Last round's sheet may have the same name, and hours of work in it."""
    check_output(path, inputs, (".xlsx", ".csv"))
    check_replaceable(path, _is_unfilled)


def _is_unfilled(path: Path) -> bool:
    reader = Reader(path)
    return reader.exports[0].table.header[-1] == _WHY and all(patent.labels is None for patent in reader.patents())


def choices(model: Model | None, patents: Sequence[Patent]) -> list[str]:
    """For the drop-down. Beside a single category, there is one for the patents that are not in it."""
    given = {patent.labels for patent in patents}
    names = [*(model.classes if model else ()), *sorted({name for labels in given for name in labels or ()})]
    spellings = {label_key(name): name for name in reversed(names)}
    names = list(dict.fromkeys(spellings[label_key(name)] for name in names))
    if () in given or (model and model.multi_label):
        return [*names, NO_CATEGORY]
    return [*names, opposite(names[0])] if len(names) == 1 else names


def write_sheet(path: Path, suggestions: Sequence[Suggestion], classes: Sequence[str]) -> list[str]:
    """The guess has a column of its own, so that a row which nobody has read stays unlabelled. Returns notes."""
    patents, guesses, reasons, _ = zip(*suggestions, strict=True)
    fields = {name: [_cell(getattr(patent, name)) for patent in patents] for name in _WIDTHS}
    table = {
        Column("category", choices=tuple(classes), width=24): [""] * len(patents),
    }
    table |= {Column("guess", width=24): list(guesses)} if any(guesses) else {}
    table |= {Column(name, width=_WIDTHS[name]): column for name, column in fields.items() if any(column)}
    table[Column(COLUMN, width=30)] = [str(patent.picked or "") for patent in patents]
    table[Column(_WHY, width=40)] = list(reasons)
    with whole_file(path) as stream:
        return write_table(path, stream, list(table), [list(table.values())])


def _cell(value: str | tuple[str, ...] | None) -> str:
    return "; ".join(value) if isinstance(value, tuple) else value or ""
