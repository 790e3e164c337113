"""The papers that go into a bundle for people to read: its card, and the list of what it was trained on."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from patentcat.files.labels.label_names import NO_CATEGORY
from patentcat.files.tables.cells import FORMULA_STARTS
from patentcat.model.model import Model
from patentcat.patent import Patent
from patentcat_training.data.categories import Category
from patentcat_training.evaluation.intervals import in_words
from patentcat_training.evaluation.scores import NO_SCORES, class_table, headline

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")


def write_card(model: Model, folder: Path, patents: Sequence[Patent] = (), about: str = "") -> None:
    """`about` is Markdown: where the patents and their labels came from, and the model's limits.

    Without `patents`, as for an imported model, there is no list of them.
    """
    total, described = model.data["patents"], model.data.get("categories")
    fields = ", ".join(f"{name} {count / total:.0%}" for name, count in model.data["with_field"].items() if count)
    rebuilding = (
        "[labels.csv](labels.csv) lists their publication numbers and labels. To rebuild the model, export those"
        f" patents from a database and run:\n\n    patentcat train EXPORT --labels labels.csv --name {model.name}"
        + (" --categories categories.csv" if described else "")
    )
    sections = [
        f"# {model.name}, version {model.version}",
        about.strip(),
        "## Training",
        f"{total:,} patents{f', with: {fields}' if fields else ''}. Recipe {_plain(model.recipe['name'])},"
        f" seed {model.seed}, {'with' if model.trees.scheme else 'without'} the official CPC scheme.",
        "It also learned from the descriptions in [categories.csv](categories.csv)." if described else "",
        rebuilding if patents else "",
        "## Scores",
        *(_scores(model) if model.scores else [NO_SCORES]),
    ]
    (folder / "README.md").write_text("\n\n".join(filter(None, sections)) + "\n", "utf-8", "replace", "\n")
    if described:
        rows = ([x if isinstance(x, str) else "; ".join(x) for x in Category(**category)] for category in described)
        _write_csv(folder / "categories.csv", ["category", "description", "keywords", "codes", "former names"], rows)
    if patents:
        listed = ([patent.id, "; ".join(patent.labels or [NO_CATEGORY])] for patent in patents if patent.id)
        _write_csv(folder / "labels.csv", ["publication number", "labels"], listed)


def _write_csv(path: Path, header: list[str], rows: Iterable[list[str]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        cells = (["'" * cell.startswith(FORMULA_STARTS) + cell for cell in row] for row in rows)
        csv.writer(file, lineterminator="\n").writerows([header, *cells])


def _scores(model: Model) -> list[str]:
    header, *rows = class_table(model.scores)
    table = [header, ["---"] + ["--:"] * (len(header) - 1), *([_plain(name), *rest] for name, *rest in rows)]
    estimates = model.scores.get("estimates")
    return [
        f"Cross-validated on the training patents: {model.scores['method']}, each time fitting the whole model"
        f" again, its fusion included. {headline(model.scores, model.categories)}",
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        model.scores.get("basis", "The scores hold for patents like these, in a like mix of classes."),
        f"On a random sample of the export, accuracy is {in_words(estimates['accuracy'])}." if estimates else "",
    ]


def _plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
