"""What databases write where they have no text, such as "No abstract available"."""

import re
import unicodedata

_LONGEST = 100
_FIELD = r"(?:english\ )?(?:abstract|title|claims?|description|summary|text|translation|data|content|information)"
_PRESENT = r"(?:available|found|provided|given|supplied|published|disclosed|present|on\ file)"
_is_placeholder = re.compile(
    rf"""[\W_]*+ (?:
        (?:there\ (?:is|are)\ )? no\ {_FIELD} (?:\ (?:is|are|was))? (?:\ {_PRESENT})?
      | (?:the\ |an\ )? (?:{_FIELD} :? \ (?:is\ |are\ |was\ )?)? (?: not\ (?:yet\ )? {_PRESENT} | unavailable )
      | {_FIELD} :? \ (?:missing|none|n/a) | (?:published\ )? without\ (?:an?\ )? {_FIELD}
      | untitled | none | null | n/a | not\ applicable
      | keine?\ (?:zusammenfassung|titel|abstract|angaben?) (?:\ (?:verfügbar|vorhanden))? | ohne\ titel
      | (?:(?:zusammenfassung|titel|abstract)\ )? nicht\ (?:verfügbar|vorhanden)
      | (?:(?:abrégé|résumé|titre|resumen|resumo|título|riassunto)\ )? n(?:on?|ão)\ dispon(?:ible|ível|ibile)
      | (?:pas\ d.|aucun\ |sans\ |sin\ |sem\ ) \ ? (?:abrégé|résumé|titre|resumen|resumo|título) (?:\ disponible)?
      | 暂?[无無](?:摘要|标题|数据)? | (?:要約|抄録)?なし | (?:내용|요약)?\ ?없음
    ) (?: \ (?:for|für|pour|para)\ (?: this\ \w+ | [a-z]{{2}}[\ -]?[a-z]{{0,2}}\d[\w\ ()/-]{{0,20}} ) )? [\W_]*""",
    re.VERBOSE,
).fullmatch
# Espacenet then goes on with the abstract of a family member.
_BORROWED = re.compile(r"Abstract not available for .{1,40}?\sAbstract of correspond\w+ document: *\S+\s*", re.DOTALL)


def real_text(text: str) -> str:
    """The text with its accents composed, or "" if it only says that there is none."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if len(text) <= _LONGEST and _is_placeholder(text.lower()):
        return ""
    borrowed = text.startswith("Abstract not") and _BORROWED.match(text)
    return text[borrowed.end() :] if borrowed else text
