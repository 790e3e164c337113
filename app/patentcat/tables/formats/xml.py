"""USPTO full-text XML (2005 onwards, weekly files included) and EPO OPS XML.

The parser, expat, never fetches a DTD or an external entity.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from patentcat.errors import InputError
from patentcat.tables.source import Source
from patentcat.tables.table import PIECE_SIZE, Piece, Row, Table, portions

_Document = tuple[str, int, bytes]
"""The file's name, the line on which the document starts, and its bytes."""
_START = b"<?xml "
_OWN_ENTITY = re.compile(rb"""<!ENTITY[\s%]++[^\s<]++\s++["']""")
_HEADER = ["id", "title", "abstract", "claims", "description", "cpc", "ipc", "family"]
_DOCUMENTS = ("us-patent-grant", "us-patent-application", "exchange-document")
_BIBLIOGRAPHIES = ("us-bibliographic-data-grant", "us-bibliographic-data-application", "bibliographic-data")
_BLOCKS = frozenset(("p", "heading", "claim", "claim-text", "li", "entry", "br"))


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

    return Table(name, _HEADER, pieces, lambda: (current + sources[current].progress()) / len(sources))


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
    return [_row(patent) for document in documents for patent in _patents(*document)]


def _patents(name: str, line: int, content: bytes) -> list[Element]:
    # Patent offices declare entities only for drawings. Others could expand a small file a hundredfold.
    if _OWN_ENTITY.search(content.replace(b"\0", b"")):
        raise InputError(f"{name}, from line {line}: XML that defines entities of its own is not read.")
    try:
        root = fromstring(content)
    except ParseError as error:
        problem = ErrorString(error.code)
        raise InputError(
            f"{name}, line {line + error.position[0] - 1}: this is cut off or is not XML ({problem})."
        ) from None
    except (LookupError, ValueError) as error:
        raise InputError(f"{name} cannot be read ({error}). Save it as UTF-8.") from None
    if root.tag in _DOCUMENTS:
        return [root]
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    patents = [element for element in root.iter() if element.tag in _DOCUMENTS]
    # Further into a weekly file, there are also sequence listings.
    if not patents and line == 1:
        raise InputError(f"{name} is not USPTO or EPO OPS XML: it has no <{'>, <'.join(_DOCUMENTS)}>.")
    return patents


def _row(document: Element) -> Row:
    # Paths start at the bibliography's own children: citations and the field of search hold codes too.
    own = next((child for child in document if child.tag in _BIBLIOGRAPHIES), document)
    number = own.find("publication-reference/document-id")
    parts = ("country", "doc-number", "kind")
    cpc = own.findall("classifications-cpc/main-cpc/classification-cpc")
    cpc += own.findall("classifications-cpc//classification-cpc") + [
        code
        for code in own.iterfind("patent-classifications/patent-classification")
        if any(scheme.get("scheme", "").startswith("CPC") for scheme in code.iter("classification-scheme"))
    ]
    ipc = own.findall("classifications-ipcr/classification-ipcr") or [
        code for code in own.iterfind("classification-ipc/*") if code.tag != "edition"
    ]
    return [
        "".join((document.get(p, "") if number is None else number.findtext(p, "")).strip() for p in parts),
        _text(own.findall("invention-title")),
        *(_text(document.findall(section)) for section in ("abstract", "claims", "description")),
        _symbols(cpc),
        _symbols(ipc),
        document.get("family-id", ""),
    ]


def _text(versions: Sequence[Element]) -> str:
    """The text of the English version, or else of the first."""
    if not versions:
        return ""
    element = next((v for v in versions if v.get("lang", "").lower() == "en"), versions[0])
    for inner in element.iter():
        if inner.tag in _BLOCKS:
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return " ".join("".join(element.itertext()).split())


def _symbols(codes: Iterable[Element]) -> list[str]:
    parts = ("section", "class", "subclass", "main-group", "subgroup")
    main_first = sorted(codes, key=lambda code: code.findtext("symbol-position", "").strip() != "F")
    written = (
        "{}{}{}{}/{}".format(*(code.findtext(part, "").strip() for part in parts))
        if code.find("section") is not None
        else _text([code])
        for code in main_first
    )
    return list(dict.fromkeys(written))
