"""What a cell means as text, as an identifier or as codes, whatever type the file gave it."""

import ast
import datetime
import html
import json
import re
from contextlib import suppress
from typing import Any

from patentcat.placeholders import real_text
from patentcat.taxonomy.symbols import Codes, parse_codes

EMPTY_MARKERS = frozenset(("", "-", "--", "NA", "N/A", "n/a", "#N/A", "nan", "NaN", "null", "NULL", "\\N"))
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GUARDED = tuple("'" + start for start in FORMULA_STARTS)

_CONTENT_KEYS = ("text", "symbol", "code", "claims", "claim_text", "name", "value")
_LONGEST_LITERAL = 1_000_000
_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?>"""
_INLINE_TAG = re.compile(rf"</?(?:su[bp]|[biu]|em|strong|span|font|smallcaps){_ATTRIBUTES}", re.IGNORECASE)
# A tag's attributes all have values, which tells it from "x<y and z>w".
_TAG = re.compile(rf"</?[A-Za-z][\w:-]*+{_ATTRIBUTES}|<\?[^<>]*\?>|<!--[^<>]*-->")
_ENTITY = re.compile(r"&#?\w{1,10};")
# Orbit's (US20170285738), field numbers and language tags.
_PREFIX = re.compile(r"\([A-Z]{2,4}\d[\w/-]{3,}\)\s+|\(5[47]\)\s*|\[[A-Z]{2}\]\s*")
_LANGUAGE_TAG = re.compile(r"\[(EN|DE|FR|ES|IT|PT|NL|RU|JA|ZH|KO|XX)\]\s*")
_VENDOR_WORDING = re.compile(
    r"""【[^【】]{1,12}】 | （修正有）                          # Japanese headings
      | \b(?: NOVELTY | USE | ADVANTAGE | DETAILED\ DESCRIPTION | DESCRIPTION\ OF\ DRAWING\(S\) )\s[-\u2013\u2014]\s
      | \b(?: PROBLEM\ TO\ BE\ SOLVED | SOLUTION | PURPOSE | CONSTITUTION | SELECTED\ DRAWING ):
      | \bCOPYRIGHT:?\ (?:\(C\)|KIPO) .{0,30}$""",
    re.VERBOSE,
)
_WORDING_STARTS = ("【", "NOVELTY", "PROBLEM", "PURPOSE")
_ODD_STARTS = ("'", "(", "[", *_WORDING_STARTS)
_NEXT_NUMBER = re.compile(r"(?:[\n\r;|]|,\s*(?=[A-Z]{2}))\s*")
_NUMBER_START = re.compile(r"[^\W\d_]{2}\W?[A-Z]{0,2}\d")
_WHOLE = re.compile(r"\d{1,11}\.0")  # A Chinese application number has twelve digits, and then a check digit.
_OFFICE = re.compile("[A-Z]{2}")
_DATED = re.compile(r"\s+(?:[A-Z]\d?\s+)?\d{4}-\d\d-\d\d.*")


def shown(value: Any) -> str:
    """The whole cell as a string: 12.0 is "12", and a list of strings is joined with semicolons."""
    if type(value) is str:
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def plain(value: Any) -> str:
    """The cell without surrounding space, an empty marker or the apostrophe that guards a formula."""
    cell = shown(value).strip()
    if cell.startswith(_GUARDED):
        cell = cell[1:].strip()
    return "" if len(cell) <= 4 and cell in EMPTY_MARKERS else cell


def strings(value: Any) -> list[str]:
    """The strings in a nested cell such as `[{"text": ..., "lang": "en"}]`, in one language."""
    if isinstance(value, dict):
        return [item for name in _CONTENT_KEYS if name in value for item in strings(value[name])]
    if not isinstance(value, list):
        return [cell] if (cell := plain(value)) else []
    languages = [_language(item) for item in value]
    wanted = "en" if "en" in languages else next(iter(languages), "")
    return [s for item, language in zip(value, languages, strict=True) if language == wanted for s in strings(item)]


def nested(value: Any) -> Any:
    """A list of objects that was saved as text, as BigQuery's are by way of pandas; any other value as it is."""
    if type(value) is str and value.startswith("[{") and value.endswith("}]") and len(value) < _LONGEST_LITERAL:
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                # NumPy prints an array's items with no commas between them.
                return parse(value.replace("}\n {", "}, {").replace("array([], dtype=object)", "[]"))
    return value


def _language(item: Any) -> str:
    return str(item.get("lang") or item.get("language") or "").lower() if isinstance(item, dict) else ""


def without_markup(cell: str) -> str:
    if "&" in cell:
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
    if "<" in cell and (bare := _TAG.sub(" ", _INLINE_TAG.sub("", cell))) != cell:
        cell = " ".join(bare.split())
    return cell


def text(value: Any, headings: bool = False) -> str:
    """Running text, without markup; and, unless `headings` is set, without a vendor's own wording."""
    if type(value) is str:
        value = value.replace("\xa0", " ").replace("\0", "")
        cell = value.strip()
        if len(cell) > 4 and not (cell.startswith(_ODD_STARTS) or "&" in cell or "<" in cell or "\r" in cell):
            return real_text(cell)
    value = nested(value)
    cell = without_markup(plain(value) if type(value) is str else "\n".join(strings(value)))
    cell = cell.replace("\xa0", " ")
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    if _LANGUAGE_TAG.match(cell):
        _, *parts = _LANGUAGE_TAG.split(cell)
        versions = dict(zip(parts[::2], parts[1::2], strict=True))
        cell = (real_text(versions.get("EN", "")) or parts[1]).strip()
    if prefix := _PREFIX.match(cell):
        cell = cell[prefix.end() :]
    if not headings and (cell.startswith(_WORDING_STARTS) or (prefix and ("【" in cell or "COPYRIGHT" in cell))):
        cell = _VENDOR_WORDING.sub("", cell).strip()
    return real_text(cell)


def whole(value: Any) -> str:
    """The plain cell, without the ".0" that pandas writes after whole numbers in a column with gaps."""
    cell = plain(value)
    return cell[:-2] if _WHOLE.fullmatch(cell) else cell


def identifiers(value: Any) -> list[str]:
    """The publication numbers in a cell, as they are spelled; any other identifier is kept whole."""
    cell = "\n".join(strings(value))
    if "</" in cell:
        cell = without_markup(cell)
    if not _NUMBER_START.match(cell):
        return [whole(cell)] if cell else []
    return [_DATED.sub("", number).strip() for number in _NEXT_NUMBER.split(cell) if number]


def identifier(value: Any) -> str:
    """The first identifier in a cell, or ""."""
    if type(value) is str and value.isalnum() and value not in EMPTY_MARKERS:
        return value
    return next(iter(identifiers(value)), "")


def with_country(number: str, country: Any) -> str:
    """A bare publication number, with the office that another column gives."""
    office = plain(country).upper()
    return office + number.replace("-", "") if number[:1].isdigit() and _OFFICE.fullmatch(office) else number


def code_of_parts(*parts: Any) -> str:
    """The code with this section, class, subclass, main group and subgroup. Spreadsheets drop leading zeros."""
    section, class_, subclass, group, subgroup = map(whole, parts)
    return f"{section}{class_ and class_.zfill(2)}{subclass}" + (group and f"{group}/{subgroup.zfill(2)}")


def starts_with_code(cell: str) -> bool:
    """Whether a cell is a list of codes, unlike an abstract that mentions one."""
    return any(len(symbol) >= 4 for symbol in parse_codes(cell[:8]).symbols)


def code_strings(value: Any, main_first: bool = False) -> list[str]:
    """The codes in a cell, as written. Of an object such as `{"subclass": ..., "group": ...}`, the longest counts."""
    value = nested(value)
    if isinstance(value, dict):
        coded = (cell for cell in value.values() if type(cell) is str and starts_with_code(cell))
        return strings(value) or sorted(coded, key=len)[-1:]
    if not isinstance(value, list):
        return strings(value)
    if main_first:
        value = sorted(value, key=lambda item: not (isinstance(item, dict) and item.get("first") in (True, "true")))
    return [code for item in value for code in code_strings(item, main_first)]


def codes(value: Any, main_first: bool = False, width: int = 0) -> Codes:
    if type(value) is str and not value.startswith("[{"):
        return parse_codes(value, width)
    flat = type(value) is list and all(type(item) is str and not item.startswith("[{") for item in value)
    return parse_codes(value if flat else code_strings(value, main_first), width)
