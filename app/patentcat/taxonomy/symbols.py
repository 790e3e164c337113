"""CPC and IPC symbols, read from the ways in which they are written.

The normal form has no spaces or padding: `A61B5/0055`, `A61B5/00`, `A61B`, `A61`, `A`.
"""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from patentcat.taxonomy.titles import without_titles

_NORMAL = r"[A-HY][0-9][0-9][A-Z][1-9][0-9]{0,3}+/[0-9]{2,6}+(?<![0-9][0-9]0)"
_are_normal = re.compile(rf"(?:{_NORMAL}(?:[; \r\n]++|\Z))*+").fullmatch
_SECTION_OR_CLASS = re.compile(r"[A-HY](?:\d\d)?", re.ASCII)
_CODE = re.compile(
    r"""(?<![A-Z0-9-]) \d?                                       # the edition digit of old IPC records
        (?P<subclass> [A-HY] \ ? \d\d \ ? [A-Z]) (?![A-Z])
        (?: [ -]*+ (?P<group> \d{1,4}) (?: \ *+ [/:] \ *+ | [ _-] (?=\d\d))
                   (?P<subgroup> \d++ (?: / \d++)*)              # Orbit cuts a subgroup with a second slash
                   (?P<range> - (?: \d | [A-HY]\d\d) \S*)?
          | (?P<gap> [ -]*+) (?P<digits> \d++) (?P<cut> \ *+ /)?
        )?""",
    re.ASCII | re.VERBOSE,
)
_QUALIFIER = re.compile(
    r"""[(\[] (?! [^()\[\]]* [A-HY]\d\d[A-Z] | \ *['"] | [A-HY](?:\d\d)?[],]) [^()\[\]]* [)\]]  # (EP,US)
      | (?<=[\s,]) (?:19|20)\d\d (?: [01]\d[0-3]\d | \.\d\d) (?!\d) \w*      # version dates, and ST.8's tail
      | (?<=\d) , \d{3} (?![\d/.])                                           # an FI subdivision
      | &NBSP;""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_SEPARATOR = re.compile(r"[;,|\n\r\t、]")
_NOT_CODES = frozenset(("", "-", "--", "NA", "N/A", "#N/A", "NAN", "NONE", "NULL", "\\N", "INV", "ADD"))
_SAYS_NONE = re.compile(r"\D*\b(?:NO|NOT|NONE|UNCLASSIFIED|UNKNOWN|KEINE|AUCUNE)\b\D*")
_LINE_BREAK_IN_CODE = re.compile(
    r"(?<=\d/) *+[\r\n]\s*+(?=\d)|(?<=\d) *+[\r\n]\s*+(?=/\d)|(?<=\d[A-Z]) *+[\r\n]\s*+(?=\d+/)"
)
_LONGEST_CACHED = 64
_MOST_WARNINGS, _MORE_WARNINGS = 3, "and so on"

# What rules out a reading of a slashless code without any scheme. Only these subclasses number main groups
# from 200 to 999. H01L's groups began at 21, which recent schemes cannot tell: they moved most of it to H10.
_LARGE_SUBCLASSES = frozenset(("A43D", "B29K", "C07C", "C07D", "C08F", "C09D", "C09J", "C12Y", "Y10S", "Y10T"))
_FIRST_GROUP = {"H01L": 21}
_SLASHLESS = re.compile(r"\b([A-HY]\d\d[A-Z])(\d{5,10})\b(?!/)", re.ASCII | re.IGNORECASE)


class Codes(NamedTuple):
    """Symbols in first-seen order without repeats, and a sentence for each entry that could not be read."""

    symbols: tuple[str, ...]
    warnings: tuple[str, ...] = ()


_NO_CODES, _new = Codes(()), tuple.__new__


def parse_codes(value: str | Iterable[str], width: int = 0) -> Codes:
    """Read a delimited string of codes, or a list of such strings.

    A slashless code with several readings, such as `A61B5022`, stays as it is until `settle_codes`,
    unless its main group is known to be padded to `width` digits.
    """
    text = value if isinstance(value, str) else ";".join(value)
    if not text:
        return _NO_CODES
    if _are_normal(text):
        # The service's hot path: each step here is the cheapest of those that do the same.
        found = text.replace(";", " ").split()
        return _new(Codes, (tuple(found if len({*found}) == len(found) else dict.fromkeys(found)), ()))
    text = _LINE_BREAK_IN_CODE.sub("", unicodedata.normalize("NFKC", text))
    text = _QUALIFIER.sub(" ", without_titles(text))
    width = width or group_width(text)
    symbols: list[str] = []
    warnings: list[str] = []
    for entry in _SEPARATOR.split(text):
        codes = (_cached_entry if len(entry) <= _LONGEST_CACHED else _entry)(entry, width)
        symbols += codes.symbols
        warnings += codes.warnings
    return Codes(tuple(dict.fromkeys(symbols)), few(warnings))


def few(warnings: Sequence[str]) -> tuple[str, ...]:
    """The first different warnings, so that a patent's note stays short."""
    distinct = tuple(dict.fromkeys(warnings))
    return distinct if len(distinct) <= _MOST_WARNINGS else (*distinct[:_MOST_WARNINGS], _MORE_WARNINGS)


def group_width(text: str) -> int:
    """To how many digits the slashless codes in a text pad their main groups: 3, 4, or 0 if they do not show it."""
    found = set(_SLASHLESS.findall(text))
    if not any(digits[0] == "0" for _, digits in found):
        return 0
    three, four = (sum(bool(_padded(sub.upper(), digits, width)) for sub, digits in found) for width in (3, 4))
    if three == four or max(three, four) < 0.75 * len(found):
        return 0
    return 3 if three > four else 4


def is_open(symbol: str) -> bool:
    """Whether `parse_codes` left this code for `settle_codes`."""
    return len(symbol) > 4 and "/" not in symbol


def settle_codes(symbols: Sequence[str], given: Sequence[str], known: Container[str]) -> Codes:
    """Resolve slashless codes from the patent's `given` codes and `known` symbols, or keep the subclass."""
    given_groups = {_main_group(symbol) for symbol in given if "/" in symbol}
    settled, warnings = [], []
    for symbol in symbols:
        if not is_open(symbol):
            settled.append(symbol)
            continue
        readings = _readings(symbol[:4], symbol[4:])
        listed = [r for r in readings if r in given] or [r for r in readings if r in known]
        likely = listed or readings
        if len(likely) > 1:
            likely = [r for r in likely if _main_group(r) in given_groups] or likely
        if len(likely) == 1:
            settled.append(likely[0])
        elif not listed and len(grouped := [r for r in likely if _main_group(r) in known]) == 1:
            # A retired subgroup is in no current scheme, but its main group often still is.
            settled.append(grouped[0])
            warnings.append(f"read the code {symbol} as {grouped[0]}, going by its main group")
        else:
            settled.append(symbol[:4])
            warnings.append(f"the code {symbol} is ambiguous ({' or '.join(likely)}): kept {symbol[:4]}")
    return Codes(tuple(dict.fromkeys(settled)), tuple(warnings))


def _main_group(symbol: str) -> str:
    return symbol.partition("/")[0] + "/00"


def _entry(entry: str, width: int) -> Codes:
    """Read what stands between two separators: as a rule one code, with flags or a title after it."""
    written = entry.strip(" []()'\"{}")
    entry = written.upper()
    if entry in _NOT_CODES or (len(entry) <= _LONGEST_CACHED and _SAYS_NONE.fullmatch(entry)):
        return Codes(())
    if _SECTION_OR_CLASS.fullmatch(entry):
        return Codes((entry,))
    found = [_code(match, width) for match in _CODE.finditer(entry)]
    if not found or re.search(r"\d */ *\d", _CODE.sub("", entry)):
        found.append(Codes((), (f"could not read the code {written[:40]!r}",)))
    return Codes(
        tuple(symbol for codes in found for symbol in codes.symbols),
        tuple(warning for codes in found for warning in codes.warnings),
    )


_cached_entry = lru_cache(maxsize=1 << 17)(_entry)


def _partly_read(written: str, symbol: str) -> Codes:
    return Codes((symbol,), (f"read the code {written[:40]!r} as {symbol}",))


def _code(match: re.Match[str], width: int) -> Codes:
    subclass = match["subclass"].replace(" ", "")
    if match["range"]:
        return Codes((), (f"left out {match[0][:40]!r}, which is a range of codes",))
    if match["digits"]:
        return _slashless(match, subclass, width)
    if not match["group"]:
        return Codes((subclass,))
    group, subgroup = int(match["group"]), match["subgroup"].replace("/", "")
    if not group:
        return _partly_read(match[0], subclass) if subgroup.strip("0") else Codes((subclass,))
    if not 2 <= len(subgroup) <= 6:
        return _partly_read(match[0], f"{subclass}{group}/00")
    return Codes((f"{subclass}{group}/{_unpadded(subgroup)}",))


def _slashless(match: re.Match[str], subclass: str, width: int) -> Codes:
    digits = match["digits"]
    if len(digits) > 10:
        return _partly_read(match[0], subclass)
    if not int(digits):
        return Codes((subclass,))
    if len(digits) <= 4 and digits[0] == "0":
        return Codes((f"{subclass}{int(digits)}/00",))
    if len(digits) <= 2 or (match["cut"] and len(digits) <= 4):
        return _partly_read(match[0], f"{subclass}{digits}/00")
    if width and not match["gap"] and (symbol := _padded(subclass, digits, width)):
        return Codes((symbol,))
    # Fixed-width records pad the group with spaces where others pad it with zeros.
    for spelling in (match["gap"].replace("-", "").replace(" ", "0")[:3] + digits, digits):
        if readings := _readings(subclass, spelling):
            return Codes((readings[0] if len(readings) == 1 else subclass + spelling,))
    return _partly_read(match[0], subclass)


def _padded(subclass: str, digits: str, width: int) -> str:
    """The symbol, if its main group can be the first `width` digits. Only four-wide codes pad their subgroups."""
    group, subgroup = int(digits[:width]), digits[width:]
    fits = 2 <= len(subgroup) <= 6 and (len(digits) == 10 or digits[:3] == "000" or subgroup == _unpadded(subgroup))
    return f"{subclass}{group}/{_unpadded(subgroup)}" if fits and _has_group(subclass, group) else ""


def _readings(subclass: str, digits: str) -> list[str]:
    """Every symbol that a subclass followed by bare digits could stand for."""
    if len(digits) == 10 or (digits[0] == "0" and len(digits) > 8):
        cuts = [(digits[:4], _unpadded(digits[4:]))]
    elif digits[0] == "0":
        cuts = [(digits[:3], digits[3:]), (digits[:4], _unpadded(digits[4:]))]
    else:
        cuts = [(digits[:width], digits[width:]) for width in range(1, 5)]
        if len(digits) == 3 and subclass in _LARGE_SUBCLASSES:
            cuts.append((digits, "00"))
    return [
        f"{subclass}{int(group)}/{subgroup}"
        for group, subgroup in cuts
        if 2 <= len(subgroup) <= 6 and subgroup == _unpadded(subgroup) and _has_group(subclass, int(group))
    ]


def _unpadded(subgroup: str) -> str:
    """No subgroup ends in a zero after its second digit."""
    return subgroup[:2] + subgroup[2:].rstrip("0")


def _has_group(subclass: str, group: int) -> bool:
    last = 999 if subclass in _LARGE_SUBCLASSES else 199
    return _FIRST_GROUP.get(subclass, 1) <= group <= last or 2001 <= group <= 2999
