"""A Hugging Face tokenizer, through either line of `tokenizers`: 1.x, or the 0.23 that `transformers` requires."""

import json
from typing import Any


def read_tokenizer(spec: bytes, tokens: int | None) -> Any:
    """From the content of a `tokenizer.json`. It never pads, and cuts a text at `tokens`, special ones included."""
    from tokenizers import Tokenizer

    cut = tokens and {"max_length": tokens, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
    tokenizer: Any = Tokenizer.from_str(json.dumps(json.loads(spec) | {"padding": None, "truncation": cut}))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
