"""Text as it is compared when accents do not matter."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")


def without_accents(text: str) -> str:
    """In the form NFKD, which also takes ligatures and Hangul syllables apart."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
