"""USPTO full-text XML (weekly files included) and EPO OPS XML.

The parser, expat, never fetches a DTD or an external entity.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from html.entities import html5
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from patentcat.errors import DamagedFileError, InputError
from patentcat.files.formats.offices import DOCUMENTS, HEADER, row
from patentcat.files.tables.source import Source
from patentcat.files.tables.table import PIECE_SIZE, Piece, Row, Table, portions

_Document = tuple[str, int, bytes]
"""The file's name, the line on which the document starts, and its bytes."""
_START = b"<?xml "
_OWN_ENTITY = re.compile(rb"""<!ENTITY[\s%]++[^\s<]++\s++["']""")
# Until 2004, the USPTO wrote characters as entities that only its DTDs define.
_OLD_KINDS = re.compile(rb"PATDOC|patent-application-publication")
_ENTITY = re.compile(rb"&([A-Za-z][\w.]{0,30});")
_GREEK = {"agr": "alpha", "bgr": "beta", "ggr": "gamma", "dgr": "delta", "lgr": "lambda", "mgr": "mu", "OHgr": "Omega"}


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    return [joined(source.name, [source])]


def joined(name: str, sources: Sequence[Source]) -> Table:
    current = 0

    def documents() -> Iterator[_Document]:
        nonlocal current
        for current in range(len(sources)):
            yield from _documents(sources[current])

    def pieces() -> Iterator[Piece]:
        return (partial(_rows, some) for some in portions(documents(), lambda document: len(document[2])))

    return Table(name, HEADER, pieces, lambda: (current + sources[current].progress()) / len(sources))


def _documents(source: Source) -> Iterator[_Document]:
    """A weekly file is many XML documents in a row."""
    held, line, started = bytearray(), 1, False
    with source.open() as stream:
        while block := stream.read(PIECE_SIZE):
            searched = max(len(held) - len(_START), 1)
            held += block
            while (end := held.find(_START, searched)) > 0:
                document = bytes(held[:end])
                if document.strip(b"\xef\xbb\xbf \t\r\n"):
                    yield source.name, line if started else 1, document
                    started = True
                del held[:end]
                line, searched = line + document.count(b"\n"), 1
            source.check_document(len(held))
    yield source.name, line if started else 1, bytes(held)


def _rows(documents: Sequence[_Document]) -> list[Row]:
    return [row(patent) for document in documents for patent in _patents(*document)]


def _patents(name: str, line: int, content: bytes) -> list[Element]:
    # Patent offices declare entities only for drawings. Others could expand a small file a hundredfold.
    if _OWN_ENTITY.search(content.replace(b"\0", b"")):
        raise InputError(f"{name}, from line {line}: XML that defines entities of its own is not read.")
    if _OLD_KINDS.search(content, 0, 500):
        content = _ENTITY.sub(_by_number, content)
    try:
        root = fromstring(content)
    except ParseError as error:
        problem = ErrorString(error.code)
        raise DamagedFileError(
            f"{name}, line {line + error.position[0] - 1}: this is cut off or is not XML ({problem})."
        ) from None
    except (LookupError, ValueError) as error:
        raise InputError(f"{name} cannot be read ({error}). Save it as UTF-8.") from None
    if root.tag in DOCUMENTS:
        return [root]
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    patents = [element for element in root.iter() if element.tag in DOCUMENTS]
    # Further into a weekly file, there are also sequence listings.
    if not patents and line == 1:
        raise InputError(f"{name} is not USPTO or EPO OPS XML: it has no <{'>, <'.join(DOCUMENTS)}>.")
    return patents


def _by_number(entity: re.Match[bytes]) -> bytes:
    name = entity[1].decode()
    return b"".join(b"&#%d;" % ord(character) for character in html5.get(f"{_GREEK.get(name, name)};", " "))
