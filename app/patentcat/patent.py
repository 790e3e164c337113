"""The patent record that every reader produces and every view consumes."""

import datetime
import hashlib
import re
from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple, get_args

from patentcat.dates import iso_date
from patentcat.errors import InputError, did_you_mean
from patentcat.picks import Pick
from patentcat.placeholders import real_text
from patentcat.publications import Number, is_identifier
from patentcat.taxonomy.symbols import few, parse_codes, settle_codes

TEXT_FIELDS = ("title", "abstract", "claims", "description")
CODE_FIELDS = ("cpc", "ipc")
DETAIL_FIELDS = ("date", "applicants", "country", "link")
"""What a landscape counts and shows. No model reads them."""
_NOT_INPUT = ("warnings", "related", "date_kind", "picked")
_IDENTIFIERS = ("id", "family")
_LISTS, _NOT_NAMES, _is_text = (list, tuple), (list, tuple, dict, bool), str.__instancecheck__
_NOT_WORD = re.compile(r"\W+")


class Patent(NamedTuple):
    """One patent. Absent text is "" and absent codes are (). New fields go at the end: name them, always."""

    id: str | None = None
    title: str = ""
    abstract: str = ""
    claims: str = ""
    description: str = ""
    cpc: tuple[str, ...] = ()
    ipc: tuple[str, ...] = ()
    labels: tuple[str, ...] | None = None
    """None where nobody labelled the patent; () where it was judged to be in no category."""
    family: str | None = None
    warnings: tuple[str, ...] = ()
    """What could not be read, for the patent's result."""
    related: tuple[str, ...] = ()
    """The keys of its other publication numbers, its application and its listed family members."""
    date: str = ""
    """ISO, as exact as is known: 2019-03-05, 2019-03 or 2019."""
    applicants: tuple[str, ...] = ()
    country: str = ""
    """The office that published it, such as US or EP."""
    link: str = ""
    date_kind: str = ""
    """Which date `date` is, where the file says: priority, filing or publication."""
    picked: Pick | None = None
    """When and how `suggest` offered it for labelling."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Patent":
        """Build a patent from the public field names, reading its codes in whatever spelling they have."""
        values: list[Any] = list(_DEFAULTS)
        for name, value in fields.items():
            try:
                index, read = _READERS[name]
            except KeyError:
                raise InputError(
                    f"A patent has no field {str(name)[:80]!r}.{did_you_mean(str(name)[:80], INPUT_TYPES)}"
                    f" Its fields are id, {', '.join(TEXT_FIELDS + CODE_FIELDS)}."
                ) from None
            if read is _text and type(value) is str:  # The usual case, without a call.
                values[index] = real_text(value.strip())
            elif (value := native_value(value)) is not None and (name != "label" or fields.get("labels") is None):
                values[index] = read(name, value)
        cpc, ipc = parse_codes(values[_CPC]), parse_codes(values[_IPC])
        values[_CPC], values[_IPC], values[_WARNINGS] = cpc.symbols, ipc.symbols, cpc.warnings + ipc.warnings
        if written := values[_DATE]:
            values[_DATE] = iso_date(written)
            values[_WARNINGS] += () if values[_DATE] else (f"{written[:40]!r} could not be read as a date",)
        return tuple.__new__(cls, values)

    @property
    def is_empty(self) -> bool:
        """Whether there is neither text nor a code to classify."""
        return not (self.title or self.abstract or self.claims or self.description or self.cpc or self.ipc)

    def fingerprints(self, *, text: bool = True) -> list[int]:
        """Hashes of its numbers, its family and its text. Patents that share one are copies or close relatives."""
        body = self.abstract or self.claims[:2000] or self.description[:2000]
        # A bare title such as "Solar cooker" is shared by strangers, so then the codes must agree too.
        content = self.title + (body or "".join(sorted(self.cpc + self.ipc))) if text else ""
        number, family = Number.of(self.id or ""), self.family or ""
        # A short number may be a row count, which another file gives to another patent.
        named = is_identifier(number.written) and (len(number.written) > 5 or not number.written.isdigit())
        marks = [("id", number.written * named), ("family", family * is_identifier(family)), ("content", content)]
        marks += [("number", key) for key in (number.key if number.country else "", *self.related)]
        return [
            int.from_bytes(hashlib.blake2b(f"{kind} {plain}".encode(), digest_size=8).digest(), signed=True)
            for kind, mark in marks
            if (plain := _NOT_WORD.sub("", mark.casefold()))
        ]

    def settled(self, known: Container[str]) -> "Patent":
        """Resolve codes written without a slash, from `known` symbols and the patent's other codes."""
        symbols = self.cpc + self.ipc
        if "".join(symbols).count("/") == len(symbols) or all("/" in symbol or len(symbol) <= 4 for symbol in symbols):
            return self
        cpc, ipc = settle_codes(self.cpc, symbols, known), settle_codes(self.ipc, symbols, known)
        warnings = few(self.warnings + cpc.warnings + ipc.warnings)
        return self._replace(cpc=cpc.symbols, ipc=ipc.symbols, warnings=warnings)


def native_value(value: Any) -> Any:
    """A value from a data frame as Python's own, with None for NaN and the other missing values."""
    if value is None or type(value) in (str, list):
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    # pandas.NA is neither equal nor unequal to itself.
    return value if (value != value) is False else None


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"A patent's {name} must be text, not {value!r:.40}.")
    return real_text(value.strip())


def _identifier(name: str, value: Any) -> str | None:
    if isinstance(value, _NOT_NAMES):
        raise InputError(f"A patent's {name} must be text or a number, not {value!r:.40}.")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value) or None


def _strings(name: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        return (value,)
    if not isinstance(value, _LISTS) or not all(map(_is_text, value)):
        raise InputError(f"A patent's {name} must be text or a list of texts, not {value!r:.40}.")
    return tuple(value)


def _date(name: str, value: Any) -> str:
    return str(value) if isinstance(value, datetime.date) else (_identifier(name, value) or "").strip()


def _applicants(name: str, value: Any) -> tuple[str, ...]:
    names = value.split(";") if isinstance(value, str) else _strings(name, value)
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))


def _reader(name: str) -> Callable[[str, Any], Any]:
    if name in ("date", "applicants"):
        return _date if name == "date" else _applicants
    stored = Patent.__annotations__[name]
    return (
        _identifier if name in _IDENTIFIERS else _strings if tuple[str, ...] in (stored, *get_args(stored)) else _text
    )


_DEFAULTS = Patent()
_CPC, _IPC, _WARNINGS, _DATE = map(Patent._fields.index, ("cpc", "ipc", "warnings", "date"))
_READERS = {name: (index, _reader(name)) for index, name in enumerate(Patent._fields) if name not in _NOT_INPUT}
_READERS["label"] = _READERS["labels"]
_ACCEPTED: dict[Any, Any] = {_text: str | None, _identifier: str | int | None, _strings: list[str] | str | None}
_ACCEPTED |= {_date: _ACCEPTED[_identifier], _applicants: _ACCEPTED[_strings]}
INPUT_TYPES = {name: _ACCEPTED[read] for name, (_, read) in _READERS.items()}
"""What `Patent.from_fields` takes in each field. The service's schema is made from it."""
