"""Pretrained models, by Hugging Face name or folder. Code that comes with a model is never run."""

from typing import Any

import transformers

from patentcat.errors import InputError


def load(auto_class: str, source: str, **options: Any) -> Any:
    """What one of the `transformers.Auto...` classes makes of the source."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, auto_class).from_pretrained(source, trust_remote_code=False, **options)
    except Exception as error:  # The errors of the hub, of the files' readers and of transformers share no base.
        cause = str(error).strip().partition("\n")[0][:300]
        raise InputError(
            f"Cannot load {source!r}. Give the name of a Hugging Face model of the right kind, or its folder. {cause}"
        ) from None


def load_tokenizer(source: str) -> Any:
    load("AutoConfig", source)  # Its message is the clearer, where there is no such model.
    tokenizer = load("AutoTokenizer", source)
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise InputError(f"{source!r} has no tokenizer that can be saved as tokenizer.json.")
    return tokenizer


def longest_input(source: str) -> int:
    """In tokens. Some models keep two of their positions for padding."""
    longest, config = int(load("AutoTokenizer", source).model_max_length), load("AutoConfig", source)
    positions = getattr(config, "max_position_embeddings", 0)
    return positions - 2 if 0 < positions < longest else longest
