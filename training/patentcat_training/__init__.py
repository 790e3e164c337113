"""Recipes, fitting and evaluation: all that makes a bundle."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patentcat_training.data.categories import Category
    from patentcat_training.estimator import PatentClassifier
    from patentcat_training.evaluation.comparison import compare
    from patentcat_training.workflow import train

__all__ = ["Category", "PatentClassifier", "compare", "train"]
_HOMES = {
    "Category": "data.categories",
    "PatentClassifier": "estimator",
    "train": "workflow",
    "compare": "evaluation.comparison",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
