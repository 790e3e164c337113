"""CPC and IPC symbols, their trees, and the distances between trees."""

from typing import TYPE_CHECKING

from patentcat.system.lazy import lazy_names

if TYPE_CHECKING:
    from patentcat.taxonomy.prototypes import Costs, Prototypes
    from patentcat.taxonomy.scheme import Scheme

__all__ = ["Costs", "Prototypes", "Scheme"]
__getattr__ = lazy_names(__name__, Costs="prototypes", Prototypes="prototypes", Scheme="scheme")
