"""A pretrained sentence encoder in ONNX form, from Hugging Face or from a folder."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from patentcat.errors import InputError, require
from patentcat.kernels.arrays import Floats
from patentcat.model.onnx_session import open_session, run_each
from patentcat.model.views import encoder_files as files
from patentcat.model.views.tokenizer import read_tokenizer

_POOLERS: dict[str, Callable[[Floats], Floats]] = {
    "cls": lambda vectors: vectors[0],
    "lasttoken": lambda vectors: vectors[-1],
    "max": lambda vectors: vectors.max(axis=0),
    "mean": lambda vectors: vectors.mean(axis=0),
    "mean_sqrt_len_tokens": lambda vectors: vectors.sum(axis=0) / len(vectors) ** 0.5,
    "weightedmean": lambda vectors: np.average(vectors, axis=0, weights=np.arange(1, len(vectors) + 1)),
}
_WORD = re.compile(r"[^\W\d_]+")
_LEAST_BYTES_PER_TOKEN = 3.2
"""A tokenizer cuts a language it knows into pieces of 4 to 6 bytes, and others, or nonsense, into 3 or fewer."""


class SentenceEncoder:
    def __init__(self, source: str, revision: str | None, edition: int = 2) -> None:
        """For `edition`, see `Encoder`."""
        require("encoder", "onnxruntime", "tokenizers", "huggingface_hub")
        folder = Path(source) if Path(source).is_dir() else files.fetch(source, revision)
        tokens, graph = folder / files.TOKENIZER, files.find_graph(folder)
        if not (tokens.is_file() and graph):
            raise InputError(f"The encoder {source!r} must have tokenizer.json and model.onnx (or onnx/model.onnx).")
        weights = files.external_weights(graph)
        if missing := [path.name for path in weights if not path.is_file()]:
            raise InputError(f"The encoder {source!r} lacks its weights: put {missing[0]} beside {graph.name}.")
        if edition == 1:
            first_token = bool(files.read_config(folder / files.POOLING).get("pooling_mode_cls_token"))
            self._pooling, mark, weights = ["cls" if first_token else "mean"], "first token" * first_token, []
        else:
            self._pooling = files.pooling_modes(folder)
            mark = f"pooling {' '.join(self._pooling)}"
        if unknown := set(self._pooling) - set(_POOLERS):
            raise InputError(f"The encoder {source!r} pools by {min(unknown)!r}, and not by {', '.join(_POOLERS)}.")
        self.edition, self.token_limit = edition, files.token_limit(folder)
        self.revision = None if Path(source).is_dir() else folder.name
        self.checksum = _checksum([tokens, graph, *weights], mark)
        self._tokenizer = cache(partial(read_tokenizer, tokens.read_bytes()))
        self._session = open_session(graph)
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width = len(self._vector(self._tokenizer(None).encode("patent").ids))

    def encode(self, texts: Sequence[str], tokens: int) -> Floats:
        """A unit vector for each text, or zeros for one that the encoder cannot read."""
        whole, cut = self._tokenizer(None), self._tokenizer(tokens)

        def readable(text: str) -> bool:
            pieces = whole.encode(text, add_special_tokens=False).ids
            return bool(pieces) and len(text.encode()) >= _LEAST_BYTES_PER_TOKEN * len(pieces)

        def one(text: str) -> Floats:
            text = text[: 10 * tokens].encode(errors="replace").decode()
            # Formulas and figures make short pieces in any language, so the words alone get a second try.
            if not (readable(text) or (self.edition > 1 and readable(" ".join(_WORD.findall(text))))):
                return np.zeros(self.width, np.float32)
            return self._vector(cut.encode(text).ids)

        return np.array(run_each(one, texts), np.float32).reshape(-1, self.width)

    def _vector(self, pieces: Sequence[int]) -> Floats:
        ids = np.array([pieces], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        try:
            vector: Floats = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        except Exception as error:  # The runtime's errors share no base.
            raise InputError(
                f"The encoder failed on a text of {len(pieces)} tokens. If it reads fewer, lower `tokens` in the"
                f" recipe. {' '.join(str(error).split())[:300]}"
            ) from None
        if vector.ndim == 2:
            vector = np.concatenate([_POOLERS[mode](vector) for mode in self._pooling])
        return vector / np.linalg.norm(vector)


load_encoder = lru_cache(maxsize=4)(SentenceEncoder)


def _checksum(paths: list[Path], mark: str) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    digest.update(mark.encode())
    return digest.hexdigest()
