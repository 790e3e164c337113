"""JSON and JSON lines. A record's keys are its columns, and nested objects give dotted names."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from pydantic_core import from_json

from patentcat.errors import InputError
from patentcat.tables.formats.text import lines
from patentcat.tables.table import Row, Source, Table

MOST_COLUMNS = 16_000
_ENVELOPES = ("patents", "data", "results", "records", "rows")


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    read_lines = lines(source)
    return [_table(source.name, lambda: _records(source.name, read_lines()), source.progress)]


def joined(name: str, sources: Sequence[Source]) -> Table:
    done = 0

    def records() -> Iterator[dict[str, Any]]:
        nonlocal done
        for done, source in enumerate(sources, 1):  # noqa: B007
            yield from _records(source.name, lines(source)())

    return _table(name, records, lambda: done / len(sources))


def _table(name: str, records: Callable[[], Iterator[dict[str, Any]]], progress: Callable[[], float]) -> Table:
    # Any record may bring a new key, so the header takes a pass of its own.
    keys: dict[str, Any] = {}
    for record in records():
        keys.update(record)
        if len(keys) > MOST_COLUMNS:
            raise InputError(f"{name} has over {MOST_COLUMNS:,} different keys. Give one object a patent.")
    header = list(keys)

    def rows() -> Iterator[Row]:
        return (list(map(record.get, header)) for record in records())

    return Table(name, header, rows, progress)


def _records(name: str, source: Iterator[str]) -> Iterator[dict[str, Any]]:
    for line, value in _values(name, source):
        if type(value) is dict:
            if value.keys().isdisjoint(_ENVELOPES):
                yield _flat(value)
                continue
            inner = (value.get(key) for key in _ENVELOPES)
            value = next((v for v in inner if v and type(v) is list and type(v[0]) is dict), [value])
        for record in value if type(value) is list else [value]:
            if type(record) is not dict:
                raise InputError(f"{name}, line {line}: a patent must be a JSON object, not {record!r:.40}.")
            yield _flat(record)


def _values(name: str, source: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """A value a line; or, where the first line is not a whole value, the file as one."""
    started = False
    for number, line in enumerate(source, 1):
        if line.isspace():
            continue
        try:
            yield number, from_json(line)
        except ValueError as error:
            if started:
                problem = str(error).partition(" at line")[0]
                raise InputError(f"{name}, line {number}: this is cut off or is not JSON ({problem}).") from None
            try:
                yield number, from_json("".join(chain("\n" * (number - 1), [line], source)))
            except ValueError as error:
                raise InputError(f"{name}, from line {number}: this is cut off or is not JSON ({error}).") from None
        started = True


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
