"""Line plots as SVG."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from markupsafe import Markup

from patentcat_training.report.layout.charts import COLOURS, as_svg, new_chart, plain

Points = Sequence[tuple[float, float]]
_GUIDE = "#8d99a9"
_MOST_DOTS = 25


@dataclass(frozen=True)
class Plot:
    title: str
    series: Mapping[str, Points]
    """A line for each name."""
    x_label: str
    y_label: str
    note: str = ""
    wide: bool = False
    guides: Mapping[str, Points] = field(default_factory=dict)
    """Dashed grey lines to compare with."""

    @property
    def legend(self) -> list[tuple[str, str]]:
        """Each line's name and colour."""
        lines = [(name, COLOURS[at % len(COLOURS)]) for at, name in enumerate(self.series)]
        return lines + [(name, _GUIDE) for name in self.guides]

    def svg(self) -> Markup:
        lines = [
            [(float(x), float(y)) for x, y in given if math.isfinite(x + y)]
            for given in (*self.series.values(), *self.guides.values())
        ]
        if not any(lines):
            return Markup()
        size = (1080, 380) if self.wide else (520, 320)
        titles = {"x_title": plain(self.x_label), "y_title": plain(self.y_label)}
        ticks = {"value_formatter": _tick, "x_value_formatter": _tick, "max_scale": 8, "truncate_label": -1}
        chart = new_chart("XY", *size, dots_size=3.5, margin_right=20, **titles, **ticks)
        for at, points in enumerate(lines):
            chart.add("", points, show_dots=at < len(self.series) and len(points) <= _MOST_DOTS)
        return as_svg(chart, f"{self.y_label} against {self.x_label}", self._colour)

    def _colour(self, root: Element) -> None:
        for group in root.iter():
            if match := re.search(r"\bserie-(\d+)", group.get("class", "")):
                dashes = ";stroke-dasharray:5 5" if int(match[1]) >= len(self.series) else ""
                group.set("style", f"color:{self.legend[int(match[1])][1]}{dashes}")


def _tick(value: float) -> str:
    return f"{round(value, 9) + 0.0:,.8g}"
