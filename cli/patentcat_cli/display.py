"""What the commands show. Text from users' files is never taken for markup or for terminal escapes."""

import io
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PIPE_WIDTH = 160
_MOST_COUNTS = 30


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def note(*lines: str) -> None:
    """Tell the user something, on standard error."""
    console = Console(stderr=True, soft_wrap=True)
    for line in lines:
        console.print(Text(printable(line)))


@cache
def say_when_compiling() -> None:
    """From now on, tell the user if kernels have to be compiled, which explains the wait."""
    from patentcat.kernels.jit import on_first_compile

    on_first_compile(lambda: note("Compiling for this machine. Later runs start at once."))


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Sequence[str] = ()) -> None:
    """Print a table without its empty columns. Those named in `numbers` are aligned to the right."""
    rows = list(rows)
    kept = [position for position in range(len(header)) if any(row[position] for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for position in kept:
        table.add_column(header[position], justify="right" if header[position] in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(row[position])) for position in kept))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe on Windows cannot take every script.
    Console(width=None if Console().is_terminal else _PIPE_WIDTH).print(table)


def show_counts(title: str, counts: Sequence[tuple[str, int]]) -> None:
    """Print how many patents there are of each kind, if there are any."""
    rows = [(name, f"{count:,}") for name, count in counts[:_MOST_COUNTS]]
    if rest := counts[_MOST_COUNTS:]:
        rows.append((f"({len(rest):,} more)", f"{sum(count for _, count in rest):,}"))
    if rows:
        show_table((title, "patents"), rows, numbers=["patents"])


@contextmanager
def progress_bar() -> Iterator[Callable[[int, float], None]]:
    """A bar on standard error, if that is a terminal. Call the result with the patents and share done."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    # No thread draws the bar, since worker processes are forked while it shows.
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, disable=not console.is_terminal
    ) as bar:
        task, drawn = bar.add_task("Reading", total=1), 0.0

        def advance(patents: int, share: float) -> None:
            nonlocal drawn
            bar.update(task, completed=share, description=f"{patents:,} patents")
            if time.monotonic() > drawn + 0.2:
                bar.refresh()
                drawn = time.monotonic()

        yield advance
