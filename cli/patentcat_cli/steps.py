"""Progress through work that comes in steps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def steps(what: str) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, from the first step on. Call what it gives after each, with the steps in all."""
    columns = TextColumn(what, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    progress = Progress(*columns, console=Console(stderr=True), refresh_per_second=4)
    task = progress.add_task(what, total=None)

    def step(total: int) -> None:
        progress.start()
        progress.update(task, total=total, advance=1)

    try:
        yield step
        progress.update(task, total=1, completed=1)
    finally:
        progress.stop()
