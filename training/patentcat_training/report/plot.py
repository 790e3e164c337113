"""Line plots as SVG, drawn by leather, which imports and draws in milliseconds and leaves text to the browser."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import tostring

import leather
from markupsafe import Markup

Points = Sequence[tuple[float, float]]
COLOURS = ("#2f6fe0", "#e8590c", "#12a37f", "#a550d6", "#c99a00", "#d6457f", "#1aa3c4", "#7b8794")
_GUIDE = "#8d99a9"
_HEIGHT = 320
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
        chart, width, every = leather.Chart(), 1080 if self.wide else 520, []
        for given, (_, colour) in zip([*self.series.values(), *self.guides.values()], self.legend, strict=True):
            if points := [(float(x), float(y)) for x, y in given if math.isfinite(x + y)]:
                every += points
                dashes = "5 5" if colour == _GUIDE else None
                chart.add_series(leather.Series(points), _Line(colour, stroke_dasharray=dashes))
                if not dashes and len(points) <= _MOST_DOTS:
                    chart.add_series(leather.Series(points), _Dots(colour, 4))
        if not every:
            return Markup()
        xs, ys = zip(*every, strict=True)
        chart.add_x_scale(*_domain(xs))
        chart.add_y_scale(*_domain(ys))
        chart.add_x_axis(name=self.x_label, tick_formatter=_tick)
        chart.add_y_axis(name=self.y_label, tick_formatter=_tick)
        drawing = Markup(tostring(chart.to_svg_group(width, _HEIGHT + self.wide * 60), "unicode"))
        frame = Markup('<svg role="img" aria-label="{}" viewBox="0 0 {} {}">{}</svg>')
        return frame.format(f"{self.y_label} against {self.x_label}", width, _HEIGHT + self.wide * 60, drawing)


def _domain(values: Sequence[float]) -> tuple[float, float]:
    low, high = min(values), max(values)
    return (low, high) if high - low > 1e-9 else (low - 1, high)


def _tick(value: float, *_: int) -> str:
    return f"{float(value):,.8g}"


class _NoLegend:
    """The page has the legend, where long names can wrap."""

    def legend_to_svg(self, *_: object) -> list[object]:
        return []


class _Line(_NoLegend, leather.Line): ...  # type: ignore[misc]


class _Dots(_NoLegend, leather.Dots): ...  # type: ignore[misc]
