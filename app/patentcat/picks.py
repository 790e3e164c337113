"""When and how `suggest` picked a patent. It travels as the text of one cell, so sorting a sheet does no harm."""

import re
from typing import Final, Literal, NamedTuple

How = Literal["random sample", "doubtful", "typical", "likeliest"]
RANDOM: Final = "random sample"
DOUBTFUL: Final = "doubtful"
TYPICAL: Final = "typical"
"""Of a category's keywords and codes, before there is a model."""
LIKELIEST: Final = "likeliest"

COLUMN = "picked"
_WRITTEN = re.compile(
    r"round\s+(\d{1,9}),\s+no\.\s+(\d{1,9})\s+\(lot\s+(\d{1,9}),\s+(\d{1,9})\s+patents\):\s+"
    rf"({RANDOM}|{DOUBTFUL}|{TYPICAL}|{LIKELIEST})(?:\s+for\s+([^;]+))?",
    re.IGNORECASE,
)


class Pick(NamedTuple):
    """Picks sort in the order in which they were offered."""

    round: int
    place: int
    """Within the round, from 1."""
    how: How
    category: str = ""
    """What the patent was likeliest for."""
    among: int = 0
    """How many patents `suggest` was given."""
    lot: int = 0
    """The patent's permanent random number. The random sample is the patents with the lowest; 0 if not known."""

    def __str__(self) -> str:
        purpose = f" for {self.category}" if self.category else ""
        return f"round {self.round}, no. {self.place} (lot {self.lot}, {self.among} patents): {self.how}{purpose}"

    @classmethod
    def read(cls, cell: object) -> "Pick | None":
        if not isinstance(cell, str) or not (found := _WRITTEN.search(cell)):
            return None
        number, place, lot, among = map(int, found.groups()[:4])
        return cls(number, place, found[5].lower(), " ".join((found[6] or "").split()), among, lot)  # type: ignore[arg-type]
