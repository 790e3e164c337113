"""What every chart shares. pygal draws SVG in milliseconds, with no script, and leaves text to the browser."""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from markupsafe import Markup

COLOURS = ("#2f6fe0", "#e8590c", "#12a37f", "#a550d6", "#c99a00", "#d6457f", "#1aa3c4", "#7b8794")
_UNUSED = re.compile(r"background|tooltip-overlay|legends")
_PLACES, _DIGITS = {"x", "y", "cx", "cy", "d", "width", "height"}, re.compile(r"(?<=\.\d)\d+(?![\de])")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def new_chart(kind: str, width: int, height: int, /, **options: Any) -> Any:
    """A pygal chart that `base.css` styles. The page has the legend, where long names can wrap."""
    import pygal
    from pygal.style import Style

    style = Style(label_font_size=12, major_label_font_size=12, title_font_size=12, value_font_size=12)
    shared = {"css": (), "js": (), "show_legend": False, "margin": 8, "style": style, "no_data_text": ""}
    return getattr(pygal, kind)(width=width, height=height, **shared | options)


def as_svg(chart: Any, label: str, finish: Callable[[Element], None] = lambda root: None) -> Markup:
    """The drawing alone, without what pygal's tooltips need. `finish` may change it first."""
    from pygal.etree import etree

    root = chart.render_tree()
    finish(root)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if not _is_unused(child)]
        for name in _PLACES.intersection(parent.keys()):
            parent.set(name, _DIGITS.sub("", parent.get(name)))
    root.attrib = {"class": "chart", "role": "group", "aria-label": plain(label), "viewBox": root.get("viewBox")}
    return Markup(etree.tostring(root, encoding="unicode"))


def plain(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _CONTROLS.sub(" ", text)


def _is_unused(element: Element) -> bool:
    tag = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "desc"
    is_tooltip = tag == "title" and not element.get("class")
    return tag in ("defs", "desc") or is_tooltip or _UNUSED.search(element.get("class", "")) is not None
