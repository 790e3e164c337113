"""Classify patents from their text and their CPC and IPC codes."""

from typing import TYPE_CHECKING

from patentcat.system.lazy import lazy_names

if TYPE_CHECKING:
    from patentcat.bundles.store import load
    from patentcat.errors import PatentcatError
    from patentcat.files import read
    from patentcat.model.model import Model
    from patentcat.patent import Patent

__all__ = ["Model", "Patent", "PatentcatError", "load", "read"]
__getattr__ = lazy_names(
    __name__, Model="model.model", Patent="patent", PatentcatError="errors", load="bundles.store", read="files"
)
