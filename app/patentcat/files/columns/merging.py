"""Makes one patent of the rows that hold one of its codes or claims each."""

from array import array
from collections.abc import Container, Iterator
from itertools import groupby

from patentcat.files.columns import claims
from patentcat.files.columns.fields import TOO_MANY_CODES, Fields
from patentcat.files.tables.limits import MOST_CODES
from patentcat.files.tables.table import Row, Table
from patentcat.patent import TEXT_FIELDS, Patent
from patentcat.taxonomy.symbols import few


def merge(first: Patent, second: Patent, mains: Container[str] = (), by_claim: bool = False) -> Patent | None:
    """Two records with one id as one patent, or None if their texts show them to be different patents.

    In the fields named in `mains`, the second's codes go first. With `by_claim`, its claim is a further one.
    """
    if by_claim:
        cut = (claims.TOO_LONG,) * (len(first.claims) > claims.LONGEST)
        first = first._replace(claims=claims.joined(first.claims, second.claims), warnings=cut + first.warnings)
        second = second._replace(claims="")
    texts = [(getattr(first, field), getattr(second, field)) for field in TEXT_FIELDS]
    if any(one and other and one != other for one, other in texts):
        return None
    title, abstract, all_claims, description = (one or other for one, other in texts)
    cpc = _union(second.cpc, first.cpc) if "cpc" in mains else _union(first.cpc, second.cpc)
    ipc = _union(second.ipc, first.ipc) if "ipc" in mains else _union(first.ipc, second.ipc)
    warnings = (TOO_MANY_CODES,) * (max(len(cpc), len(ipc)) > MOST_CODES) + first.warnings + second.warnings
    return with_details(first, second)._replace(
        title=title,
        abstract=abstract,
        claims=all_claims,
        description=description,
        cpc=cpc[:MOST_CODES],
        ipc=ipc[:MOST_CODES],
        labels=first.labels if second.labels is None else _union(first.labels or (), second.labels),
        family=first.family or second.family,
        warnings=warnings and few(warnings),
    )


def with_details(patent: Patent, other: Patent) -> Patent:
    """A patent with the date, applicants, country and link that only another record of it has."""
    if not (other.date or other.applicants or other.country or other.link):
        return patent
    dated = patent if patent.date else other
    return patent._replace(
        date=dated.date,
        date_kind=dated.date_kind,
        applicants=_union(patent.applicants, other.applicants),
        country=patent.country or other.country,
        link=patent.link or other.link,
    )


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first + second))


def runs(rows: list[Row], fields: Fields) -> Iterator[tuple[int, Patent]]:
    """Each run of rows that are one patent: its length, and that patent."""
    length, current = 0, Patent()
    for patent, mains in zip(fields.patents(rows), fields.mains(rows), strict=True):
        if patent.id and patent.id == current.id and (merged := merge(current, patent, mains, fields.by_claim)):
            length, current = length + 1, merged
            continue
        if length:
            yield length, current
        length, current = 1, patent
    if length:
        yield length, current


def scattered(table: Table, fields: Fields) -> dict[str | None, Patent] | None:
    """The patents whose rows are not one run in one piece, merged; None if no id is repeated at all.

    Only these patents are ever held in memory, and eight bytes for each of the others.
    """
    import numpy as np

    seen, count = array("q"), 0
    for piece in table.pieces():
        ids = fields.ids(piece())
        seen.extend(hash(id_) for id_, _ in groupby(ids) if id_)
        count += sum(map(bool, ids))
    hashes = np.asarray(seen)
    hashes.sort()
    repeated = set(hashes[1:][hashes[1:] == hashes[:-1]].tolist())
    if not repeated:
        return None if count == len(seen) else {}
    whole: dict[str | None, Patent] = {}
    for piece in table.pieces():
        rows = piece()
        wanted = [row for row, id_ in zip(rows, fields.ids(rows), strict=True) if id_ and hash(id_) in repeated]
        for patent, mains in zip(fields.patents(wanted), fields.mains(wanted), strict=True):
            first = whole.setdefault(patent.id, patent)
            whole[patent.id] = merge(first, patent, mains, fields.by_claim) or first
    return whole
