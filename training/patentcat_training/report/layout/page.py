"""One HTML file of titled tables and plots, with no script and nothing to fetch. All text given stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from patentcat.files.replacing import starts_with
from patentcat.files.writers import whole_file
from patentcat_training.report.layout.plot import Plot

_FOLDER = Path(__file__).parent
_NUMBER = re.compile(r"[-+−]?[\d.,]+%?(?:(?: ?± ?| to | of )[\d.,]+%?)?|[-–]?")
MOST_ROWS = 40
"""A table of more classes than this is folded away."""


class Figure(NamedTuple):
    """A headline number."""

    name: str
    value: str
    note: str = ""


class Share(NamedTuple):
    """A cell with a number from 0 to 1, drawn as a bar, or as a point within its interval."""

    value: float
    interval: tuple[float, float] | None = None


class Heat(NamedTuple):
    """A cell that is shaded from 0 to 1."""

    text: str
    heat: float
    bad: bool = False


class Chips(NamedTuple):
    """A cell of short terms, each with what to show when it is pointed at."""

    terms: dict[str, str]


Cell = str | Share | Heat | Chips


@dataclass(frozen=True)
class ReportTable:
    """The first cell of a row names it. With no rows, only the title and the note are shown."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    wide: bool = True
    """False lets two blocks stand side by side."""
    folded: bool = False
    """Shut until it is clicked, and so not printed."""

    @property
    def styles(self) -> list[str]:
        """Each column's CSS class."""
        return ["", *map(_style, list(zip(*self.rows, strict=True))[1:])]


def _style(column: Sequence[Cell]) -> str:
    if any(isinstance(cell, Heat) for cell in column):
        return "shaded"
    if any(isinstance(cell, Share) for cell in column):
        return "bars"
    return "number" if all(isinstance(cell, str) and _NUMBER.fullmatch(cell) for cell in column) else ""


def write_page(
    path: Path,
    title: str,
    blocks: Sequence[ReportTable | Plot],
    *,
    lead: str = "",
    summary: Sequence[str] = (),
    figures: Sequence[Figure] = (),
    warnings: Sequence[str] = (),
    subject: str = "",
) -> None:
    """`subject` is a key for what the page is about, which `is_report` can look for."""
    pages = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = pages.get_template("page.html").render(
        title=title, lead=lead, summary=summary, figures=figures, warnings=warnings, blocks=blocks, subject=subject
    )
    with whole_file(path) as stream:
        stream.write(page.encode(errors="replace"))


def is_report(path: Path, subject: str = "") -> bool:
    """Whether a file is one of these pages, and about that subject if one is given."""
    about = f'<meta name="subject" content="{subject}">' if subject else ""
    return starts_with(
        path, rb"<!doctype html>.{0,300}default-src 'none'; style-src 'unsafe-inline'.>\s*" + about.encode()
    )
