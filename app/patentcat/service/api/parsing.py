"""From a request's JSON to patents, within the limits."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec

from patentcat.errors import InputError
from patentcat.patent import CODE_FIELDS, INPUT_TYPES, TEXT_FIELDS, Patent
from patentcat.placeholders import real_text
from patentcat.service.http.errors import past_limit
from patentcat.settings import ServiceSettings
from patentcat.taxonomy.symbols import parse_codes

T = TypeVar("T")
Entry = bytes | msgspec.Raw
"""One patent's JSON. A batch leaves each unparsed at first, so that one bad patent spoils no other."""
_TOO_DEEP = "The JSON is nested too deeply: a patent's fields are texts, or lists of texts."
_CHARACTERS_A_CODE = 200
"""Room for a title after each code. Longer fields are refused unread."""
_FEW_VALUES = 200_000
"""Parsed, a JSON value takes some thirty times its shortest text. More than these are not built unchecked."""
_STRING = rb'"(?:[^"\\]++|\\.)*+"?'
_MANY_VALUES = re.compile(rb'(?:(?:[^",\[{]++|%s)*+[,\[{]){%d}+' % (_STRING, _FEW_VALUES))
_NOT_A_NUMBER = re.compile(rb'((?:[^"NI-]++|%s|-(?!I)){0,1000}+)(NaN|-?Infinity)?' % _STRING)
_LONE_SURROGATE = re.compile(rb"\\(?:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)", re.IGNORECASE)


class _Batch(msgspec.Struct, forbid_unknown_fields=True):
    patents: list[msgspec.Raw]


_COMMON = ("id", *TEXT_FIELDS, *CODE_FIELDS)
"""A patent's first fields, and all that most requests have. The decoder checks their types at no cost."""
_Common: Any = msgspec.defstruct(
    "Common", [(name, INPUT_TYPES[name], None) for name in _COMMON], forbid_unknown_fields=True, gc=False
)
_OTHER_DEFAULTS = Patent()[len(_COMMON) :]
_decode_common = msgspec.json.Decoder(_Common).decode
_decode_batch = msgspec.json.Decoder(_Batch).decode
_decode_fields = msgspec.json.Decoder(dict[str, Any]).decode


def split_batch(body: bytes, limits: ServiceSettings) -> list[msgspec.Raw]:
    decode = _decode_batch if len(body) <= _FEW_VALUES else _bounded_decoder(limits.max_batch + 1)
    entries = _decode(decode, body, '{"patents": [...]}').patents
    if len(entries) > limits.max_batch:
        raise past_limit("The batch has too many patents", limits.max_batch, "max_batch", "Send it in parts.")
    return entries


@cache
def _bounded_decoder(most: int) -> Callable[[Entry], _Batch]:
    """Keeps only the first entries: msgspec builds a list whole, but skips what is past an array-like struct's end."""
    first = msgspec.defstruct("Patents", [(f"_{n}", msgspec.Raw, None) for n in range(most)], array_like=True)
    batch: Any = msgspec.defstruct("Batch", [("patents", first)], forbid_unknown_fields=True)
    decode = msgspec.json.Decoder(batch).decode
    return lambda body: _Batch([*filter(None, msgspec.structs.astuple(decode(body).patents))])


def parse_patent(entry: Entry, limits: ServiceSettings) -> Patent:
    """As `Patent.from_fields`, with a short cut for an entry that is plainly within the limits."""
    if (size := len(entry)) > 2 * limits.max_codes or size > limits.max_text:
        return _parse_any(entry, limits)
    try:
        given = _decode_common(entry)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _parse_any(entry, limits)
    cpc, ipc = parse_codes(given.cpc or ""), parse_codes(given.ipc or "")
    common = (
        None if given.id is None else str(given.id) or None,
        real_text(given.title.strip()) if given.title else "",
        real_text(given.abstract.strip()) if given.abstract else "",
        real_text(given.claims.strip()) if given.claims else "",
        real_text(given.description.strip()) if given.description else "",
        cpc.symbols,
        ipc.symbols,
    )
    patent = tuple.__new__(Patent, common + _OTHER_DEFAULTS)
    return patent._replace(warnings=cpc.warnings + ipc.warnings) if cpc.warnings or ipc.warnings else patent


def _parse_any(entry: Entry, limits: ServiceSettings) -> Patent:
    fields = _fields(entry, limits)
    if "patents" in fields:
        raise InputError("A patent has no field 'patents'. /classify takes one patent, and /batch takes a list.")
    try:
        if sum(len(text) for name in TEXT_FIELDS if isinstance(text := fields.get(name), str)) > limits.max_text:
            raise past_limit("The patent has too many characters of text", limits.max_text, "max_text")
        given = [fields.get(name) for name in CODE_FIELDS]
        listed = sum(len(codes) for codes in given if isinstance(codes, list))
        if listed <= limits.max_codes and len(msgspec.json.encode(given)) <= limits.max_codes * _CHARACTERS_A_CODE:
            patent = Patent.from_fields(fields)
            if len(patent.cpc) + len(patent.ipc) <= limits.max_codes:
                return patent
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    raise past_limit("The patent has too many codes", limits.max_codes, "max_codes")


def id_of(entry: Entry, limits: ServiceSettings) -> str | None:
    """The id of a patent that was refused, if that much can be read."""
    try:
        given = _fields(entry, limits).get("id")
    except InputError:
        return None
    return str(given) if type(given) in (str, int) else None


def _fields(entry: Entry, limits: ServiceSettings) -> dict[str, Any]:
    if len(entry) > _FEW_VALUES and _MANY_VALUES.match(entry):
        raise past_limit("The patent has too many codes or other values", limits.max_codes, "max_codes")
    return _decode(_decode_fields, entry, 'a patent as a JSON object, such as {"title": "..."}')


def _decode(decode: Callable[[Entry], T], text: Entry, wanted: str) -> T:
    try:
        try:
            return decode(text)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            return decode(_standard_json(bytes(text)))
    except UnicodeDecodeError:
        raise InputError("The text is not UTF-8. Send JSON in UTF-8.") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except msgspec.DecodeError as error:
        raise InputError(f"{str(error)[:200]}. Send {wanted}.") from None


def _standard_json(text: bytes) -> bytes:
    """Without what common tools write and msgspec refuses: a byte-order mark, NaN for null, and half an emoji."""
    text = _LONE_SURROGATE.sub(
        lambda found: found[0] if found[1] else rb"\ufffd", text.removeprefix(BOM_UTF8), _FEW_VALUES
    )
    return _NOT_A_NUMBER.sub(lambda found: found[1] + b"null" if found[2] else found[1], text, _FEW_VALUES)
