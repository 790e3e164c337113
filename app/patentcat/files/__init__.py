"""Patent exports in, results out."""

from collections.abc import Container, Sequence

from patentcat.files.reader import Columns, Input, Reader
from patentcat.patent import Patent
from patentcat.taxonomy.symbols import is_open, settle_codes

__all__ = ["Reader", "known_symbols", "read"]


def read(
    source: Input | Sequence[Input], *, labels: Input | None = None, columns: Columns | None = None
) -> list[Patent]:
    """The patents in a file, a folder, a table in memory, or several of those.

    `labels` is a separate file of labels, joined by publication number. `columns` names the column of any
    field that is not found by itself, such as `{"abstract": "Inhalt"}`. A slashless code that neither
    the patent's other codes nor the installed scheme settle stays as it is, for a model to settle.
    """
    patents = Reader(source, labels=labels, columns=columns, main_first=False).patents()
    known = known_symbols(patents)
    return [_settled_if_sure(patent, known) if _has_open_codes(patent) else patent for patent in patents]


def known_symbols(patents: Sequence[Patent]) -> Container[str]:
    """The installed scheme, which is loaded only if these patents have a code for it to settle."""
    if not any(map(_has_open_codes, patents)):
        return ()
    from patentcat.taxonomy.scheme import installed_scheme

    return installed_scheme() or ()


def _has_open_codes(patent: Patent) -> bool:
    return any(map(is_open, patent.cpc + patent.ipc))


def _settled_if_sure(patent: Patent, known: Container[str]) -> Patent:
    def settled(symbols: Sequence[str]) -> tuple[str, ...]:
        tried = {symbol: settle_codes([symbol], patent.cpc + patent.ipc, known) for symbol in symbols}
        return tuple(dict.fromkeys(old if new.warnings else new.symbols[0] for old, new in tried.items()))

    return patent._replace(cpc=settled(patent.cpc), ipc=settled(patent.ipc))
