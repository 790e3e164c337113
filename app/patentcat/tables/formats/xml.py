"""USPTO full-text XML (2005 onwards, weekly files included) and EPO OPS XML.

The parser, expat, never fetches a DTD or an external entity, and refuses entities that expand without bound.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser
from xml.parsers.expat import ErrorString

from patentcat.errors import InputError
from patentcat.tables.table import Row, Source, Table

_HEADER = ["id", "title", "abstract", "claims", "description", "cpc", "ipc", "family"]
_DOCUMENTS = ("us-patent-grant", "us-patent-application", "exchange-document")
_BIBLIOGRAPHIES = ("us-bibliographic-data-grant", "us-bibliographic-data-application", "bibliographic-data")
_BLOCKS = frozenset(("p", "heading", "claim", "claim-text", "li", "entry", "br"))


def tables(source: Source, wanted: Collection[str]) -> list[Table]:
    return [joined(source.name, [source])]


def joined(name: str, sources: Sequence[Source]) -> Table:
    current = 0

    def rows() -> Iterator[Row]:
        nonlocal current
        for current in range(len(sources)):
            yield from map(_row, _documents(sources[current]))

    return Table(name, _HEADER, rows, lambda: (current + sources[current].progress()) / len(sources))


def _documents(source: Source) -> Iterator[Element]:
    found = False
    for element in _elements(source):
        element.tag = element.tag.rpartition("}")[2]
        if element.tag in _DOCUMENTS:
            found = True
            yield element
            element.clear()
    if not found:
        raise InputError(f"{source.name} is not USPTO or EPO OPS XML: it has no <{'>, <'.join(_DOCUMENTS)}>.")


def _elements(source: Source) -> Iterator[Element]:
    """Each element as it ends. A weekly file is many XML documents in a row, and each needs a new parser."""
    parser: XMLPullParser[Element] | None = None
    first_line = 1
    with source.open() as stream:
        try:
            for number, line in enumerate(stream, 1):
                for index, part in enumerate(line.split(b"<?xml ")):
                    if index and parser:
                        parser.close()
                    if index or (parser is None and part.strip(b"\xef\xbb\xbf \t\r\n")):
                        parser, first_line = XMLPullParser(), number
                    if parser:
                        parser.feed(b"<?xml " + part if index else part)
                        yield from (cast(Element, event[-1]) for event in parser.read_events())
            if parser:
                parser.close()
                yield from (cast(Element, event[-1]) for event in parser.read_events())
        except ParseError as error:
            raise InputError(
                f"{source.name}, line {first_line + error.position[0] - 1}:"
                f" this is cut off or is not XML ({ErrorString(error.code)})."
            ) from None
        except (LookupError, ValueError) as error:
            raise InputError(f"{source.name} cannot be read ({error}). Save it as UTF-8.") from None


def _row(document: Element) -> Row:
    # Paths start at the bibliography's own children: citations and the field of search hold codes too.
    own = next((child for child in document if child.tag in _BIBLIOGRAPHIES), document)
    number = own.find("publication-reference/document-id")
    parts = ("country", "doc-number", "kind")
    cpc = own.findall("classifications-cpc//classification-cpc") + [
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
    written = (
        "{}{}{}{}/{}".format(*(code.findtext(part, "").strip() for part in parts))
        if code.find("section") is not None
        else _text([code])
        for code in codes
    )
    return list(dict.fromkeys(written))
