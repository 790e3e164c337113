"""A patent's draft abstract: which text it is made from, and by what."""

import re
from collections.abc import Callable
from typing import NamedTuple

from patentcat.errors import require
from patentcat.patent import Patent
from patentcat_training.studies.summaries.claims import from_claims, split_claims
from patentcat_training.studies.summaries.description import from_description, summary_onward

SOURCES = ("claims", "description")
_CHARACTERS_READ = 200_000


class Draft(NamedTuple):
    text: str
    """Empty where there was nothing to draft from."""
    source: str | None
    note: str


class Drafter:
    """Extractive, unless `model` names a sequence-to-sequence model on Hugging Face or in a folder."""

    def __init__(self, sources: tuple[str, ...] = SOURCES, model: str | None = None, prompt: str | None = None) -> None:
        """The first of `sources` that a patent has is used."""
        self.sources = sources
        self._generate: Callable[[str], str] | None = None
        if model is not None:
            require("deep", "torch", "transformers")
            from patentcat_training.fitting.deep.generation import Generator

            self._generate = Generator(model, prompt)

    def __call__(self, patent: Patent) -> Draft:
        for source in self.sources:
            text = getattr(patent, source)[:_CHARACTERS_READ]
            if re.search(r"[^\W\d]", text) and (draft := self._draft(source, text, patent.title)):
                return Draft(draft, source, f"from the {source}")
        return Draft("", None, f"no {' or '.join(self.sources)} to draft from")

    def _draft(self, source: str, text: str, title: str) -> str:
        if self._generate is None:
            return (from_claims if source == "claims" else from_description)(text, title)
        # A model reads only a page or two, which must not go to cancelled claims or to the prior art.
        text = " ".join(split_claims(text)) if source == "claims" else summary_onward(text)
        return text and self._generate(text)
