"""What vendors call their columns. To support another vendor, add its names here."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from patentcat.system.accents import without_accents

_PUBLICATION_NUMBERS = """publication number | publication numbers | earliest publication number | patent number
    | patent numbers | basic patent number | publication no | publication nr | publication id | pub no | pub number
    | publn nr | patent no | pat no | pn | ucid | document number | document no | document id | doc id | serial no
    | family publication details | veröffentlichungsnummer | patentnummer | numéro de publication
    | número de publicación | número de publicação | numero di pubblicazione | numer publikacji | yayın numarası
    | 公开(公告)号 | 公开号 | 公開(公告)號 | 公開號 | 文献番号 | 公報番号 | 公開番号 | 공개번호 | номер публикации
    | grant number | registration number | registration no | 授权公告号 | 公告号 | 公告號 | 登録番号 | 등록번호
    | 공고번호"""
# Within a field, earlier names win. Case, accents, spacing and punctuation do not matter.
_NAMES = {
    "id": f"""id | display key | doc key | pgpub id | patent id | {_PUBLICATION_NUMBERS} | application id
        | publication | patent | record number | appln id | doc number | number | lens id
        | application number | application no | appl no | anmeldenummer | 申请号 | 出願番号 | 출원번호
        | derwent accession number | accession number""",
    "title": """title | titles | invention title | title of invention | title of the invention | patent title
        | application title | appln title | title localized | biblio invention title | ti | ttl
        | titel | bezeichnung | titre | título | titolo | tytuł | 标题 | 名称 | 发明名称 | 专利名称
        | 題名 | 题名
        | 專利名稱 | 發明名稱 | 標題 | başlık | buluş başlığı
        | 発明の名称 | 발명의 명칭 | 발명명칭 | 특허명 | название""",
    "abstract": """abstract | abstracts | patent abstract | application abstract | appln abstract
        | abstract localized | ab | abst | zusammenfassung | abrégé | résumé | resumen
        | resumo | riassunto | 摘要 | 要約 | 요약 | 초록 | реферат
        | skrót | streszczenie | özet | summary | text | 설명""",
    "claims": """claims | claim | claims localized | independent claims | first claim | main claim
        | claim 1 | clms | ansprüche | patentansprüche | revendications | reivindicaciones | reivindicações
        | 权利要求 | 首项权利要求 | 主权项 | 請求の範囲 | 請求項 | 청구항 | 대표청구항""",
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
    "labels": """labels | label | category | categories | kategorie | kategorien
        | catégorie | catégories | categoría | categorías
        | 类别 | カテゴリ | relevant | relevance
        | class | classes | tag | tags | topic | topics""",
    "country": """country | country code | jurisdiction | publn auth | authority
        | 국가코드 | 国家代码 | 公开国别 | 国コード""",
    "cpc position": "cpc symbol position | cpc position | cpc sequence",
    "ipc position": "ipc symbol position | ipc position | ipc sequence",
    "claim position": "claim sequence | claim number | claim num | claim no",
    "claim kind": "exemplary | dependent | ind flg",
}
HELPERS = ("country", "cpc position", "ipc position", "claim position", "claim kind")
"""Columns that tell how to read a field: a bare number's country, which row holds the main code, and so on."""
FIELDS = tuple(field for field in _NAMES if field not in HELPERS)

# Words that qualify a name and leave its meaning: "Title (English)", "Abstract - DWPI", "Category 2".
_ENGLISH = re.compile(r"\b(?:english|eng|en|englisch|anglais)\b|英文|英语|英語|영문")
_QUALIFIER = re.compile(
    r"\([^()]*\)|\[[^\[\]]*\]|\b(?:english|eng|en|de|fr|original|translated|translation|machine|dwpi|text"
    r"|html|numeric|current|cur|all|\d{1,2})\b|(?<=[a-z])\d{1,2}$"
)
# A name with one of these words holds codes if its cells do: "Main IPC", "CPC分类号".
_SYSTEMS = {
    "cpc": re.compile(r"cpc|\bcoop"),
    "ipc": re.compile(r"(?<!z)(?<!sh)ipc|\bi p c\b|\bint(?:ernational|l)? (?:pat\w* )?cl"),
}
# Where a field has no column of a known name, one that mentions it will do: "Family title", "doc.abstractText".
_MENTIONS = {
    "title": re.compile(r"title|titel|titre|标题|名称$|명칭"),
    "abstract": re.compile(r"abstract|zusammenfassung|abrege|摘要|要約|요약"),
    "claims": re.compile(r"claims?\b|权利要求|청구항"),
}
_NOT_THE_TEXT = re.compile(
    r"lang|\b(?:lg|url|link|source|job|num|number|count|type|id)\b|class|group|priorit|draft|\bp\("
    r"|\b(?:has|is|flag|available|availability|indicator|status|start|end|pages?)\b"
    r"|inventor|applicant|assignee|owner|人|机构"
)
_ABOUT_CODES = re.compile(r"version|type|date|count|level|value|source|auth|title|descri|defini")
_MAIN = re.compile(r"\b(?:main|primary|first|principale?|icm)\b|^main|haupt|主|筆頭|메인|대표")
_OTHERS_CODES = re.compile(r"\bcit(?:ed|ing|ations?)\b|\bref(?:erence)?s\b|(?:\b|of)search|引用|인용|predict|prufstoff")
_PARTIES = re.compile(r"inventor|applicant|assignee|owner|agent|attorney|address|erfinder|anmelder|人|者|인\b")
# With one of these, "class" or "category" is the database's: "DWPI Class", "Class (US)", "Topics - Current".
_VENDORS = re.compile(
    r"\b(?:dwpi|derwent|current|cur|original|machine|us|uspc|cpc|ipc|ecla|locarno|nace|wipo|inpadoc|orbit|patsnap)\b"
)
_FAMILY = re.compile(
    r"(?:\w+ )?(?:patent )?(?:first family member|family) (?:id|identifier|number|no|key|accession number)(?: cur)?"
)
_WRAPPER = re.compile(r"^(?:\w*meta_?data|_?source|fields|attributes|properties|data|patent|document|record)\.", re.I)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CODE_PARTS = ("section", "class", "subclass", "group", "subgroup")


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """Lower case without accents, with a space between camelCase words and for punctuation but brackets."""
    name = _CAMEL_HUMP.sub(" ", name)
    plain = without_accents(name.casefold())
    return " ".join(re.findall(r"(?:[^\W_]|[()\[\]])+", unicodedata.normalize("NFC", plain)))


def key(name: str) -> str:
    """The letters and digits by which two spellings of a name are the same."""
    return re.sub(r"[ ()\[\]]", "", words(name))


def stem(name: str) -> str:
    """The name's key without qualifiers or a plural."""
    return _bare(name).removesuffix("s")


def _bare(name: str) -> str:
    return key(_QUALIFIER.sub(" ", words(name)))


_RANKS = {field: {key(name): rank for rank, name in enumerate(names.split("|"))} for field, names in _NAMES.items()}
_KNOWN = frozenset().union(*_RANKS.values())
_PUBLICATION_KEYS = frozenset(map(key, _PUBLICATION_NUMBERS.split("|")))
_PUBLICATION_RANKS = frozenset(_RANKS["id"][name] for name in _PUBLICATION_KEYS)
FIRST_WEAK_ID = _RANKS["id"]["publication"]
"""Columns from this rank on identify a row, but need not hold publication numbers."""


def rank(name: str, field: str) -> int | None:
    """How good a column of this name is for the field (lower is better), or None if it is not one."""
    return _ranks(name).get(field) if len(name) < 100 else None


@lru_cache(maxsize=4096)
def _ranks(name: str) -> dict[str, int]:
    name = _WRAPPER.sub("", name) if key(name) not in _KNOWN else name
    for spelling in (key(name), _bare(name)):
        if found := {field: ranks[spelling] for field, ranks in _RANKS.items() if spelling in ranks}:
            return {} if "labels" in found and _VENDORS.search(words(name)) else found
    if _FAMILY.fullmatch(words(name)):
        return {"family": len(_RANKS["family"])}
    # One column for several kinds of number: "公開番号/公表番号".
    first = key(name.partition("/")[0])
    return {"id": _RANKS["id"][first]} if first in _PUBLICATION_KEYS else {}


def is_publication_number(name: str) -> bool:
    """Whether a column of ids holds the numbers that patent offices give, unlike a database's own keys."""
    return rank(name, "id") in _PUBLICATION_RANKS


def code_parts(header: Sequence[str]) -> list[int]:
    """The columns of a code's section, class, subclass, main group and subgroup, if the table has all five."""
    keys = [re.sub("^(?:ipcr?|cpc)?(?:main)?", "", key(name[:100])) for name in header]
    return [keys.index(part) for part in _CODE_PARTS] if set(keys).issuperset(_CODE_PARTS) else []


def columns_named(header: Sequence[str], field: str) -> list[int]:
    """The positions of the field's columns, best first; English goes before other languages."""
    found = [
        (not _ENGLISH.search(words(name)), place, position)
        for position, name in enumerate(header)
        if (place := rank(name, field)) is not None
    ]
    return [position for *_, position in sorted(found)]


def columns_mentioning(header: Sequence[str], field: str) -> list[int]:
    """The positions of the columns whose names suggest a field of text; English goes first."""
    found = [
        (not _ENGLISH.search(plain), position)
        for position, plain in enumerate(words(name[:100]) for name in header)
        if field in _MENTIONS and _MENTIONS[field].search(plain) and len(plain.split()) <= 5
        if not (_NOT_THE_TEXT.search(plain) or _OTHERS_CODES.search(plain) or code_system(plain))
    ]
    return [position for _, position in sorted(found)]


def code_system(name: str) -> str | None:
    """The field of codes that the name mentions, if any."""
    plain = words(name[:100])
    return next((system for system, pattern in _SYSTEMS.items() if pattern.search(plain)), None)


def is_about_codes(name: str) -> bool:
    """Whether a column that mentions a field of codes would hold something else, such as their titles."""
    return _ABOUT_CODES.search(words(name)) is not None


def is_main(name: str) -> bool:
    """Whether a column of codes holds the patent's main one."""
    return _MAIN.search(words(name)) is not None


def is_about_parties(name: str) -> bool:
    """Whether a column lists people or companies."""
    return _PARTIES.search(words(name)) is not None


def is_about_other_documents(name: str) -> bool:
    """Whether a column's codes would not be the patent's own: those it cites, or the field of search."""
    return _OTHERS_CODES.search(words(name)) is not None
