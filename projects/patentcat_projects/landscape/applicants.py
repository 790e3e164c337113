"""Which spellings are one applicant: those that differ in case, accents, punctuation or legal form."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from patentcat.errors import InputError
from patentcat.files.formats import open_tables
from patentcat.files.tables import cells, names
from patentcat.files.tables.limits import NO_LIMITS
from patentcat.system.accents import without_accents

SPELLING, COUNTED_AS, AUTOMATIC = "spelling", "counted as", "without corrections"
"""The columns of a table of corrections. The last is optional."""

_FORMS = frozenset(
    """ab ag aktiebolag aktiengesellschaft aps as asa bhd bv co coltd company corp corporation cv ev gesellschaft gk
    gmbh haftung inc incorporated kabushiki kabushikikaisha kaisha kg kgaa kk limited llc llp lp ltd ltda mbh nv ohg
    oy oyj plc pte pty pvt sa sarl sas sau sdn se sl spa srl sro ug ulc""".split()  # noqa: SIM905
)
_WITHIN_FORMS = frozenset(("and", "und", "the", "mit", "beschrankter", "beschraenkter", "publ", "private", "public"))
_LEADING = re.compile(r"^(?:the|kabushiki ?kaisha|ооо|оао|зао|пао|ао|ooo|oao|zao) ")
_ASIAN_FORMS = re.compile(
    r"(?:股份)?有限(?:责任|責任)?公司|股份公司|公司$|株式[会會]社|株式会社|有限会社|合同会社|주식회사|유한회사|\([株有주]\)"
)
_SILENT = re.compile(r"['\u2019]|(?<=\b\w)\.(?=\w\b)")
_INITIALS = re.compile(r"(?<=\b\w) (?=\w\b)")


def applicant_key(spelling: str) -> str:
    """The same for every spelling of one name."""
    text = spelling.casefold()
    if not text.isascii():
        text = _ASIAN_FORMS.sub(" ", unicodedata.normalize("NFKC", text))
        text = without_accents(text)
    text = " ".join(re.findall(r"[^\W_]+", _SILENT.sub("", text).replace("&", " and ")))
    words = _LEADING.sub("", _INITIALS.sub("", text)).split()
    ends_in_form = False
    while len(words) > 1 and (words[-1] in _FORMS or words[-1] in (_WITHIN_FORMS if ends_in_form else ("the", "publ"))):
        ends_in_form = words.pop() != "the"
    return "".join(words) or spelling


def merged_names(spellings: Counter[str], corrections: Mapping[str, str]) -> dict[str, str]:
    """For each spelling, the name that it counts under: a correction, or the commonest spelling of its kind.

    A correction is for that very spelling. One that is not among the spellings is for all that are like it.
    """
    keys = {spelling: applicant_key(spelling) for spelling in spellings}
    commonest: dict[str, str] = {}
    for spelling in sorted(spellings, key=lambda name: (-spellings[name], name.isupper(), name)):
        if spelling not in corrections:
            commonest.setdefault(keys[spelling], spelling)
    commonest |= {applicant_key(old): new for old, new in corrections.items() if old not in spellings}
    automatic = {spelling: commonest[key] for spelling, key in keys.items() if spelling not in corrections}
    # A correction may name any spelling of the applicant that it means.
    chosen = {spelling: automatic.get(spelling) or corrections[spelling] for spelling in spellings}
    return {spelling: automatic.get(name, name) for spelling, name in chosen.items()}


def read_corrections(path: Path) -> dict[str, str]:
    """From a table with the columns `spelling` and `counted as`, such as a landscape's workbook has."""
    for table in open_tables(path, (SPELLING, COUNTED_AS), NO_LIMITS):
        columns = {names.key(name): position for position, name in enumerate(table.header)}
        old, new, automatic = (columns.get(names.key(name)) for name in (SPELLING, COUNTED_AS, AUTOMATIC))
        if old is not None and new is not None:
            rows = ([" ".join(cells.plain(cell).split()) for cell in row] for row in table.rows())
            filled = (row for row in rows if row[old] and row[new])
            return {row[old]: row[new] for row in filled if automatic is None or row[new] != row[automatic]}
    raise InputError(f"{path} has no table with the columns {SPELLING!r} and {COUNTED_AS!r}.")
