"""CPC and IPC symbols, their trees, and the distances between trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patentcat.taxonomy.prototypes import Costs, Prototypes
    from patentcat.taxonomy.scheme import Scheme

__all__ = ["Costs", "Prototypes", "Scheme"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that reading a symbol does not load numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'scheme' if name == 'Scheme' else 'prototypes'}"), name)
