"""Dates, however they are spelled, as ISO text that is as exact as is known: 2019-03-05, 2019-03 or 2019."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from patentcat.system.accents import without_accents

Order = Literal["day first", "month first", "unknown"]

_FIRST_YEAR, _LAST_YEAR = 1790, 2099  # PATSTAT writes 9999 for an unknown date.
_LONGEST = 2000
_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            "jan ene gen",
            "feb fev",
            "mar mrz maer mrt maa",
            "apr avr abr",
            "may mai mag mei",
            "jun juin giu",
            "jul juil lug",
            "aug aou ago",
            "sep set",
            "oct okt ott out",
            "nov",
            "dec dez dic",
        ),
        1,
    )
    for name in names.split()
}
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911}
_ERA = re.compile(rf"({'|'.join(_ERAS)})\s*(\d{{1,3}}|元)")
_TIME = re.compile(r"(?:t|\s+)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|gmt|[+-]\d\d:?\d\d)?")
_YEAR, _NAME = r"(?:1[789]|20)\d\d", r"[a-z]{3,10}"
_TO_NAME = r"(?:st|nd|rd|th|er)?(?:\s+(?:of|de)\s+|[-./\s]*)"
# A date stands alone, unlike the digits of an application number.
_DATE = re.compile(
    rf"""(?<![\w/.-])(?:
        (?P<y1>{_YEAR})\s*[-./年년\s]\s*(?P<m1>\d\d?)\s*[-./月월\s]\s*(?P<d1>\d\d?)
      | (?P<a>\d\d?)(?P<mark>[-./\s])\s*(?P<b>\d\d?)(?P=mark)\s*(?P<y2>{_YEAR}|\d\d)
      | (?P<y3>{_YEAR})(?P<m3>[01]\d)(?P<d3>[0-3]\d)(?:\.0)?(?![a-z])
      | (?P<y4>{_YEAR})[-./\s]*(?P<n4>{_NAME})[-./\s]*(?P<d4>\d\d?)?
      | (?P<d5>\d\d?){_TO_NAME}(?P<n5>{_NAME})(?:\s+de\s+|[-./,\s]*)(?P<y5>{_YEAR}|\d\d)
      | (?P<n6>{_NAME})[-./\s]*(?:(?P<d6>\d\d?)(?:st|nd|rd|th)?[-./,\s]+)?(?P<y6>{_YEAR})
    )(?![./]?\d)""",
    re.VERBOSE,
)
_PARTIAL = re.compile(rf"(?:(\d\d?)[-./])?({_YEAR})(?:\.0|[年년]|\s*[-./年년]?\s*(\d\d?)[月월]?)?")
_DAY_NUMBER = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_MILLISECONDS = re.compile(r"\d{7,10}000(?<=00000)")


@lru_cache(maxsize=1 << 15)
def iso_date(written: str, order: Order = "unknown") -> str:
    """The earliest date in a text, or "". Where day and month cannot be told apart, the year alone."""
    text = _plain(written)
    matches = list(_DATE.finditer(text))
    # Beside a date with separators, eight digits are an application's number.
    if date := earliest(_read(match, order) for match in [m for m in matches if not m["y3"]] or matches):
        return date
    if _DAY_NUMBER.fullmatch(text):  # A spreadsheet's date that has lost its format.
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(text[:5])))
    if _MILLISECONDS.fullmatch(text):  # A midnight, as pandas writes it in JSON.
        day = datetime.date(1970, 1, 1) + datetime.timedelta(milliseconds=int(text))
        return _iso(day.year, day.month, day.day)
    parts = (_PARTIAL.fullmatch(part.strip()) for part in re.split(r"[;|,\n]", text))
    return earliest(_iso(int(part[2]), int(part[1] or part[3] or 0), 0) for part in parts if part)


def earliest(dates: Iterable[str]) -> str:
    """The first of some ISO dates, or "". Within a year or a month, an exact one is preferred."""
    return min(filter(None, dates), key=lambda date: date + "~", default="")


def order_of(written: Iterable[str]) -> Order:
    """Whether a column's dates start with the day or the month, as far as some of them show."""
    pairs = [match for text in written for match in _DATE.finditer(_plain(text)) if match["a"]]
    days, months = (any(int(match[part]) > 12 for match in pairs) for part in "ab")
    return "unknown" if days == months else "day first" if days else "month first"


def _plain(written: str) -> str:
    text = written[:_LONGEST].casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", without_accents(text))
        text = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    return _TIME.sub(" ", text).strip()


def _read(match: re.Match[str], order: Order) -> str:
    parts = {name[0]: value for name, value in match.groupdict().items() if value and name != "mark"}
    year, month, day = int(parts["y"]), int(parts.get("m", 0)), int(parts.get("d", 0))
    if year < 100:
        year += 2000 if year <= datetime.date.today().year % 100 else 1900
    if "n" in parts and not (month := _MONTHS.get(parts["n"][:4], _MONTHS.get(parts["n"][:3], 0))):
        return ""
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        if a > 12 or (b <= 12 and (a == b or order == "day first" or (order == "unknown" and match["mark"] == "."))):
            day, month = a, b
        elif b > 12 or order == "month first":
            month, day = a, b
    return _iso(year, month, day)


def _iso(year: int, month: int, day: int) -> str:
    if not _FIRST_YEAR <= year <= _LAST_YEAR or month > 12 or day > 31:
        return ""
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return f"{year}-{month:02}" if month else str(year)
