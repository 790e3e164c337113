"""A patent's claims, from a table that has a row for each."""

import re

LONGEST = 1_000_000
"""Characters, after which a patent's further claims are left out."""
TOO_LONG = f"only the first {LONGEST:,} characters of the claims were read"
_NUMBERED = re.compile(r"\n(?=\d{1,5} ?\.)")
_NUMBER = re.compile(r"\d{1,5}")


def joined(claims: str, claim: str) -> str:
    if len(claims) > LONGEST or f"\n{claim}\n" in f"\n{claims}\n":
        return claims
    return f"{claims}\n{claim}".strip()


def in_order(claims: str) -> str:
    """By the numbers with which they start. PatentsView's rows are in no order."""
    return "\n".join(sorted(_NUMBERED.split(claims), key=lambda claim: int(n[0]) if (n := _NUMBER.match(claim)) else 0))
