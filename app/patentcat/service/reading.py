"""From a request's JSON to patents, within the limits."""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from patentcat.errors import InputError
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS, Patent
from patentcat.service.refusals import past_limit
from patentcat.settings import ServiceSettings
from patentcat.taxonomy.symbols import parse_codes

T = TypeVar("T")
Entry = bytes | msgspec.Raw
"""One patent's JSON."""
_TOO_DEEP = "The JSON is nested too deeply: a patent's fields are texts, or lists of texts."
_CHARACTERS_A_CODE = 200
"""Room for a title after each code. Longer fields are refused unread."""


class _Batch(msgspec.Struct, forbid_unknown_fields=True):
    patents: list[msgspec.Raw]
    """Left unread, so that one bad patent spoils no other."""


class _Usual(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """What nearly every patent looks like. The decoder checks these types as it reads, at no cost."""

    id: str | int | None = None
    title: str | None = None
    abstract: str | None = None
    claims: str | None = None
    description: str | None = None
    cpc: list[str] | str | None = None
    ipc: list[str] | str | None = None


_read_batch = msgspec.json.Decoder(_Batch).decode
_read_usual = msgspec.json.Decoder(_Usual).decode
_read_fields = msgspec.json.Decoder(dict[str, Any]).decode


def read_entries(body: bytes) -> list[msgspec.Raw]:
    return _decode(_read_batch, body.removeprefix(BOM_UTF8), '{"patents": [...]}').patents


def read_patent(entry: Entry, limits: ServiceSettings) -> Patent:
    if len(entry) > 2 * limits.max_codes or len(entry) > limits.max_text:  # Else it is plainly within both.
        return _any_patent(entry, limits)
    try:
        usual = _read_usual(entry)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _any_patent(entry, limits)
    cpc, ipc = parse_codes(usual.cpc or ""), parse_codes(usual.ipc or "")
    return Patent._make(
        (
            None if usual.id is None else str(usual.id) or None,
            usual.title.strip() if usual.title else "",
            usual.abstract.strip() if usual.abstract else "",
            usual.claims.strip() if usual.claims else "",
            usual.description.strip() if usual.description else "",
            cpc.symbols,
            ipc.symbols,
            None,
            None,
            cpc.warnings + ipc.warnings,
        )
    )


def id_of(entry: Entry) -> str | None:
    """The id of a patent that was refused, if that much can be read."""
    try:
        given = _fields(entry).get("id")
    except InputError:
        return None
    return str(given) if type(given) in (str, int) else None


def _any_patent(entry: Entry, limits: ServiceSettings) -> Patent:
    fields = _fields(entry)
    if "patents" in fields:
        raise InputError("A patent has no field 'patents'. /classify takes one patent, and /batch takes a list.")
    if sum(len(text) for name in TEXT_FIELDS if isinstance(text := fields.get(name), str)) > limits.max_text:
        raise past_limit("The patent has too many characters of text", limits.max_text, "max_text")
    given = [fields.get(name) for name in CODE_FIELDS]
    listed = sum(len(codes) for codes in given if isinstance(codes, list))
    try:
        if listed <= limits.max_codes and len(msgspec.json.encode(given)) <= limits.max_codes * _CHARACTERS_A_CODE:
            patent = Patent.from_fields(fields)
            if len(patent.cpc) + len(patent.ipc) <= limits.max_codes:
                return patent
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    raise past_limit("The patent has too many codes", limits.max_codes, "max_codes")


def _fields(entry: Entry) -> dict[str, Any]:
    text = bytes(entry).removeprefix(BOM_UTF8)
    return _decode(_read_fields, text, 'a patent as a JSON object, such as {"title": "..."}')


def _decode(read: Callable[[bytes], T], text: bytes, wanted: str) -> T:
    try:
        return read(text)
    except UnicodeDecodeError:
        raise InputError("The text is not UTF-8. Send JSON in UTF-8.") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        raise InputError(f"{str(error)[:200]}. Send {wanted}.") from None
