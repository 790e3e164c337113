"""What a study found, and its files: a CSV file for each table, a page with the tables and plots, and recipes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from patentcat.files.writers import Column, whole_file, write_table
from patentcat_training.data.dataset import Dataset
from patentcat_training.report.layout.page import Cell, Figure, Heat, ReportTable, Share, write_page
from patentcat_training.report.layout.plot import Plot

PAGE = "report.html"


@dataclass
class Study:
    title: str
    lead: str
    tables: dict[str, ReportTable] = field(default_factory=dict)
    """By the name of the CSV file."""
    details: dict[str, ReportTable] = field(default_factory=dict)
    """Tables that are too long for the page."""
    plots: list[Plot] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    recipes: dict[str, str] = field(default_factory=dict)
    """TOML, by the name of the file."""

    def write(self, folder: Path) -> None:
        for name, table in (self.tables | self.details).items():
            with whole_file(folder / f"{name}.csv") as stream:
                write_table("table.csv", stream, [*map(Column, table.header)], [[*zip(*as_text(table), strict=True)]])
        for name, text in self.recipes.items():
            with whole_file(folder / f"{name}.toml") as stream:
                stream.write(text.encode())
        blocks: list[ReportTable | Plot] = [*self.tables.values(), *self.plots]
        write_page(folder / PAGE, self.title, blocks, lead=self.lead, figures=self.figures, warnings=self.warnings)


def as_text(table: ReportTable) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in table.rows]


def _text(cell: Cell) -> str:
    return percent(cell.value) if isinstance(cell, Share) else cell.text if isinstance(cell, Heat) else str(cell)


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def points(gain: float) -> str:
    return f"{100 * gain:+z.1f}"


def shaded(rows: Iterable[Sequence[str | float]]) -> list[list[Cell]]:
    """The shares as percentages, darker where they are higher."""
    rows = list(rows)
    shares = [cell for row in rows for cell in row if not isinstance(cell, str)]
    low, high = min(shares), max(shares) + 1e-9
    return [[c if isinstance(c, str) else Heat(percent(c), (c - low) / (high - low)) for c in row] for row in rows]


def scoring(data: Dataset, tested: int, typical: float) -> str:
    """What the scores are, and how far to trust them."""
    measure = "accuracy in percent, which here equals micro-F1"
    if data.categories.multi_label:
        measure = "micro-F1 in percent, at the cut that gives as many labels as are true"
    error = (typical * (1 - typical) / tested) ** 0.5
    return f"Scores are {measure}. A test score has a standard error of about {percent(error)} points."
