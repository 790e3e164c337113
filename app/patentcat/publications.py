"""Publication numbers and family ids, however they are spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_NUMBER = re.compile(r"((?!RE|PP)[A-Z]{2})?(RE|PP|[DHST])?(\d{3,15})(?:([A-Z]\d?)(?:(?:19|20)\d{6})?)?")
_PUNCTUATION = re.compile(r"[\W_号]")
# These offices have given the same short numbers to unrelated applications and grants.
_KIND_MATTERS = ("CN", "JP", "KR", "TW")
# WIPO's codes (ST.3) for the offices that patent databases cover, former ones included.
_OFFICES = frozenset(
    """AE AM AP AR AT AU BA BE BG BH BR BY CA CH CL CN CO CR CS CU CY CZ DD DE DK DO DZ EA EC EE EG EM EP ES FI FR GB
    GC GE GR GT HK HN HR HU ID IE IL IN IS IT JO JP KE KG KH KP KR KZ LT LU LV MA MC MD ME MK MN MO MT MW MX MY NI NL
    NO NZ OA PA PE PH PL PT QA RO RS RU SA SE SG SI SK SM SU SV TH TJ TN TR TT TW UA US UY UZ VE VN WO YU ZA ZM ZW
    """.split()  # noqa: SIM905
)
_WITH_OFFICE = re.compile(r"([A-Za-z]{2})[\W_]?(?:RE|PP|PI|MU|[ADHPSTU])?[\W_]?\d[\d ,./-]{3}")
# The last is what Excel makes of a long number.
_NO_IDENTIFIER = re.compile(
    r"\W*|0+(?:\.0+)?|-\d+(?:\.0+)?|n/?a|nan|null|none|unknown|missing|no family|\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE
)


def is_identifier(text: str) -> bool:
    """Unlike `-1`, `0` and the other stand-ins for a missing one, which unrelated patents share."""
    return _NO_IDENTIFIER.fullmatch(text) is None


def office_of(number: str) -> str:
    """The code of the office that a publication number names, or ""."""
    office = match[1].upper() if (match := _WITH_OFFICE.match(number)) else Number.of(number).country
    return office if office in _OFFICES else ""


class Number(NamedTuple):
    """`US 2017/0285738 A1` has the serial 2017285738. Country and kind may be empty."""

    country: str
    serial: str
    kind: str
    written: str

    @classmethod
    def of(cls, written: str, country: str = "") -> "Number":
        text = written.upper()
        if not written.isascii():
            text = re.sub(r"^特[開表許]第?", "JP", unicodedata.normalize("NFKC", written).upper())
        match = _NUMBER.fullmatch(text) or _NUMBER.fullmatch(_PUNCTUATION.sub("", text))
        if not match or (len(match[3]) < 4 and not (match[1] and match[2])):
            return cls("", text.lstrip("0") or text, "", written)
        country, digits, kind = match[1] or country, match[3], match[4] or ""
        if country == "WO" and len(digits) in (7, 8):
            digits = ("19" if digits[:2] >= "78" else "20") + digits
        elif country == "KR" and len(digits) in (9, 13) and digits[:2] in ("10", "20"):
            digits, kind = digits[2:], kind or ("U" if digits[0] == "2" else "")
        if len(digits) >= 9 and digits[:2] in ("19", "20") and country in ("", "US", "WO", "KR", "JP"):
            # A year and a serial number, which databases pad to different widths.
            digits = digits[:4] + digits[4:].lstrip("0").zfill(6)
        return cls(country, (match[2] or "") + digits.lstrip("0"), kind, written)

    @property
    def series(self) -> str:
        """What tells unrelated documents of one country and serial apart: utility models are numbered on their own."""
        if self.country in _KIND_MATTERS and len(self.serial) < 9:
            return self.kind[:1]
        return "U" if self.kind.startswith(("U", "Y")) else ""

    @property
    def key(self) -> str:
        """The same for every spelling and stage of one number."""
        return self.country + self.serial + self.series

    def may_be(self, other: "Number") -> bool:
        """Whether two numbers with one serial may be the same application, at whatever stage."""
        if not (self.country and other.country):
            return self.country == other.country or len(self.serial) >= 6 or not self.serial.isdigit()
        return self.country == other.country and not (self.kind and other.kind and self.series != other.series)


class NumberIndex:
    """The rows of a file, by their numbers."""

    def __init__(self, rows: Sequence[Sequence[Number]]) -> None:
        self._by_serial: dict[str, list[tuple[Number, int]]] = defaultdict(list)
        for row, numbers in enumerate(rows):
            for number in numbers:
                self._by_serial[number.serial].append((number, row))

    def find(self, numbers: Sequence[Number]) -> list[int]:
        """The rows for any of these numbers. The same kind code goes before another stage."""
        rows: set[int] = set()
        for number in numbers:
            rows.update(row for _, row in ([] if self.rivals(number) else self._matches(number)))
        return sorted(rows)

    def rivals(self, number: Number) -> list[Number]:
        """The unrelated publications that a number without its country or kind fits; none if it fits just one."""
        found = {other.key: other for other, _ in self._matches(number) if other.country}
        kinds = {other.series for other in found.values() if other.kind}
        return list(found.values()) if len({other.country for other in found.values()}) > 1 or len(kinds) > 1 else []

    def _matches(self, number: Number) -> list[tuple[Number, int]]:
        near = [(other, row) for other, row in self._by_serial.get(number.serial, ()) if number.may_be(other)]
        return [(other, row) for other, row in near if other[:3] == number[:3]] or near
