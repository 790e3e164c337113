"""A neural network over a sequence of tokens, kept as an ONNX graph and run without torch."""

from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from patentcat.component import Component, Stored
from patentcat.errors import BundleError, require
from patentcat.kernels.arrays import Floats
from patentcat.kernels.matrix import Matrix, as_rows
from patentcat.model.onnx_session import open_session, run_each


class Neural(Component):
    kind: Literal["neural"] = "neural"
    graph: Stored
    """ONNX bytes, weights included: `tokens` [1, length] to logits [1, class]."""
    classes: int

    @cached_property
    def _session(self) -> Any:
        require("deep-serve", "onnx", "onnxruntime")
        graph = self.graph.tobytes()
        try:
            _check(graph)
            return open_session(graph)
        except Exception as error:  # The errors of protobuf and of the runtime share no other base.
            raise BundleError(f"A neural network in this bundle is refused: {error}") from None

    def scores(self, features: Matrix) -> Floats:
        """Equal texts run once."""
        _, columns, starts, _ = as_rows(features)
        session, tokens = self._session, columns.astype(np.int64)
        texts = [tokens[begin:end].tobytes() for begin, end in pairwise(starts.tolist())]
        distinct = list(set(texts) - {b""})

        def logits(text: bytes) -> Any:
            return session.run(None, {"tokens": np.frombuffer(text, np.int64)[None]})[0][0]

        found = dict(zip(distinct, run_each(logits, distinct), strict=True))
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
