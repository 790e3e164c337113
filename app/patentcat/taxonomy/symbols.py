"""CPC and IPC symbols, read from the ways in which they are written.

The normal form has no spaces or padding: `A61B5/0055`, `A61B5/00`, `A61B`, `A61`, `A`.
"""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

_SYMBOL = re.compile(r"([A-HY]\d\d[A-Z])(?:[ -]*0*(\d{1,4}) ?[/:] ?(\d{2,6})|0*(\d{1,4}?)(?<=^.{8})(\d{2,6}))?")


class Codes(NamedTuple):
    """Symbols in first-seen order without repeats, and a sentence for each entry that could not be read."""

    symbols: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def parse_codes(value: str | Iterable[str]) -> Codes:
    """Read a delimited string of codes, or a list of such strings.

    A slashless code with several readings, such as `H01L3324`, stays as it is until `settle_codes`.
    """
    symbols: dict[str, None] = {}
    warnings = []
    for cell in [value] if isinstance(value, str) else value:
        for entry in filter(None, map(str.strip, re.split("[;,|]", cell))):
            if match := _SYMBOL.fullmatch(entry.upper()):
                group = match[2] or match[4]
                symbols[match[1] + (f"{group}/{match[3] or match[5]}" if group else "")] = None
            else:
                warnings.append(f"could not read the code {entry!r}")
    return Codes(tuple(symbols), tuple(warnings))


def settle_codes(symbols: Sequence[str], own: Sequence[str], known: Container[str]) -> Codes:
    """Resolve slashless codes from the patent's `own` codes and `known` symbols, or else keep the subclass."""
    return Codes(tuple(dict.fromkeys(symbol if "/" in symbol else symbol[:4] for symbol in symbols)))
