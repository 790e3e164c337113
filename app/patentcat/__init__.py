"""Classify patents from their text and their CPC and IPC codes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patentcat.bundles.store import load
    from patentcat.errors import PatentcatError
    from patentcat.files import read
    from patentcat.model.model import Model
    from patentcat.patent import Patent

__all__ = ["Model", "Patent", "PatentcatError", "load", "read"]
_HOMES = {
    "Model": "model.model",
    "Patent": "patent",
    "PatentcatError": "errors",
    "load": "bundles.store",
    "read": "files",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
