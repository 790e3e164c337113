"""The landscape's drawings. Each mark says which patents it stands for, so that a page can lead to them."""

import json
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from markupsafe import Markup

from patentcat.hierarchy import ancestors
from patentcat_projects.landscape import wording
from patentcat_projects.landscape.shapes import Landscape
from patentcat_training.report.layout.charts import COLOURS, as_svg, new_chart, plain


def filter_of(**filters: str | int | None) -> str:
    """The value of `data-filter`."""
    return json.dumps({name: value for name, value in filters.items() if value is not None})


def year_series(landscape: Landscape) -> list[wording.Series]:
    """Categories that overlap cannot be stacked."""
    return [wording.Series("all", COLOURS[0], ())] if landscape.multi_label else wording.series(landscape)


def years_chart(landscape: Landscape) -> Markup:
    years, series = wording.recent_years(landscape), year_series(landscape)
    table = [[one.count(row) if one.categories else row.families for row in years] for one in series]
    chart = new_chart("StackedBar", 1080, 330, truncate_label=-1, order_min=0, max_scale=8, min_scale=2)
    chart.value_formatter = "{:,.0f}".format
    chart.x_labels = [f"{row.year}{'*' * row.incomplete}" for row in years]
    for counts in table:
        chart.add("", counts)

    def finish(root: Element) -> None:
        for one, counts, bars in zip(series, table, _marks(root, "rect", len(series)), strict=True):
            category = one.categories[0] if len(one.categories) == 1 else None
            for bar, row, count in zip(bars, years, counts, strict=True):
                if not count:
                    bar.attrib.clear()
                    continue
                bar.attrib |= {"fill": one.colour, "class": "incomplete" * row.incomplete}
                bar.set("data-filter", filter_of(year=row.year, category=category))
                _tip(bar, f"{row.year}, {one.name}: {count:,}")

    return as_svg(chart, f"{landscape.unit} by year", finish)


def map_chart(landscape: Landscape) -> Markup:
    """Grey goes underneath, and each theme's number stands in its middle."""
    series = wording.series(landscape)[::-1]
    place = {name: at for at, one in enumerate(series) for name in one.categories}
    groups = [
        [
            p
            for p in landscape.map
            if next((place[n] for n in (p.category, *ancestors(p.category)) if n in place), 0) == at
        ]
        for at in range(len(series))
    ]
    size = 3.2 if len(landscape.map) > 400 else 5
    chart = new_chart("XY", 1080, 560, stroke=False, dots_size=size, show_x_labels=False, show_y_labels=False)
    for points in groups:
        chart.add("", [(point.x, point.y) for point in points])

    def finish(root: Element) -> None:
        themed: dict[int, list[tuple[float, float]]] = {}
        for one, points, dots in zip(series, groups, _marks(root, "circle", len(series)), strict=True):
            for point, dot in zip(points, dots, strict=True):
                dot.attrib |= {"fill": one.colour, "class": "dot", "data-id": plain(point.id or "")}
                _tip(dot, f"{point.id or ''} {point.title} ({point.category})".strip())
                if point.theme is not None:
                    themed.setdefault(point.theme, []).append((float(dot.attrib["cx"]), float(dot.attrib["cy"])))
        overlay = next(group for group in root.iter() if "text-overlay" in group.get("class", ""))
        for theme, places in themed.items():
            x, y = min(places[:200], key=lambda a: sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for b in places))
            overlay.append(label := overlay.makeelement("text", {"x": str(x), "y": str(y), "class": "theme"}))
            label.text = str(theme + 1)

    return as_svg(chart, "A map on which similar patents lie close together", finish)


def _marks(root: Element, tag: str, count: int) -> Iterator[list[Element]]:
    """For each series, its bars or dots in order."""
    for at in range(count):
        groups = [group for group in root.iter() if f"serie-{at}" in group.get("class", "").split()]
        yield [mark for group in groups for mark in group.iter(tag)]


def _tip(mark: Element, text: str) -> None:
    mark.append(title := mark.makeelement("title", {"class": "tip"}))
    title.text = plain(text)
