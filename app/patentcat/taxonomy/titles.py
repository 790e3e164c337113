"""Takes the titles out of a list such as `C12C1/00 Preparation of malt (cleaning B08B); BEER`."""

import re

_SYMBOL = r"[A-HY]\d\d[A-Z]\b(?:[ -]*+\d++(?:[/:]\d++)*+)?|[A-HY]\d\d[A-Z]\d++(?:[/:]\d++)*+"
_WORD = r"(?!(?:INV|ADD)\b)[^\W\d_]{3}"
_START = re.compile(r"""[\s\['"]*+[A-HY]\d\d""")
_TITLED = re.compile(
    rf"(?:{_SYMBOL}|^[A-HY]\d\d\b)(?:\s*+\([\d.]++\))?[\s:=.*•>(\[{{\u2013-]++[^;|/\r\n]{{0,16}}?\b{_WORD}"
)
_PARENTHESES = re.compile(r"\([^()]*+\)")
_DEEPEST = 4
# "... not provided for in groups A61B1/00 - A61B3/00 or A61B7/00"
_REFERENCE = re.compile(
    rf"\b(?i:groups?|(?:sub)?class(?:es)?|in|by|of|to|from|see|under) ++(?:{_SYMBOL})"
    rf"(?: *+(?:[,\u2013-]|(?i:to|and|or))++ *+(?:{_SYMBOL}))*+"
)
_SYMBOLS = re.compile(rf"(?<![\w-])(?:{_SYMBOL})(?:-(?:\d|[A-HY]\d\d)[\w/]*+)?|^[A-HY]\d\d\b")


def without_titles(text: str) -> str:
    """Where codes are followed by their titles, the codes alone, and none that a title refers to."""
    if not (_START.match(text) and _TITLED.search(text)):
        return text
    for _ in range(_DEEPEST):
        text = _PARENTHESES.sub(" ", text)
    text = re.sub(r"\(.*", " ", text)  # A title that was cut off.
    return ";".join(_SYMBOLS.findall(_REFERENCE.sub(" ", text)))
