"""How close drafts are to the patents' published abstracts."""

import re
from functools import cache
from typing import Any

from patentcat.model.views.words import normalise
from patentcat_training.studies.summaries.prose import UNSPACED, is_english

MEASURES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}
_CHARACTERS_READ = 10_000


def rouge(abstract: str, draft: str) -> dict[str, float]:
    """Each measure's F1, from 0 to 1, without stemming."""
    scores = _scorer(is_english(abstract)).score(abstract[:_CHARACTERS_READ], draft)
    return {name: scores[name].fmeasure for name in MEASURES}


class _AnyScript:
    """The library's tokenizer keeps only a to z and digits, so it would score a perfect Korean draft 0."""

    def tokenize(self, text: str) -> list[str]:
        return re.findall(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+", normalise(text))


@cache
def _scorer(english: bool) -> Any:
    from rouge_score import rouge_scorer, tokenizers

    return rouge_scorer.RougeScorer(
        list(MEASURES), tokenizer=tokenizers.DefaultTokenizer() if english else _AnyScript()
    )
