"""The columns for a patent's date, applicants, country and link. Only landscapes need them, so they are read apart."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from patentcat.dates import Order, iso_date, order_of
from patentcat.files.columns.layout import Choices, Layout, taken_by
from patentcat.files.tables import cells, names
from patentcat.files.tables.table import Link, Row
from patentcat.publications import office_of

# Patterns are for a name's words, in lower case and without accents. Cells must bear a name out.
_DATE_KINDS = {
    "priority": re.compile(r"\bprio|earliest filing|优先权|優先|우선|приоритет|^(?:pi|prd|pr)$"),
    "filing": re.compile(
        r"\bfil(?:ing|ed|e date)|\bappl?(?:ication|n|ied)?\b|anmelde|depot|deposit|solicitud|presentacion"
        r"|申请|申請|出願|출원|подачи|^(?:ad|apd)$"
    ),
    "publication": re.compile(
        r"\bpub|veroffentlich|offenlegung|公开|公開|公知|公告|发布|공개|공고|публикац|^(?:pd|py)$"
    ),
    "": re.compile(r"^(?:patent )?(?:dates?|year|datum|jahr|annee|fecha|ano|data|日期|年份|日付|날짜)$"),
    "grant": re.compile(r"\bgrant|\bissued?\b|授权|登録|등록"),
}
_DATE_WORD = re.compile(
    r"dat[eu]|year|jahr|annee|fecha|\bano\b|日|年|일|дата|\b(?:earliest|fruheste|filed|published)\b"
)
_OTHER_DATE = re.compile(
    r"expir|laps|abandon|latest|\blast\b|status|updat|exam|\bterm\b|entry|national|parent|child|assign|ipc|cpc"
    r"|count\b|届满|到期|审查|審査|심사"
)
_ROLES = (
    re.compile(
        r"applicant|anmelder|deposant|demandeur|solicitante|richiedent|requerente|申请人|申請人|出願人|출원인|заявител"
    ),
    re.compile(r"assignee|patentee|inhaber|titulaire|titular|权\)?人|權人|権者|권자|^(?:pa|ae|ca)$"),
    re.compile(r"\bowners?\b|proprietor|^(?:company|companies|organi[sz]ation|psn name|han name)$"),
)
_NOT_NAMES = re.compile(
    r"count|ctry|addr|adress|\b(?:type|ids?|seq\w*|city|state|zip|residence|codes?|sector|nationality|number|nb|nr"
    r"|date|location|region|individual|category|authority|agent|attorney|reference|land|pays)\b"
    r"|数|地址|国|國|省|市|类型|住所|코드|국적|주소|\b수$"
)
_STANDARDISED = re.compile(r"standardi|harmoni|normali|optimi|disambig|^\[标\]|대표명")
_COUNTRY = re.compile(
    r"(?:appln auth|(?:publication|patent) (?:country|authority|office)(?: code)?|office|land|pays|pais)"
)
_LINK = re.compile(r"url|link|链接|リンク")
_OTHER_LINK = re.compile(r"figure|image|drawing|thumbnail")
_WEB = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)

_NAME_KEYS = ("extracted_name", "name", "value", "applicantNameText", "assignee_organization", "organization", "text")
_BETWEEN_NAMES = re.compile(
    r"[;；|\n\r]|<br ?/?>"
    r"|(?<=[\u3040-\u9fff\uac00-\ud7af])[,，、]\s*(?=[\u3040-\u9fff\uac00-\ud7af])(?!インコ|リミ|エル)"
    # Google Patents parts names with commas, which names hold too.
    r"|(?:(?<=\b(?:inc|ltd|llc)\.)|(?<=\b(?:inc|ltd|llc))|(?<=\bcorp\.)|(?<=\bgmbh)|(?<=\bcorporation)|(?<=\blimited))"
    r",\s+(?=[^,;]{4,80}?\b(?:inc|ltd|llc|co|corp|corporation|gmbh|ag|limited)\b|[^,;]{0,80}?\b(?:universit|institut))",
    re.IGNORECASE,
)
# Espacenet's [US], Derwent's (ACME-C), Orbit's (US2017285738), and DEPATISnet's town and country.
_AROUND_NAME = re.compile(
    r"\s*\[[A-Z]{2}\]$|\s*\([A-Z-]{4}-(?:[A-Z]|Non-standard|Individual|Soviet Institute)\)$|^\([A-Z]{2}\d[\w/-]{3,}\)"
    r"|, \d{4,5} [^,]+, [A-Z]{2}$|\s*\((?:19|20)\d\d-\d\d-\d\d\)$|\s*\(\+\d+\)$"
)
_MOST_APPLICANTS, _LONGEST_NAME = 100, 300


class Details(NamedTuple):
    """The positions of each field's columns, best first."""

    dates: list[tuple[int, str]]
    """Each with its kind of date."""
    order: Order
    applicants: list[int]
    country: list[int]
    link: list[int]
    office_from_id: bool

    @classmethod
    def find(cls, header: Sequence[str], sample: Sequence[Row], layout: Layout, choices: Choices) -> "Details":
        taken = taken_by(layout)
        words = {
            position: names.words(name[:100])
            for position, name in enumerate(header)
            if position not in taken and not names.is_about_other_documents(name[:100])
        }
        found = {
            "date": _date_columns(words, sample),
            "applicants": _applicant_columns(words, sample),
            "country": layout.get("country") or [p for p, name in words.items() if _COUNTRY.fullmatch(name)],
            "link": [p for p, name in words.items() if _LINK.search(name) and not _OTHER_LINK.search(name)],
        }
        found["link"] += [p for p in layout.get("id", ()) if any(isinstance(row[p], Link) for row in sample)]
        found |= {field: layout.get(field, []) for field in found if field in layout or choices.get(field) == []}
        dates = [(p, _date_kind(names.words(header[p][:100])) or "") for p in found["date"]]
        dates = [(p, kind.replace("grant", "publication")) for p, kind in dates]
        order = order_of(cells.shown(row[p]) for row in sample for p in found["date"])
        return cls(dates, order, found["applicants"], found["country"], found["link"], choices.get("country") != [])

    def columns(self) -> Layout:
        found = {"date": [p for p, _ in self.dates], "applicants": self.applicants, "country": self.country}
        return found | {"link": self.link}

    def read(self, row: Row, id_: str | None) -> dict[str, Any]:
        """A row's fields, by their names in `Patent`."""
        date = kind = ""
        for position, its_kind in self.dates:
            if date := iso_date(cells.shown(row[position]), self.order):
                kind = its_kind
                break
        country = next(filter(None, (cells.plain(row[position])[:60] for position in self.country)), "")
        return {
            "date": date,
            "date_kind": kind,
            "applicants": next(filter(None, (applicants(row[position]) for position in self.applicants)), ()),
            "country": (country.upper() if len(country) == 2 else country)
            or (office_of(id_) if id_ and self.office_from_id else ""),
            "link": next(filter(_WEB.fullmatch, (_address(row[position]) for position in self.link)), ""),
        }


def _address(value: Any) -> str:
    return value.target if isinstance(value, Link) else cells.plain(value)


def applicants(value: Any) -> tuple[str, ...]:
    """The names in a cell, as they are spelled, without what a vendor writes around them."""
    if type(value) is str and not value.startswith("[{"):
        return _split(value[: _MOST_APPLICANTS * _LONGEST_NAME])
    return tuple(dict.fromkeys(name for cell in _names(cells.nested(value)) for name in _split(cell)))


@lru_cache(maxsize=1 << 14)
def _split(cell: str) -> tuple[str, ...]:
    if listed := re.fullmatch(r"\[(?:['\"](.*)['\"])?\]", cell):  # A list, as Python prints it.
        cell = re.sub(r"['\"],? ['\"]", ";", listed[1] or "")
    cell = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), cell)
    parts = (" ".join(part[:_LONGEST_NAME].split()) for part in _BETWEEN_NAMES.split(cell))
    found = (cells.plain(_AROUND_NAME.sub("", part)) for part in parts)
    return tuple(dict.fromkeys(name for name in found if any(map(str.isalnum, name))))[:_MOST_APPLICANTS]


def _names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _names(next(filter(None, map(value.get, _NAME_KEYS)), None))
    elif isinstance(value, list):
        yield from (name for item in value for name in _names(item))
    else:
        yield cells.shown(value)


def _date_kind(name: str) -> str | None:
    return next((kind for kind, pattern in _DATE_KINDS.items() if pattern.search(name)), None)


def _date_columns(words: dict[int, str], sample: Sequence[Row]) -> list[int]:
    """By kind; within a kind, the most exact first."""
    ranked = []
    for position, name in words.items():
        if (kind := _date_kind(name)) is None or _OTHER_DATE.search(name):
            continue
        written = [cell for row in sample if (cell := cells.whole(row[position])) not in ("", "0")]
        # Under "Priority numbers" a date follows each number, and a number alone is no date however it looks.
        named = bool(_DATE_WORD.search(name)) or not kind
        dates = [date for cell in written if (named or not cell.isdigit()) and (date := iso_date(cell, "day first"))]
        if 2 * len(dates) > len(written) or (named and (dates or not written)):
            exact = any(len(date) > 4 for date in dates)
            ranked.append((list(_DATE_KINDS).index(kind), not exact, not named, "earliest" not in name, position))
    return [position for *_, position in sorted(ranked)]


def _applicant_columns(words: dict[int, str], sample: Sequence[Row]) -> list[int]:
    """A vendor's standardised names first; then who applied, before who holds it now."""
    ranked = []
    for position, name in words.items():
        role = next((at for at, pattern in enumerate(_ROLES) if pattern.search(name)), None)
        if role is None or _NOT_NAMES.search(name):
            continue
        found = [name for row in sample[:50] for name in applicants(row[position])]
        if any(len(name) > 1 and any(map(str.isalpha, name)) for name in found) or (not found and len(name) > 2):
            later, partial = re.search(r"current|当前", name), re.search(r"\bfirst\b|第一|筆頭", name)
            ranked.append((bool(partial), not _STANDARDISED.search(name), bool(later), role, position))
    return [position for *_, position in sorted(ranked)]
