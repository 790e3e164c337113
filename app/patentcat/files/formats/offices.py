"""Where the patent offices' XML keeps each field. To read another kind of document, add its paths here."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from patentcat.files.tables.table import Row


class _Paths(NamedTuple):
    """Paths start at the bibliography's children, since citations and the field of search hold codes too.

    Those of the abstract, claims and description start at the document. `|` parts alternatives.
    """

    bibliography: str
    number: tuple[str, str, str]
    """Country, serial number and kind."""
    title: str
    sections: tuple[str, str, str]
    ipc: str
    application: str
    dates: tuple[str, str, str]
    """Of priority, filing and publication."""
    applicants: str
    country: str = ""


_PUBLISHED, _FILED = "publication-reference/document-id", "application-reference/document-id"
_ST36 = _Paths(
    "us-bibliographic-data-grant|us-bibliographic-data-application|bibliographic-data",
    (f"{_PUBLISHED}/country", f"{_PUBLISHED}/doc-number", f"{_PUBLISHED}/kind"),
    "invention-title",
    ("abstract", "claims", "description"),
    "classifications-ipcr/classification-ipcr|classification-ipc/*",
    _FILED,
    ("priority-claims/priority-claim//date", f"{_FILED}/date", f"{_PUBLISHED}/date"),
    "assignees/assignee//orgname|*/*/us-applicant//orgname|parties/applicants/applicant[@data-format='epodoc']//name"
    "|parties/applicants/applicant//name|parties/applicants/applicant//orgname",
)
DOCUMENTS = {
    **dict.fromkeys(("us-patent-grant", "us-patent-application", "exchange-document", "fulltext-document"), _ST36),
    # USPTO applications of 2001 to 2004.
    "patent-application-publication": _Paths(
        "subdoc-bibliographic-information",
        ("document-id/country-code", "document-id/doc-number", "document-id/kind-code"),
        "technical-information/title-of-invention",
        ("subdoc-abstract", "subdoc-claims", "subdoc-description"),
        "technical-information/classification-ipc/*/ipc",
        "domestic-filing-data/application-number",
        ("foreign-priority-data/filing-date", "domestic-filing-data/filing-date", "document-id/document-date"),
        "assignee/organization-name",
        "US",
    ),
    # USPTO grants of 2002 to 2004.
    "PATDOC": _Paths(
        "SDOBI",
        ("B100/B190", "B100/B110", "B100/B130"),
        "B500/B540",
        ("SDOAB", "SDOCL/CL", "SDODE"),
        "B500/B510/*",
        "B200/B210",
        ("B300/B320", "B200/B220", "B100/B140"),
        "B700/B730//ONM",
        "US",
    ),
}
HEADER = ["id", "title", "abstract", "claims", "description", "cpc", "ipc", "family", "application number"]
HEADER += ["priority date", "filing date", "publication date", "applicants"]
_BLOCKS = frozenset(("p", "heading", "claim", "claim-text", "li", "entry", "br", "paragraph", "PARA", "H", "CLMSTEP"))
_EDITIONS = ("edition", "B516")
_THREE_WIDE = re.compile(r"([A-H]\d\d[A-Z])([ \d]{2}\d)(\d{2,})")


def row(document: Element) -> Row:
    paths = DOCUMENTS[document.tag]
    about = next(iter(_all(document, paths.bibliography)), document)
    published = about.find(_PUBLISHED)
    number = [_text(_all(about, path)) for path in paths.number]
    if published is not None:  # OPS gives the number in several spellings, whose parts must not mix.
        number = [published.findtext(part, "").strip() for part in ("country", "doc-number", "kind")]
    elif not number[1]:
        number = [document.get(part, "") for part in ("country", "doc-number", "kind")]
    cpc = about.findall("classifications-cpc/main-cpc/classification-cpc")
    cpc += about.findall("classifications-cpc//classification-cpc") + [
        code
        for code in about.iterfind("patent-classifications/patent-classification")
        if any(scheme.get("scheme", "").startswith("CPC") for scheme in code.iter("classification-scheme"))
    ]
    return [
        "".join(number) if number[0] or not number[1] else paths.country + "".join(number),
        _text(_all(about, paths.title)),
        *(_text(_all(document, section)) for section in paths.sections),
        _symbols(cpc),
        _symbols(code for code in _all(about, paths.ipc) if code.tag not in _EDITIONS),
        document.get("family-id", ""),
        _application(about.find(paths.application), paths.country),
        *(min(filter(None, (_date(found) for found in about.iterfind(path))), default="") for path in paths.dates),
        "; ".join(dict.fromkeys(_text([name]) for name in _all(about, paths.applicants))),
    ]


def _all(parent: Element, path: str) -> list[Element]:
    """What the first alternative that finds anything finds."""
    return next(filter(None, map(parent.findall, path.split("|"))), [])


def _application(number: Element | None, country: str) -> str:
    if number is None:
        return ""
    return number.findtext("country", country).strip() + _text(number.findall("doc-number") or [number])


def _date(element: Element) -> str:
    return re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", _text([element]))


def _text(versions: Sequence[Element]) -> str:
    """The text of the English version, or else of the first."""
    if not versions:
        return ""
    element = next((v for v in versions if v.get("lang", "").lower() == "en"), versions[0])
    for inner in element.iter():
        if inner.tag in _BLOCKS:
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
        elif inner.tag == "number":  # A paragraph's.
            inner.text = " "
    return " ".join("".join(element.itertext()).split())


def _symbols(codes: Iterable[Element]) -> list[str]:
    main_first = sorted(codes, key=lambda code: code.findtext("symbol-position", "").strip() != "F")
    return list(dict.fromkeys(map(_symbol, main_first)))


def _symbol(code: Element) -> str:
    if code.find("section") is not None:
        parts = ("section", "class", "subclass", "main-group", "subgroup")
        return "{}{}{}{}/{}".format(*(code.findtext(part, "").strip() for part in parts))
    fixed = _THREE_WIDE.fullmatch(code.findtext("PDAT", "").strip())
    return "{}{}/{}".format(*fixed.groups()) if fixed else _text([code])
