"""The sentence encoder that the table learns from."""

import hashlib
from collections.abc import Sequence

import numpy as np
import torch

from patentcat.kernels.arrays import Floats
from patentcat_training.fitting.caches.vector_cache import cached_vectors
from patentcat_training.fitting.pretrained import load, load_tokenizer

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_TOKENS, _BATCH = 128, 32


class Teacher:
    """Mean pooling, in bfloat16."""

    def __init__(self, source: str = TEACHER) -> None:
        self._tokenizer, self._network = load_tokenizer(source), load("AutoModel", source, dtype=torch.bfloat16).eval()
        self.checksum = hashlib.sha256(source.encode()).hexdigest()
        self.width: int = self._network.config.hidden_size

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. They are kept on disk, so a run that was stopped goes on where it was."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # Batches of one length need no padding.
        return cached_vectors(self, [texts[at] for at in order], _TOKENS)[np.argsort(order)]

    def encode(self, texts: Sequence[str], tokens: int) -> Floats:
        sums = []
        for start in range(0, len(texts), _BATCH):
            batch = list(texts[start : start + _BATCH])
            inputs = self._tokenizer(batch, padding=True, truncation=True, max_length=tokens, return_tensors="pt")
            with torch.inference_mode():
                states = self._network(**inputs).last_hidden_state.float()
            sums.append((states * inputs["attention_mask"][..., None]).sum(1))
        vectors: Floats = torch.nn.functional.normalize(torch.cat(sums), dim=1).numpy()
        return vectors

    @property
    def words(self) -> list[str]:
        """The whole words among its word pieces."""
        return sorted(piece for piece in self._tokenizer.get_vocab() if piece.isascii() and piece.isalpha())
