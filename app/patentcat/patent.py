"""The patent record that every reader produces and every view consumes."""

import hashlib
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

from patentcat.errors import InputError, did_you_mean
from patentcat.taxonomy.symbols import parse_codes, settle_codes

TEXT_FIELDS = ("title", "abstract", "claims", "description")
CODE_FIELDS = ("cpc", "ipc")
_INPUT_FIELDS = frozenset(("id", *TEXT_FIELDS, *CODE_FIELDS, "labels", "label", "family"))
_LISTS, _NOT_NAMES, _is_text = (list, tuple), (list, tuple, dict, bool), str.__instancecheck__
_NOT_WORD = re.compile(r"\W+")


class Patent(NamedTuple):
    """One patent. Absent text is "" and absent codes are ()."""

    id: str | None = None
    title: str = ""
    abstract: str = ""
    claims: str = ""
    description: str = ""
    cpc: tuple[str, ...] = ()
    ipc: tuple[str, ...] = ()
    labels: tuple[str, ...] | None = None
    """None where nobody labelled the patent; () where it was judged to be in no category."""
    family: str | None = None
    warnings: tuple[str, ...] = ()
    """What could not be read, for the patent's result."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "Patent":
        """Build a patent from the public field names, reading its codes in whatever spelling they have."""
        if not _INPUT_FIELDS.issuperset(fields):
            name = min(map(str, fields.keys() - _INPUT_FIELDS))
            raise InputError(
                f"A patent has no field {name!r}.{did_you_mean(name, _INPUT_FIELDS)}"
                f" Its fields are id, {', '.join(TEXT_FIELDS + CODE_FIELDS)}."
            )
        cpc, ipc = parse_codes(_strings(fields, "cpc")), parse_codes(_strings(fields, "ipc"))
        labelled = "label" if fields.get("labels") is None else "labels"
        return cls(
            _identifier(fields, "id"),
            _text(fields, "title"),
            _text(fields, "abstract"),
            _text(fields, "claims"),
            _text(fields, "description"),
            cpc.symbols,
            ipc.symbols,
            None if fields.get(labelled) is None else tuple(_strings(fields, labelled)),
            _identifier(fields, "family"),
            cpc.warnings + ipc.warnings,
        )

    @property
    def is_empty(self) -> bool:
        """Whether there is neither text nor a code to classify."""
        return not (self.title or self.abstract or self.claims or self.description or self.cpc or self.ipc)

    def fingerprints(self) -> list[int]:
        """Hashes of the number, the family and the text. Patents that share one are copies or close kin."""
        text = self.abstract or self.claims[:2000] or self.description[:2000]
        # A bare title such as "Solar cooker" is shared by strangers, so then the codes must agree too.
        content = self.title + (text or "".join(sorted(self.cpc + self.ipc)))
        marks = {"id": self.id or "", "family": self.family or "", "content": content}
        return [
            int.from_bytes(hashlib.blake2b(f"{kind} {plain}".encode(), digest_size=8).digest(), signed=True)
            for kind, mark in marks.items()
            if (plain := _NOT_WORD.sub("", mark.casefold()))
        ]

    def settled(self, known: Container[str]) -> "Patent":
        """Resolve codes written without a slash, from `known` symbols and the patent's other codes."""
        own = self.cpc + self.ipc
        if "".join(own).count("/") == len(own) or all("/" in symbol or len(symbol) <= 4 for symbol in own):
            return self
        cpc, ipc = settle_codes(self.cpc, own, known), settle_codes(self.ipc, own, known)
        warnings = self.warnings + cpc.warnings + ipc.warnings
        return self._replace(cpc=cpc.symbols, ipc=ipc.symbols, warnings=warnings)


def _text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    if value is not None and not isinstance(value, str):
        raise InputError(f"A patent's {name} must be text, not {value!r:.40}.")
    return value.strip() if value else ""


def _identifier(fields: Mapping[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if isinstance(value, _NOT_NAMES):
        raise InputError(f"A patent's {name} must be text or a number, not {value!r:.40}.")
    return None if value is None or value == "" else str(value)


def _strings(fields: Mapping[str, Any], name: str) -> Sequence[str]:
    value = fields.get(name)
    if value is None:
        return ()
    if isinstance(value, str):
        return (value,)
    if not isinstance(value, _LISTS) or not all(map(_is_text, value)):
        raise InputError(f"A patent's {name} must be text or a list of texts, not {value!r:.40}.")
    return value
