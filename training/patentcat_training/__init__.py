"""Recipes, fitting and evaluation: all that makes a bundle."""

from typing import TYPE_CHECKING

from patentcat.system.lazy import lazy_names

if TYPE_CHECKING:
    from patentcat_training.data.categories import Category
    from patentcat_training.estimator import PatentClassifier
    from patentcat_training.evaluation.comparison import compare
    from patentcat_training.workflow import train

__all__ = ["Category", "PatentClassifier", "compare", "train"]
__getattr__ = lazy_names(
    __name__,
    Category="data.categories",
    PatentClassifier="estimator",
    compare="evaluation.comparison",
    train="workflow",
)
