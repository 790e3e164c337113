"""Where a report goes: to the file that the user named, or to the folder of models."""

from collections.abc import Callable
from pathlib import Path

from patentcat.files.replacing import check_replaceable
from patentcat.files.writers import check_output
from patentcat_training.report.layout.page import is_report


def check_report(path: Path) -> Path:
    check_output(path, (), (".html", ".htm"))
    check_replaceable(path, is_report)
    return path


def save_report(
    named: Path | None, default: Path, write: Callable[[Path], None], tell: Callable[[str], object]
) -> None:
    """A read-only folder of models costs the report, and does not fail the work."""
    path = named or default
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
    except OSError as error:
        if named:
            raise
        tell(f"Warning: no report in {path.parent} ({error.strerror}). Name another place for the report.")
    else:
        tell(f"Wrote the report to {path}")
