"""The files of a pretrained sentence encoder, from Hugging Face or from a folder."""

import json
import re
from pathlib import Path
from typing import Any

from patentcat.errors import InputError

TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
_CONFIG, _TOKENIZER_CONFIG = "config.json", "tokenizer_config.json"
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f])")
"""How protobuf writes the key of a tensor's external file, and then the length of that file's name."""
_OLD_POOLING_KEYS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}


def find_graph(folder: Path) -> Path | None:
    return next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)


def external_weights(graph: Path) -> list[Path]:
    """The files, such as `model.onnx_data`, in which the graph keeps its weights."""
    content = graph.read_bytes()
    names = {content[found.end() : found.end() + found[1][0]] for found in _LOCATION.finditer(content)}
    return [graph.parent / name.decode(errors="replace") for name in sorted(names)]


def read_config(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}
    except (ValueError, TypeError):
        raise InputError(f"The encoder's file {path} is damaged. Copy it again.") from None


def pooling_modes(folder: Path) -> list[str]:
    """sentence-transformers writes `pooling_mode` since 5.4, and wrote a flag for each mode before."""
    config = read_config(folder / POOLING)
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if key.startswith("pooling_mode_") and on]
    modes = config.get("pooling_mode") or [_OLD_POOLING_KEYS.get(flag, flag) for flag in flags] or "mean"
    return [modes] if isinstance(modes, str) else list(modes)


def token_limit(folder: Path) -> int | None:
    """The longest input, where the files tell it. Some models keep two of their positions for padding."""
    longest = read_config(folder / _TOKENIZER_CONFIG).get("model_max_length")
    positions = read_config(folder / _CONFIG).get("max_position_embeddings")
    if positions and not (longest and longest <= positions):
        return int(positions) - 2
    return int(longest) if longest else None


def fetch(source: str, revision: str | None) -> Path:
    """The model's folder in the Hugging Face cache. Once its files are there, the network is not used."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    def download(name: str, revision: str | None) -> Path | None:
        try:
            return Path(hf_hub_download(source, name, revision=revision))
        except (EntryNotFoundError, HfHubHTTPError):  # Some mirrors answer 403 for a file that the model lacks.
            return None

    try:
        if isinstance(cached := try_to_load_from_cache(source, TOKENIZER, revision=revision), str):
            graph = find_graph(Path(cached).parent)
            if graph and all(map(Path.is_file, external_weights(graph))):
                return Path(cached).parent
        folder = Path(hf_hub_download(source, TOKENIZER, revision=revision)).parent
        for name in POOLING, _CONFIG, _TOKENIZER_CONFIG:
            download(name, folder.name)
        graph = next(filter(None, (download(name, folder.name) for name in _GRAPHS)), None)
        for weights in external_weights(graph or Path(hf_hub_download(source, _GRAPHS[-1], revision=folder.name))):
            hf_hub_download(source, weights.relative_to(folder).as_posix(), revision=folder.name)
    except Exception as error:
        raise InputError(
            f"The encoder {source!r} is neither a folder nor a reachable Hugging Face model"
            f" with tokenizer.json and model.onnx (or onnx/model.onnx). {' '.join(str(error).split())[:300]}"
        ) from None
    return folder
