"""Measuring and cutting text, in scripts with and without spaces."""

import re

MOST_WORDS = 150
"""The longest abstract that the PCT's rules and the offices ask for."""

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}[，。；：、]?|[\u0e00-\u0e7f]{{1,6}}|[^\s{UNSPACED}]{{1,60}}")
_ENGLISH = re.compile(r"\b(?:the|of|and|with|for|said|wherein|comprising|having)\b", re.IGNORECASE)
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"(?<=[^\sA-Z]{2})(?<!e\.g)(?<!i\.e)\.(?= [A-ZА-Я가-힣])|;(?=\s)|[。；]", r",(?=\s)|[，、]")
]


def length(text: str) -> int:
    """In words. Two Chinese or Japanese characters count as one, which matches those offices' limits."""
    return len(_WORD.findall(text))


def is_english(text: str) -> bool:
    return len(_ENGLISH.findall(text)) >= 0.05 * length(text)


def cut(text: str, most: int) -> str:
    """At most that many words, to the end of a clause where one is near. An ellipsis shows any other cut."""
    ends = [word.end() for word in _WORD.finditer(text)]
    if len(ends) <= most:
        return text
    for breaks, ending in zip(_BREAKS, ("", "…"), strict=True):
        if found := list(breaks.finditer(text[: ends[most - 1] + 1], ends[most * 3 // 5])):
            return sentence(text[: found[-1].start()] + ending)
    return text[: ends[most - 1]] + "…"


def sentence(text: str) -> str:
    """With a capital letter, unless the first word has a case of its own, as "mRNA" has; and with a full stop."""
    text = text.strip(" ,;:，；：、")
    first = text.partition(" ")[0]
    if first.isascii() and first.islower():
        text = text[0].upper() + text[1:]
    if not text or text[-1] in ".。…!?":
        return text
    return text + ("。" if re.search(f"[{UNSPACED}]", text[-10:]) else ".")
