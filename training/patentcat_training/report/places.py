"""Where a patent without an id stands, so that a person can find it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from patentcat.files.reader import Reader
from patentcat.model.views.base import with_abstract
from patentcat.patent import Patent
from patentcat_training.data.reading import Labelled


def places(source: Labelled, patents: Sequence[Patent]) -> list[str]:
    """Each patent's id, or else its file and row. The files are read again only for the latter."""
    found = {_key(patent): "" for patent in patents if not patent.id}
    files = source.source if isinstance(source.source, list | tuple) else [source.source]
    paths = [Path(file) for file in files if isinstance(file, str | PathLike)] if found else []
    for export in Reader(paths, labels=source.labels, columns=source.columns).exports if paths else ():
        done = 0
        for batch in export.batches(details=False):
            for row, owner in enumerate(batch.owners, done + 1):
                if found.get(key := _key(batch.patents[owner])) == "":
                    found[key] = f"{Path(export.table.name).name}, row {row:,} under the header"
            done += len(batch.rows)
    return [patent.id or found[_key(patent)] for patent in patents]


def _key(patent: Patent) -> tuple[object, ...]:
    """Not the codes' full spelling, which training may have settled."""
    patent = with_abstract(patent)
    codes = () if patent.title or patent.abstract else [code.replace("/", "") for code in patent.cpc + patent.ipc]
    return patent.title, patent.abstract, *codes
