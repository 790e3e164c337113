"""Tables in memory: those of pandas, polars and Arrow."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import narwhals as nw

from patentcat.errors import InputError
from patentcat.files.tables.table import PIECE_ROWS, Piece, Table
from patentcat.patent import native_value


def frame_table(native: Any) -> Table:
    """Every row is kept, blank or not. A pandas index counts as a column if it has a name."""
    frame, done = _wrapped(native), 0
    columns = {name: _cells(frame.get_column(name)) for name in frame.columns}
    if (index := nw.maybe_get_index(frame)) is not None and index.name not in (None, *columns):
        columns[index.name] = index.tolist()
    rows = list(zip(*columns.values(), strict=True))

    def pieces() -> Iterator[Piece]:
        nonlocal done
        for done in range(0, len(rows), PIECE_ROWS):
            yield partial(list, rows[done : done + PIECE_ROWS])

    return Table("the table", list(map(str, columns)), pieces, lambda: done / max(len(rows), 1))


def with_columns(native: Any, dropped: set[int], added: Mapping[str, Any]) -> Any:
    """A table of the same kind and index. `added` holds lists of strings, and arrays of floats with NaN for none."""
    frame = _wrapped(native)
    frame = frame.drop([name for position, name in enumerate(frame.columns) if position in dropped])
    kinds = {name: nw.String if isinstance(values, list) else nw.Float64 for name, values in added.items()}
    series = [nw.new_series(name, added[name], kind, backend=frame.implementation) for name, kind in kinds.items()]
    return frame.with_columns(*(s if s.dtype == nw.String else s.fill_nan(None) for s in series)).to_native()


def _wrapped(native: Any) -> "nw.DataFrame[Any]":
    try:
        frame: nw.DataFrame[Any] = nw.from_native(native, eager_only=True)
    except (TypeError, nw.exceptions.DuplicateError) as error:
        raise InputError(
            f"Give a pandas, polars or Arrow table that is in memory, with distinct columns. {error}"
        ) from None
    return frame


def _cells(column: "nw.Series[Any]") -> list[Any]:
    return [value if type(value) is str else native_value(value) for value in column.to_list()]
