"""Running ONNX graphs, for the sentence encoder and the neural head alike."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from patentcat.system.cores import cores

T = TypeVar("T")


def open_session(graph: Path | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Its errors are raised as well.
    # Otherwise the runtime guesses the format, and could read the bytes in another way than a check of them did.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def run_each(run: Callable[[T], Any], texts: Sequence[T]) -> list[Any]:
    """A text at a time, on all cores. In a batch, padding and quantisation would let neighbours change a result."""
    with ThreadPoolExecutor(cores()) as threads:
        return list((threads.map if len(texts) > 1 else map)(run, texts))
