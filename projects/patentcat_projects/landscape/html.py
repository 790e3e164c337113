"""A landscape as HTML, with no script and nothing to fetch. All text given stays text."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from patentcat.files.replacing import starts_with
from patentcat.hierarchy import levels
from patentcat_projects.landscape import charts, wording
from patentcat_projects.landscape.shapes import Landscape
from patentcat_training.report import layout

_FOLDERS = Path(__file__).parent, Path(layout.__file__).parent


def document(landscape: Landscape) -> str:
    """One file that works offline and prints."""
    return _render("document.html", landscape)


def fragment(landscape: Landscape) -> str:
    """For a page that has `base.css` and `landscape.css`.

    A bar, cell or row has `data-filter`, the JSON of its arguments for `Analysis.select`. A dot has `data-id`.
    """
    return _render("landscape.html", landscape)


def is_document(path: Path) -> bool:
    return starts_with(path, rb'<!doctype html>.{0,400}<meta name="generator" content="patentcat landscape">')


def _render(template: str, landscape: Landscape) -> str:
    # Half an emoji, which JSON can bring, has no UTF-8.
    return _templates().get_template(template).render(it=landscape).encode(errors="replace").decode()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_FOLDERS), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.globals |= {"charts": charts, "wording": wording, "filter_of": charts.filter_of, "levels": levels}
    templates.filters["n"] = "{:,}".format
    templates.tests["web"] = lambda link: re.match(r"https?://", link or "", re.IGNORECASE) is not None
    return templates
