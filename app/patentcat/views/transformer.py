"""A pretrained sentence encoder in ONNX form, from Hugging Face or from a folder."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np

from patentcat.arrays import Floats
from patentcat.errors import InputError, require
from patentcat.views.tokenizer import read_tokenizer

_TOKENS, _POOLING = "tokenizer.json", "1_Pooling/config.json"
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LEAST_BYTES_PER_TOKEN = 3.2
"""A tokenizer cuts a language it knows into pieces of 4 to 6 bytes, and others, or nonsense, into 3 or fewer."""


class Transformer:
    def __init__(self, source: str, revision: str | None) -> None:
        require("encoder", "onnxruntime", "tokenizers", "huggingface_hub")
        import onnxruntime

        folder = Path(source) if Path(source).is_dir() else _fetch(source, revision)
        tokens, graph, pooling = folder / _TOKENS, _graph_in(folder), folder / _POOLING
        if not (tokens.is_file() and graph):
            raise InputError(f"The encoder {source!r} must have tokenizer.json and model.onnx (or onnx/model.onnx).")
        self._first_token = bool(pooling.is_file() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        self.revision = None if Path(source).is_dir() else folder.name
        content = tokens.read_bytes() + graph.read_bytes() + b"first token" * self._first_token
        self.checksum = hashlib.sha256(content).hexdigest()
        self._tokenizer = cache(partial(read_tokenizer, tokens.read_bytes()))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.width = len(self._vector(self._tokenizer(None).encode("patent").ids))

    def encode(self, texts: Sequence[str], tokens: int) -> Floats:
        """A unit vector for each text, or zeros for one that the encoder cannot read."""
        from numba import config

        whole, cut = self._tokenizer(None), self._tokenizer(tokens)

        def one(text: str) -> Floats:
            text = text[: 10 * tokens].encode(errors="replace").decode()
            pieces = whole.encode(text, add_special_tokens=False).ids
            if not pieces or len(text.encode()) < _LEAST_BYTES_PER_TOKEN * len(pieces):
                return np.zeros(self.width, np.float32)
            return self._vector(cut.encode(text).ids)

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


def _graph_in(folder: Path) -> Path | None:
    return next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)


def _fetch(source: str, revision: str | None) -> Path:
    """The model's folder in the Hugging Face cache. Once its files are there, the network is not used."""
    from huggingface_hub import hf_hub_download

    # The hub's errors for "no such file", "no such model" and "offline" share no base, and mirrors mix them up.
    with suppress(Exception):
        folder = Path(hf_hub_download(source, _TOKENS, revision=revision, local_files_only=True)).parent
        if _graph_in(folder):
            return folder
    try:
        folder = Path(hf_hub_download(source, _TOKENS, revision=revision)).parent
        with suppress(Exception):
            hf_hub_download(source, _POOLING, revision=folder.name)
        for name in _GRAPHS[:-1]:
            with suppress(Exception):
                hf_hub_download(source, name, revision=folder.name)
                return folder
        hf_hub_download(source, _GRAPHS[-1], revision=folder.name)
    except Exception as error:
        raise InputError(
            f"The encoder {source!r} is neither a folder nor a reachable Hugging Face model"
            f" with tokenizer.json and model.onnx (or onnx/model.onnx). {' '.join(str(error).split())[:300]}"
        ) from None
    return folder
