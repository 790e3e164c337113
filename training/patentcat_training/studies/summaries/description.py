"""An abstract from a description: the sentences that say what the invention is, in their original order."""

import math
import re
from collections import Counter

from patentcat.model.views.words import normalise, scan
from patentcat_training.studies.summaries.prose import MOST_WORDS, cut, length, sentence

_ENOUGH_WORDS = 110
_MOST_SENTENCES = 80
_SUMMARY = re.compile(
    r"\b(?:SUMMARY|DISCLOSURE)(?: OF (?:THE )?(?:PRESENT )?(?:INVENTION|DISCLOSURE))\b|\bSUMMARY\b"
    r"|(?im:^[^\w\n]{0,5}(?:(?:brief )?summary(?: of (?:the )?(?:present )?\w+)?|disclosure of (?:the )?invention"
    r"|solution to (?:the )?problem|(?:darstellung|offenbarung|zusammenfassung) der erfindung"
    r"|(?:exposé|résumé) de l.invention)[^\w\n]{0,5}$)"
    r"|发明内容|实用新型内容|【課題を解決するための手段】|과제의 해결 수단"
)
_PARAGRAPH_NUMBER = re.compile(r"[\[【(]0\d{3,4}[\]】)]")
_END = re.compile(
    r"(?<=[^\sA-Z][.!?])(?<!\bFig\.)(?<!\bNo\.)(?<!\bPat\.)(?<!\bSer\.)(?<!\b[ei]\.[ge]\.)\s*(?=[A-ZÀ-ÞА-Я가-힣])"
    r"|(?<=。)|\n[ \t\r]*\n"
)
_FORMALITY = re.compile(
    r"\b(?:drawings?|figures|skilled|ordinary skill|scope|spirit|herein(?:after)?|the terms?|described|incorporated by"
    r"|priority|by way of|limitations?|endpoints|provisional|government|this summary"
    r"|views?|prior art|conventional\w*|however|Zeichnung|dessins?)\b"
    r"|附图|図面|도면",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"\b(?:compris|includ|relates to|provide[sd]|is directed to|umfass|betrifft|compren|concerne)|包括|涉及|備え|포함",
    re.I,
)
_FIGURE = re.compile(r"^(?:As|Referring|With reference|In)\b[^,]{0,40}\bFIGS?\b[^,]{0,30}, ?", re.IGNORECASE)


def summary_onward(text: str) -> str:
    """From the heading "Summary of the invention" or its like, where there is one. The prior art comes before."""
    summary = _SUMMARY.search(text)
    return text[summary.end() :] if summary and length(text[summary.end() : summary.end() + 500]) > 5 else text


def from_description(text: str, title: str = "") -> str:
    sentences = _sentences(summary_onward(text)[:20_000])[:_MOST_SENTENCES]
    found = scan([normalise(part) for part in (title, *sentences)], MOST_WORDS)
    named, *words = (set(found.keys[a:b].tolist()) for a, b in zip(found.starts, found.starts[1:], strict=False))
    counts = Counter(word for sentence_words in words for word in sentence_words)

    def merit(at: int) -> float:
        """High for the words that the text keeps coming back to, for the title's, and for coming early."""
        sentence_words, text = words[at], sentences[at]
        central = sum(math.log(counts[word]) for word in sentence_words) / (len(sentence_words) + 5)
        cues = 0.5 * bool(_STATEMENT.search(text)) - bool(_FORMALITY.search(text))
        return central + cues + len(sentence_words & named) / (len(named) + 1) - 0.02 * at

    chosen: list[int] = []
    used, merits = 0, [merit(at) for at in range(len(sentences))]
    for at in sorted(range(len(sentences)), key=lambda at: -merits[at]):
        if chosen and (used >= _ENOUGH_WORDS or merits[at] < min(0, merits[chosen[0]] - 0.5)):
            break
        repeats = any(len(words[at] & words[other]) >= 0.8 * min(len(words[at]), len(words[other])) for other in chosen)
        if not chosen or (not repeats and used + length(sentences[at]) <= MOST_WORDS):
            chosen.append(at)
            used += length(sentences[at])
    return cut(" ".join(sentences[at] for at in sorted(chosen)), MOST_WORDS).replace("。 ", "。")


def _sentences(text: str) -> list[str]:
    text = _PARAGRAPH_NUMBER.sub("\n\n", text)
    # Text taken from XML often has its reference signs stuck to the words: "a rim200and".
    text = re.sub(r"(?<=[a-z]{3})(\d+)(?=[a-z]{2})", r" \1 ", text)
    text = re.sub(r"(?<=[a-z]{3})(?=\d)|(?<=[a-z])(?=FIG)", " ", text)
    parts = [" ".join(part.split()) for part in _END.split(text) if re.search(r"[^\W\d]", part)]
    whole = [part for part in parts if length(part) >= 6 and not part.isupper()] or parts
    return [sentence(_FIGURE.sub("", part)) for part in whole]
