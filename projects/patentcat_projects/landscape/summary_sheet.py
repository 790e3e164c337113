"""The workbook's first sheet: for each count a native chart, and under it the table that it draws."""

from collections.abc import Sequence
from typing import Any

from patentcat.files.writers.workbook import write_text
from patentcat_projects.landscape import wording
from patentcat_projects.landscape.shapes import Count, Landscape
from patentcat_training.report.layout.charts import COLOURS

_NAME = "Summary"
_ROW_HEIGHT, _CHART_WIDTH, _LEAST_CHART_ROWS, _MOST_BARS = 20, 900, 10, 25
_QUIET, _LINE = "#5b6676", "#e1e5eb"
Row = Sequence[object]


def write_summary(book: Any, landscape: Landscape) -> None:
    sheet, unit, decided = _SummarySheet(book), landscape.unit.capitalize(), landscape.decided
    sheet.text(landscape.title, {"bold": True, "font_size": 18})
    totals = {unit: landscape.families, "Publications": landscape.publications, "Decided by people": decided.user}
    sheet.rows([*totals.items(), ("Decided by the model", decided.model), ("Not decided", decided.nobody)])
    for note in landscape.notes:
        sheet.text(note, {"font_color": "#9a4a00"})

    header = ["Category", unit, "By people", *(["Estimate", "95% from", "95% to"] if landscape.sample else [])]
    rows = [
        (c.name, c.families, c.by_user, *(c.estimate.model_dump().values() if c.estimate else ()))
        for c in landscape.categories
    ]
    sheet.section(f"{unit} by category", wording.about_categories(landscape), "bar", header, rows)

    # Categories that overlap cannot be stacked.
    series = [] if landscape.multi_label else wording.series(landscape)

    def stacked(title: str, note: str, kind: str, first: str, counts: Sequence[tuple[str, Count]]) -> None:
        rows = [(name, count.families, *(one.count(count) for one in series)) for name, count in counts]
        if rows:
            sheet.section(title, note, kind, [first, unit, *(one.name for one in series)], rows, series)

    years = [(f"{row.year}{'*' * row.incomplete}", row) for row in wording.recent_years(landscape)]
    stacked(f"{unit} by year", wording.about_years(landscape), "column", "Year", years)
    applicants = [(row.name, row) for row in landscape.applicants]
    stacked("Leading applicants", wording.about_applicants(landscape), "bar", "Applicant", applicants)
    countries = [(row.name, row) for row in landscape.countries[:15]]
    stacked(f"{unit} by country", wording.about_countries(landscape), "bar", "Office", countries)
    sheet.finish()


class _SummarySheet:
    def __init__(self, book: Any) -> None:
        self._book, self._cells, self._row = book, book.add_worksheet(_NAME), 0
        self._breaks: list[int] = []
        self._cells.hide_gridlines(2)
        self._cells.set_column(0, 0, 42)
        self._cells.set_column(1, 12, 13, book.add_format({"num_format": "#,##0"}))

    def text(self, text: str, style: dict[str, Any]) -> None:
        write_text(self._cells, self._row, 0, text, self._book.add_format(style))
        self._row += 1

    def rows(self, rows: Sequence[Row], style: Any = None) -> None:
        for row in rows:
            for position, value in enumerate(row):
                if isinstance(value, str):
                    write_text(self._cells, self._row, position, value, style and style[bool(position)])
                else:
                    self._cells.write_number(self._row, position, value)
            self._row += 1

    def section(
        self, title: str, note: str, kind: str, header: Row, rows: Sequence[Row], series: Sequence[wording.Series] = ()
    ) -> None:
        """The chart draws the `series`, which are the columns from the third on, or else the second column."""
        self._row += 1
        self._breaks.append(self._row)
        self.text(title, {"bold": True, "font_size": 14})
        self.text(note, {"font_color": _QUIET})
        drawn = rows[:_MOST_BARS] if kind == "bar" else rows
        height = max(_LEAST_CHART_ROWS, len(drawn) + 4) if kind == "bar" else 17
        chart, top = self._book.add_chart({"type": kind, "subtype": "stacked"}), self._row + height + 1
        for column, colour in [*enumerate((one.colour for one in series), 2)] or [(1, COLOURS[0])]:
            # The file is written a row at a time, so the values that previews show have to be given.
            chart.add_series(
                {
                    "name": [_NAME, top, column],
                    "categories": [_NAME, top + 1, 0, top + len(drawn), 0],
                    "values": [_NAME, top + 1, column, top + len(drawn), column],
                    "name_data": [header[column]],
                    "categories_data": [row[0] for row in drawn],
                    "values_data": [row[column] for row in drawn],
                    "fill": {"color": colour},
                    "gap": 40,
                }
            )
        names = {"line": {"color": _LINE}, "reverse": kind == "bar", "interval_unit": 1}
        counts = {"line": {"none": True}, "major_gridlines": {"visible": True, "line": {"color": _LINE}}, "min": 0}
        chart.set_x_axis(counts if kind == "bar" else names)
        chart.set_y_axis(names if kind == "bar" else counts)
        chart.set_title({"none": True})
        chart.set_legend({"position": "bottom"} if series else {"none": True})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": _CHART_WIDTH, "height": height * _ROW_HEIGHT})
        self._cells.insert_chart(self._row, 0, chart, {"description": title, "object_position": 2})
        self._row = top
        heading = {"bold": True, "bottom": 1, "text_wrap": True}
        self.rows([header], [self._book.add_format(heading | {"align": side}) for side in ("left", "right")])
        self.rows(rows)

    def finish(self) -> None:
        self._cells.set_h_pagebreaks(self._breaks[1:])
        self._cells.fit_to_pages(1, 0)
