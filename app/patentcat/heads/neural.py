"""A neural network over a sequence of tokens, kept as an ONNX graph and run without torch."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from patentcat.arrays import Floats
from patentcat.cores import cores
from patentcat.errors import BundleError, require
from patentcat.matrix import Matrix, as_rows
from patentcat.part import Part, Stored


class Neural(Part):
    kind: Literal["neural"] = "neural"
    graph: Stored
    """ONNX bytes, weights included: `tokens` [1, length] to logits [1, class]."""
    classes: int

    @cached_property
    def _session(self) -> Any:
        require("deep-serve", "onnx", "onnxruntime")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Otherwise the runtime guesses the format, and could read the bytes in another way than the check did.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        graph = self.graph.tobytes()
        try:
            _check(graph)
            return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # The errors of protobuf and of the runtime share no other base.
            raise BundleError(f"A neural network in this bundle is refused: {error}") from None

    def scores(self, features: Matrix) -> Floats:
        """A text at a time, so there is no padding and no neighbour to change a result. Equal texts run once."""
        _, columns, starts, _ = as_rows(features)
        session, tokens = self._session, columns.astype(np.int64)
        texts = [tokens[begin:end].tobytes() for begin, end in pairwise(starts.tolist())]
        distinct = list(set(texts) - {b""})

        def logits(text: bytes) -> Any:
            return session.run(None, {"tokens": np.frombuffer(text, np.int64)[None]})[0][0]

        with ThreadPoolExecutor(cores()) as threads:
            found = dict(zip(distinct, (threads.map if len(distinct) > 1 else map)(logits, distinct), strict=True))
        found[b""] = np.zeros(self.classes)
        return np.array([found[text] for text in texts], np.float32).reshape(-1, self.classes)


def _check(graph: bytes) -> None:
    """A graph can name files, for its weights or in a vendor's operator. A bundle's may not, at any depth."""
    import onnx

    parts: list[Any] = [onnx.ModelProto.FromString(graph)]
    while parts:
        part = parts.pop()
        if isinstance(part, onnx.TensorProto):
            if part.external_data or part.data_location != onnx.TensorProto.DEFAULT:
                raise ValueError("it takes weights from another file.")
            continue
        if isinstance(part, onnx.NodeProto) and part.domain:
            raise ValueError(f"its operator {part.op_type!r} is not one of ONNX's own.")
        for field, value in part.ListFields():
            if field.message_type:
                parts += [value] if hasattr(value, "ListFields") else value
