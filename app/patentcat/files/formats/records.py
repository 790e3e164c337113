"""JSON and JSON lines. A record's keys are its columns, and nested objects give dotted names."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from pydantic_core import from_json

from patentcat.errors import DamagedFileError, InputError, LimitError
from patentcat.files.formats import offices
from patentcat.files.formats.text import lines
from patentcat.files.tables import names
from patentcat.files.tables.limits import LARGEST_DOCUMENT, MOST_COLUMNS
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import Piece, Row, Table, pieces_of, portions
from patentcat.patent import CODE_FIELDS, TEXT_FIELDS

_Text = tuple[str, int, str]
"""One JSON value as it is written: the file's name, the line on which it starts, and its text."""
_ENVELOPES = ("patents", "data", "results", "records", "rows")
_OPS = "ops:world-patent-data"


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    return [joined(source.name, [source])]


def joined(name: str, sources: Sequence[Source]) -> Table:
    passes, current = [lines(source, LARGEST_DOCUMENT) for source in sources], 0

    def texts() -> Iterator[_Text]:
        nonlocal current
        for current in range(len(sources)):
            yield from _texts(sources[current], passes[current]())

    # Any record may bring a new key, so the header takes a pass of its own.
    keys: dict[str, Any] = {}
    has_lists = False
    for text in texts():
        records = _records(*text)
        has_lists |= len(records) > 1
        for record in records:
            keys.update(record)
        if len(keys) > MOST_COLUMNS:
            raise LimitError(f"{name} has over {MOST_COLUMNS:,} different keys. Give one object a patent.")
    header = list(keys)

    def pieces() -> Iterator[Piece]:
        if has_lists:
            return pieces_of(list(map(record.get, header)) for text in texts() for record in _records(*text))
        return (partial(_rows, header, some) for some in portions(texts(), lambda text: len(text[2])))

    return Table(name, header, pieces, lambda: (current + sources[current].progress()) / len(sources))


def _texts(source: Source, rest: Iterator[str]) -> Iterator[_Text]:
    """A value a line; or, where the first line is not a whole value, the file as one."""
    filled = ((source.name, number, line) for number, line in enumerate(rest, 1) if not line.isspace())
    _, number, first = next(filled, ("", 0, "[]"))
    whole, size = [first], len(first)
    if not _is_value(first):
        for some in portions(rest, len):
            whole.append("".join(some))
            size += len(whole[-1])
            source.check_document(size)
    yield source.name, number, "".join(whole)
    yield from filled


def _is_value(line: str) -> bool:
    try:
        from_json(line)
    except ValueError:
        return False
    return True


def _rows(header: Sequence[str], texts: Sequence[_Text]) -> list[Row]:
    return [list(map(record.get, header)) for text in texts for record in _records(*text)]


def _records(name: str, line: int, text: str) -> list[dict[str, Any]]:
    """The one patent that a value is, or the several that it lists."""
    try:
        value = from_json(text, cache_strings="keys")
    except ValueError as error:
        problem, _, place = str(error).partition(" at line ")
        line += min(int(place.split()[0]) - 1, text.rstrip().count("\n")) if place else 0
        raise DamagedFileError(f"{name}, line {line}: this is cut off or is not JSON ({problem}).") from None
    if type(value) is dict:
        if value.keys().isdisjoint(_ENVELOPES) and _is_patent(tuple(value)):
            return [_flat(value)]
        value = _listed(value) or value
    records = value if type(value) is list else [value]
    for record in records:
        if type(record) is not dict:
            raise InputError(f"{name}, line {line}: a patent must be a JSON object, not {record!r:.40}.")
    return [flat for record in records for flat in (_from_ops(record) if _OPS in record else [_flat(record)])]


@lru_cache(maxsize=256)
def _is_patent(keys: tuple[str, ...]) -> bool:
    """Whether an object with these keys has text, codes or a publication number."""
    return any(map(names.is_publication_number, keys)) or any(
        names.columns_named(keys, field) or names.columns_mentioning(keys, field) for field in TEXT_FIELDS + CODE_FIELDS
    )


def _listed(envelope: dict[str, Any]) -> list[Any]:
    """The patents in an API's answer: those under a usual key, or else the longest list of patents at any depth."""
    lists = {key: v for key, v in _flat(envelope).items() if v and type(v) is list and type(v[0]) is dict}
    if usual := next((lists[key] for key in _ENVELOPES if key in lists), None):
        return usual
    if _OPS in envelope or _is_patent(tuple(_flat(envelope))):
        return []
    found = (
        v for key, v in lists.items() if not names.is_about_other_documents(key) and _is_patent(tuple(_flat(v[0])))
    )
    return max(found, key=len, default=[])


def _from_ops(answer: dict[str, Any]) -> list[dict[str, Any]]:
    """The EPO's JSON is its XML, with `@` before an attribute and the text under `$`."""
    root = Element("answer")
    _fill(root, answer)
    documents = [element for element in root.iter() if element.tag in offices.DOCUMENTS]
    return [dict(zip(offices.HEADER, offices.row(document), strict=True)) for document in documents]


def _fill(element: Element, value: Any) -> None:
    for key, inner in value.items() if type(value) is dict else [("$", value)]:
        if key == "$":
            element.text = "" if inner is None else str(inner)
        elif key.startswith("@"):
            element.set(key[1:], str(inner))
        else:
            for item in inner if type(inner) is list else [inner]:
                _fill(SubElement(element, key.rpartition(":")[2]), item)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if dict not in map(type, record.values()):
        return record
    flat = {}
    for key, value in record.items():
        if type(value) is dict:
            flat.update({f"{key}.{inner}": item for inner, item in _flat(value).items()})
        else:
            flat[key] = value
    return flat
