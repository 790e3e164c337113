"""A pretrained sentence encoder in ONNX form, from Hugging Face or from a folder."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np

from patentcat.arrays import Floats
from patentcat.errors import InputError, require

_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LEAST_BYTES_PER_TOKEN = 3.2
"""A tokenizer cuts a language it knows into pieces of 4 to 6 bytes, and others, or nonsense, into 3 or fewer."""


class Transformer:
    def __init__(self, source: str, revision: str | None) -> None:
        require("encoder", "onnxruntime", "tokenizers", "huggingface_hub")
        import onnxruntime
        from tokenizers import Tokenizer

        tokens = _fetch(source, revision, ["tokenizer.json"])
        graph = tokens and _fetch(source, revision, _GRAPHS)
        if not (tokens and graph):
            raise InputError(
                f"The encoder {source!r} is neither a folder nor a reachable Hugging Face model"
                " with tokenizer.json and model.onnx (or onnx/model.onnx)."
            )
        pooling = _fetch(source, revision, ["1_Pooling/config.json"])
        self._first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        self.revision = None if Path(source).is_dir() else tokens.parent.name
        self.checksum = hashlib.sha256(tokens.read_bytes() + graph.read_bytes()).hexdigest()
        self._tokenizer = Tokenizer.from_file(str(tokens)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width = len(self._vector(self._tokenizer.encode("patent").ids))

    def encode(self, texts: Sequence[str], tokens: int) -> Floats:
        """A unit vector for each text, or zeros for one that the encoder cannot read."""
        from numba import config
        from tokenizers import Truncation

        def one(text: str) -> Floats:
            text = text[: 10 * tokens].encode(errors="replace").decode()
            pieces = self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
            if not pieces or len(text.encode()) < _LEAST_BYTES_PER_TOKEN * len(pieces):
                return np.zeros(self.width, np.float32)
            return self._vector(self._tokenizer.encode(text, padding=None, truncation=Truncation(tokens)).ids)

        # A text at a time: a quantised graph scales by the whole batch, so neighbours would change a result.
        with ThreadPoolExecutor(config.NUMBA_NUM_THREADS) as threads:
            return np.array(list(threads.map(one, texts)), np.float32).reshape(-1, self.width)

    def _vector(self, pieces: Sequence[int]) -> Floats:
        ids = np.array([pieces], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Floats = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if vector.ndim == 2:
            vector = vector[0] if self._first_token else vector.mean(axis=0)
        return vector / np.linalg.norm(vector)


load_transformer = lru_cache(maxsize=4)(Transformer)


def _fetch(source: str, revision: str | None, names: Sequence[str]) -> Path | None:
    """The first of the files that the source has."""
    if Path(source).is_dir():
        return next((path for name in names if (path := Path(source, name)).is_file()), None)
    from huggingface_hub import hf_hub_download

    for name in names:
        try:
            return Path(hf_hub_download(source, name, revision=revision))
        except Exception:  # The hub's errors for "no such file", "no such model" and "offline" share no base.
            continue
    return None
