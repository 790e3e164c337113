"""An abstract from claims: the first claim as prose, then what the other claims add.

English is reworded. In other languages the first claim stands as it is written.
"""

import re
from collections.abc import Iterator
from itertools import cycle

from patentcat_training.studies.summaries.prose import MOST_WORDS, cut, is_english, length, sentence

_ENOUGH_WORDS = 50
"""Further claims are drawn on until the draft is this long: the least that the PCT's rules ask for."""
_LONGEST_ADDITION = 30
_LEAST_NEW = 0.15
"""The share of a further claim's words that must be new to the draft."""
_TITLE_NEW = 0.3
"""The same for the title, which then opens the draft."""

_NUMBER = re.compile(
    r"(?:[【\[]\s*(?:請求項|청구항|claim)\s*(?P<framed>\d{1,3})\s*[】\]]"
    r"|(?:^|(?<=[\n。|])|(?<=[.)\]:] )|(?<=[^\W\d]\.))\s{0,9}(?:(?:claim|청구항) )?(?P<first>\d{1,3})"
    r"(?:\s?\.?\s?(?:[-–]|to)\s?(?P<last>\d{1,3}))?(?:\s?[.:)、．](?!\d)|(?= \()|(?=\n)))",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"(?:An?|The) |\([A-Z][a-z]{2}")
_ABBREVIATION = re.compile(r"\b(?:nos?|figs?)[.:] ?$", re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<=。)|(?<=[^\sA-Z]\.)(?:[ \t\r]*\n|[ |]+(?=(?:An?|The) ))")
_HEADING = re.compile(
    r"(?:what is claimed(?: is)?|(?:i|we) claim|the invention claimed is|claims?)\s*(?:[:\n]|(?<=s )(?=1))", re.I
)
_STATUS = re.compile(r"^[(\[](?:original|new|withdrawn|(?:currently|previously) \w+|amended)[)\]]\s*", re.I)
_CANCELLED = re.compile(r"\W*(?:cancell?ed|deleted|삭제|削除)\W*", re.IGNORECASE)
_REFERENCE = re.compile(r"\bclaims? ?\d+(?:\s*(?:,|-|to|or|and)\s*\d+)*|\b(?:preceding|previous) claims?", re.I)
_LINK = r"(?:wherein|whereby|characteri[sz]ed in that)"
_COMPRISING = r"(?:comprising|comprises|including)(?: the (?:following )?steps(?: of)?)?\s*:?\s*"
_OPENER = re.compile(
    rf"(?:[,;] (?:the|said|which) (?P<subject>(?:[\w-]+ ){{0,3}}?[\w-]+)|,?(?: (?P<which>that|which))?)"
    rf" (?=compris|including:){_COMPRISING}"
)
_SUBJECT_END = re.compile(rf"[,:;]| (?:that |which )?(?:{_LINK}|compris|consist|includ|having)")
_ITEM = re.compile(r"([:;,](?: ?and| ?or)?) ?(?:\(?(?:[a-h]|[ivx]{1,4}|\d)\)|[a-h]\.(?= )|[-•–](?= )) ?")
_ITEM_CITED = re.compile(r"\b(?:steps?|of|in|from|to) \(?(?:[a-h]|[ivx]{1,4}|\d)\)")
_CONTENT = re.compile(r"\w{4,}")


def split_claims(text: str) -> list[str]:
    """The claims that stand, without their numbers. Of the numbers in the text, only rising ones start a claim."""
    if heading := _HEADING.match(text):
        text = text[heading.end() :].lstrip()
    claims, begin, previous = [], 0, 1
    for match in _NUMBER.finditer(text):
        number = int(match["framed"] or match["first"])
        opens = not begin and (not match.start() or (number == 1 and match.start() < 40))
        before, after = text[max(match.start() - 6, 0) : match.start()], text[match.end() : match.end() + 9].lstrip()
        follows = number == previous + 1 or (number > previous and _ARTICLE.match(after))
        if opens or (follows and not after[:1].islower() and not _ABBREVIATION.search(before)):
            claims += [] if opens else [text[begin : match.start()]]
            begin, previous = match.end(), int(match["last"] or number)
    claims += [text[begin:]] if claims else _FULL_STOP.split(text[begin:])  # Unnumbered, each is one sentence.
    tidied = (_STATUS.sub("", " ".join(claim.split()).strip("| ")) for claim in claims)
    return [claim for claim in tidied if re.search(r"[^\W\d]", claim) and not _CANCELLED.fullmatch(claim)]


def from_claims(text: str, title: str = "") -> str:
    """Empty where no claim stands."""
    if not (claims := split_claims(text)):
        return ""
    first = cut(claims[0], 3 * MOST_WORDS)
    if not is_english(first):
        return sentence(cut(first, MOST_WORDS))
    draft = cut(_as_prose(first), MOST_WORDS)
    if _share_new(title, draft) >= _TITLE_NEW:
        draft = cut(f"{_heading(cut(title, _LONGEST_ADDITION), text)} {draft}", MOST_WORDS)
    for addition in _additions(claims[1:]):
        if length(draft) >= _ENOUGH_WORDS:
            break
        if length(addition) <= _LONGEST_ADDITION and _share_new(addition, draft) >= _LEAST_NEW:
            draft += " " + addition
    return draft


def _heading(title: str, claims: str) -> str:
    """A title in capitals takes each word's case from the claims, so that "DNA" stays as it is."""
    if title.isupper():
        words = set(re.findall(r"\w+", claims))
        cased = {word.lower(): word for word in sorted(words) if word[1:] != word[1:].lower()}
        title = re.sub(r"\w+", lambda w: w[0] if w[0] in words else cased.get(w[0], w[0]), title.lower())
    return sentence(title)


def _as_prose(claim: str) -> str:
    """From `A pump comprising: said rotor, wherein it turns` comes `A pump includes the rotor. It turns.`"""
    # Exports that drop line breaks leave "a rim;a hub; anda spoke".
    claim = re.sub(r"([:;]|(?<=[a-z)]{2}),)(?=[a-z(])", r"\1 ", claim)
    claim = re.sub(r"([;,] and)(?=(?:an?|at|the|wherein) |\()", r"\1 ", claim)
    if (item := _ITEM.search(claim)) and item[1] == ":" and not _ITEM_CITED.search(claim):
        claim = _ITEM.sub(r"\1 ", claim)
    # A "wherein" within the list of parts or steps must stay, or the rest of the list would hang from it.
    listed = max((part.end() for part in re.finditer(rf";(?!(?: and)? {_LINK})", claim)), default=0)
    tail, *clauses = re.split(rf"[,;]?(?: and)? {_LINK}\b[:,]? ?", claim[listed:])
    opening = claim[:listed] + tail
    if re.match("An? ", opening) and (found := _OPENER.search(opening)):
        subject = f". The {found['subject']}" if found["subject"] else f" {found['which']}" if found["which"] else ""
        opening = f"{opening[: found.start()]}{subject} includes {opening[found.end() :]}"
    return " ".join(sentence(_plain(part)) for part in (opening, *clauses) if part.strip(" ,;:."))


def _additions(claims: list[str]) -> Iterator[str]:
    """What else is claimed in its own right, then the features of the dependent claims."""
    subjects = (_SUBJECT_END.split(claim, maxsplit=1)[0].rstrip(".") for claim in claims if re.match("An? ", claim))
    others = [f"a{_plain(subject[1:])}" for subject in dict.fromkeys(subjects) if not _REFERENCE.search(subject)]
    if others := others[:2]:
        yield sentence(f"Also provided {'are' if others[1:] else 'is'} {' and '.join(others)}")
    # What a dependent claim adds is optional, and the draft must not state it of the whole invention.
    hedges = cycle(("In some embodiments,", "Optionally,"))
    for claim in claims:
        if not (reference := _REFERENCE.search(claim[:300])):
            continue
        rest = claim[reference.end() :].lstrip(" ,")
        if _REFERENCE.search(rest) or _ITEM_CITED.search(rest) or re.search(r"\w{30}", rest):
            continue
        if feature := re.match(rf"(?:{_LINK}|where|in which)[:,]? (.+)", rest):
            yield sentence(f"{next(hedges)} {_plain(feature[1])}")
        elif feature := re.match(rf"(?:further|additionally|also) {_COMPRISING}(.+)", rest):
            subject = re.match(r"The (.+?) (?:of|according to|as \w+ in) (?:any|claim|one)", claim)
            yield sentence(f"{f'The {subject[1]}' if subject else 'It'} may also include {_plain(feature[1])}")


def _plain(text: str) -> str:
    text = re.sub(r"\b(?:the )?said\b", "the", text).replace("Said ", "The ")
    return re.sub(r"\bcomprises\b:?", "includes", text)


def _share_new(text: str, draft: str) -> float:
    words, known = ({word[:6] for word in _CONTENT.findall(part.lower())} for part in (text, draft))
    return len(words - known) / max(len(words), 1)
