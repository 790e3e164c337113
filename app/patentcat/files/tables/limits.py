"""How much a file may hold. Each limit is far above what a patent database exports."""

import math
from typing import NamedTuple

LONGEST_CELL = 20_000_000
"""Characters in a cell that is read as a patent's field, and in a row of CSV."""
MOST_COLUMNS = 16_000
MOST_CODES = 2_000
"""Of one patent, in each of CPC and IPC."""
LARGEST_DOCUMENT = 2_000_000_000
"""Bytes of what can only be read whole: a workbook, once unpacked, or one JSON or XML document."""
MOST_EXPANSION, ALWAYS_UNPACKED = 500, 100_000_000
"""Past the first bytes, a compressed file may unpack to this many times its size. Patents reach about five."""


class Limits(NamedTuple):
    """Further limits on each file, for files that others send."""

    size: float = math.inf
    """Bytes, once unpacked."""
    rows: float = math.inf


NO_LIMITS = Limits()
