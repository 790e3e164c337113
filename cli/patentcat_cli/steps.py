"""Progress through work that comes in steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def steps(what: str) -> Iterator[Callable[[int], None]]:
    """A bar on standard error. Call what it gives after each step, with the number of steps in all."""
    columns = TextColumn(what, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as progress:
        task = progress.add_task(what, total=None)
        yield lambda total: progress.update(task, total=total, advance=1)
        progress.update(task, total=1, completed=1)
