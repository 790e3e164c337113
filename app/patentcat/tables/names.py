"""What vendors call their columns. To support another vendor, add its names here."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Within a field, earlier names win. Case, accents, spacing and punctuation do not matter.
_NAMES = {
    "id": """id | display key | doc key | pgpub id | patent id | application id | publication number
        | publication numbers | patent number | patent numbers | basic patent number | publication no
        | publication nr | publication id | pub no | pub number | publn nr | patent no | pat no | pn | ucid
        | document number | document no | document id | doc id | serial no | family publication details
        | veröffentlichungsnummer | patentnummer
        | numéro de publication | número de publicación | número de publicação | numero di pubblicazione
        | 公开(公告)号 | 公开号 | 文献番号 | 公報番号 | 公開番号 | 공개번호 | номер публикации
        | publication | patent | record number | appln id | doc number | number | lens id
        | application number | application no | appl no | anmeldenummer | 申请号 | 出願番号 | 출원번호
        | derwent accession number | accession number""",
    "title": """title | titles | invention title | title of invention | title of the invention | patent title
        | application title | appln title | title localized | biblio invention title | ti | ttl
        | titel | bezeichnung | titre | título | titolo | tytuł | 标题 | 名称 | 发明名称 | 专利名称
        | 発明の名称 | 발명의 명칭 | название""",
    "abstract": """abstract | abstracts | patent abstract | application abstract | appln abstract
        | abstract localized | ab | abst | zusammenfassung | abrégé | résumé | resumen
        | resumo | riassunto | 摘要 | 要約 | 요약 | реферат | summary | text""",
    "claims": """claims | claim | claims localized | independent claims | first claim | main claim
        | claim 1 | clms | ansprüche | patentansprüche | revendications | reivindicaciones | reivindicações
        | 权利要求 | 首项权利要求 | 請求の範囲 | 請求項 | 청구항 | 대표청구항""",
    "description": """description | full description | detailed description | description localized
        | full text | beschreibung | descripción | descrição | 说明书 | 詳細な説明""",
    "cpc": """cpc | cpcs | cpc labels | cpc classifications | cpc group | cpc class symbol
        | cooperative patent classification | cooperative patent class
        | biblio classifications cpc classifications | gemeinsame patentklassifikation
        | classification coopérative des brevets""",
    "ipc": """ipc | ipcs | ipcr | ipcr labels | ipcr classifications | ipc class symbol
        | international classification | international patent classification | international class
        | biblio classifications ipcr classifications | int cl | ip | ic | icm | ics | icl | ipk | cib | cip
        | internationale klassifikation | classification internationale | 国際特許分類 | мпк | fi""",
    "family": """family | family id | family number | simple family id | docdb family id | docdb family
        | questel unique family id | fan | patent family | familiennummer | numéro de famille
        | inpadoc family id | dwpi accession number | derwent accession number | 简单同族编号""",
    "labels": """labels | label | category | categories | class | classes | kategorie | kategorien
        | catégorie | catégories | categoría | categorías | 类别 | カテゴリ | tag | tags | topic | topics
        | relevant | relevance""",
    "country": "country | country code | jurisdiction | publn auth | authority",
    "cpc position": "cpc symbol position | cpc position | cpc sequence",
    "ipc position": "ipc symbol position | ipc position | ipc sequence",
}
HELPERS = ("country", "cpc position", "ipc position")
"""Columns that tell how to read a field: a bare number's country, and which row holds the main code."""
FIELDS = tuple(field for field in _NAMES if field not in HELPERS)

# Words that qualify a name and leave its meaning: "Title (English)", "Abstract - DWPI", "Category 2".
_ENGLISH = re.compile(r"\b(?:english|eng|en|englisch|anglais)\b|英文|英语|英語|영문")
_QUALIFIER = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|\b(?:english|eng|en|de|fr|original|translated|translation|machine|dwpi|text"
    r"|current|all|\d{1,2})\b|(?<=[a-z])\d{1,2}$"
)
# A name with one of these words holds codes if its cells do: "Main IPC", "CPC分类号".
_SYSTEMS = {
    "cpc": re.compile(r"cpc|\bcoop"),
    "ipc": re.compile(r"ipc|\bi p c\b|\bint(?:ernational|l)? (?:pat\w* )?cl"),
}
# Where a field has no column of a known name, one that mentions it will do: "Family title", "doc.abstractText".
_MENTIONS = {
    "title": re.compile(r"title|titel|titre|标题|名称$|명칭"),
    "abstract": re.compile(r"abstract|zusammenfassung|abrege|摘要|要約|요약"),
    "claims": re.compile(r"claims?\b|权利要求|청구항"),
}
_NOT_THE_TEXT = re.compile(
    r"lang|\b(?:lg|url|link|source|job|num|number|count|type|id)\b|class|group|priorit|draft|\bp\("
    r"|inventor|applicant|assignee|owner|人|机构"
)
_ABOUT_CODES = re.compile(r"version|type|date|count|level|value|source|auth|title|descri|defini")
_MAIN = re.compile(r"\b(?:main|primary|first|principale?|icm)\b|^main|haupt|主|筆頭|메인|대표")
_OTHERS_CODES = re.compile(r"\bcit(?:ed|ing|ations?)\b|\bsearch|引用|인용|predict|prufstoff")


def _words(name: str) -> str:
    """Lower case without accents, with a space for each run of punctuation but brackets."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(re.findall(r"(?:[^\W_]|[()\[\]])+", unicodedata.normalize("NFC", plain)))


def key(name: str) -> str:
    """The letters and digits by which two spellings of a name are the same."""
    return re.sub(r"[ ()\[\]]", "", _words(name))


def stem(name: str) -> str:
    """The name's key without qualifiers or a plural."""
    return _bare(name).removesuffix("s")


def _bare(name: str) -> str:
    return key(_QUALIFIER.sub(" ", _words(name)))


_RANKS = {field: {key(name): rank for rank, name in enumerate(names.split("|"))} for field, names in _NAMES.items()}
FIRST_WEAK_ID = _RANKS["id"]["publication"]
"""Columns from this rank on identify a row, but need not hold publication numbers."""


def rank(name: str, field: str) -> int | None:
    """How good a column of this name is for the field (lower is better), or None if it is not one."""
    return _ranks(name).get(field) if len(name) < 100 else None


@lru_cache(maxsize=4096)
def _ranks(name: str) -> dict[str, int]:
    for spelling in (key(name), _bare(name)):
        if found := {field: ranks[spelling] for field, ranks in _RANKS.items() if spelling in ranks}:
            return found
    return {}


def columns_named(header: Sequence[str], field: str) -> list[int]:
    """The positions of the field's columns, best first; English goes before other languages."""
    found = [
        (not _ENGLISH.search(_words(name)), place, position)
        for position, name in enumerate(header)
        if (place := rank(name, field)) is not None
    ]
    return [position for *_, position in sorted(found)]


def columns_mentioning(header: Sequence[str], field: str) -> list[int]:
    """The positions of the columns whose names suggest a field of text; English goes first."""
    found = [
        (not _ENGLISH.search(words), position)
        for position, words in enumerate(_words(name[:100]) for name in header)
        if field in _MENTIONS and _MENTIONS[field].search(words) and len(words.split()) <= 5
        if not (_NOT_THE_TEXT.search(words) or _OTHERS_CODES.search(words) or code_system(words))
    ]
    return [position for _, position in sorted(found)]


def code_system(name: str) -> str | None:
    """The field of codes that the name mentions, if any."""
    words = _words(name[:100])
    return next((system for system, pattern in _SYSTEMS.items() if pattern.search(words)), None)


def is_about_codes(name: str) -> bool:
    """Whether a column that mentions a field of codes would hold something else, such as their titles."""
    return _ABOUT_CODES.search(_words(name)) is not None


def is_main(name: str) -> bool:
    """Whether a column of codes holds the patent's main one."""
    return _MAIN.search(_words(name)) is not None


def is_about_other_documents(name: str) -> bool:
    """Whether a column's codes would not be the patent's own: those it cites, or the field of search."""
    return _OTHERS_CODES.search(_words(name)) is not None
