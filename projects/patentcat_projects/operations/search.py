"""Finding words, numbers and codes in a project's patents.

All their text lies in one file, folded to one case. Scanning it finds parts of words, and languages without spaces,
which an index of words would not; and it costs an upload next to nothing.
"""

import mmap
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from patentcat.files.writers import whole_file
from patentcat.model.views.words import normalise
from patentcat.patent import Patent
from patentcat.publications import Number
from patentcat.taxonomy.symbols import parse_codes
from patentcat_projects.store.patents import read_records
from patentcat_projects.store.snapshot import Snapshot

Text = bytes | mmap.mmap
Records = Sequence[tuple[Patent, Sequence[Number]]]
_TERM = re.compile(r'["“„”]([^"“”]*)["“”]|([^\s"“„”]+)')
_CODE = re.compile(r"[A-HY]\s*\d\d\s*[A-Z][\s\d/-]*", re.IGNORECASE)
_MOST_TERMS = 20


def search(view: Snapshot, query: str) -> set[int]:
    """The patents that have every word and phrase, and those that the query names by number or code."""
    terms = [_folded(phrase or word.strip("*")) for phrase, word in _TERM.findall(query)]
    with _text(view) as text:
        starts = np.frombuffer(text[: 8 * (len(view) + 1)], np.int64).tolist()
        first, *others = sorted(set(terms), key=len, reverse=True)[:_MOST_TERMS] or [b""]
        found = set(_having(text, starts, first))
        for term in others:
            found = {at for at in found if text.find(term, starts[at], starts[at + 1]) >= 0}
        if _CODE.fullmatch(query.strip()):
            for symbol in parse_codes(query).symbols:
                found.update(_having(text, starts, _folded(symbol)))
        numbers = [Number.of(part.strip()) for part in re.split(r";|\n|,\s", query.strip(" ;,\n"))]
        for number in numbers if all(number.serial[-4:].isdigit() for number in numbers) else ():
            rows = _having(text, starts, f"\1{number.serial}\1".encode())
            found.update(at for at in rows if any(map(number.may_be, read_records(view.database, [at])[0][1])))
    return found


def write_text(folder: Path, revision: int, records: Records) -> bytes:
    """For the patents as of a revision. With no room on the disk, it is made again for each search."""
    rows = [_row(patent, numbers) for patent, numbers in records]
    content = np.cumsum([8 * (len(rows) + 1), *map(len, rows)], dtype=np.int64).tobytes() + b"".join(rows)
    with suppress(OSError):
        drop_text(folder)
        with whole_file(_path(folder, revision)) as stream:
            stream.write(content)
    return content


def drop_text(folder: Path) -> None:
    for path in folder.glob("search-*.bin"):
        path.unlink(missing_ok=True)


def _path(folder: Path, revision: int) -> Path:
    return folder / f"search-{revision}.bin"


@contextmanager
def _text(view: Snapshot) -> Iterator[Text]:
    """It starts with the place of each patent's text."""
    try:
        file = _path(view.folder, view.state.patents_revision).open("rb")
    except FileNotFoundError:
        yield write_text(view.folder, view.state.patents_revision, read_records(view.database))
        return
    with file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        yield text


def _row(patent: Patent, numbers: Sequence[Number]) -> bytes:
    texts = (patent.id or "", patent.title, patent.abstract, patent.claims, patent.description, *patent.applicants)
    serials = "".join([f"\1{number.serial}\1" for number in numbers])
    return _folded("\0".join((*texts, *patent.cpc, *patent.ipc, ""))) + serials.encode(errors="replace")


def _folded(text: str) -> bytes:
    text = normalise(text)
    spaced = "\n" in text or "  " in text or "\t" in text or "\r" in text
    return (" ".join(text.split()) if spaced else text).encode(errors="replace")


def _having(text: Text, starts: list[int], term: bytes) -> Iterator[int]:
    place = starts[0]
    while place < starts[-1] and (place := text.find(term, place)) >= 0:
        after = bisect_right(starts, place)
        yield after - 1
        place = starts[after]
