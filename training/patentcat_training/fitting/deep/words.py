"""Networks over words: vectors, then a recurrent or convolutional layer, its maximum over the text, and a linear one.

Their graphs are written by hand. ONNX has each layer as one operator, and torch's exporter takes seconds for each.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from patentcat.kernels.arrays import Array, Bools, Floats, Ints
from patentcat_training.fitting.deep.network import IR_VERSION, OPSET, TorchNetwork

if TYPE_CHECKING:
    from patentcat_training.fitting.heads.neural import NeuralSpec

_GATES = {"LSTM": [0, 3, 1, 2], "GRU": [1, 0, 2]}
"""Torch's gates in ONNX's order."""
_SPREAD = 0.1
"""Of the numbers in a word's vector at the start."""


class WordNetwork(TorchNetwork):
    epochs, learning_rate = 15, 0.01

    def __init__(
        self, spec: "NeuralSpec", words: int, seen: Ints, pretrained: tuple[Floats, Bools] | None, classes: int
    ) -> None:
        """Only the `seen` words are trained. The others keep their pretrained vectors, or zeros."""
        super().__init__()
        vectors, found = pretrained or (np.zeros((words, spec.dimensions), np.float32), np.zeros(words, np.bool_))
        # Files differ tenfold in scale. Pretrained vectors start larger, so that training does not wash them out.
        self._vectors = vectors * np.float32(4 * _SPREAD / max(vectors[found].std(), 1e-9) if found.any() else 1)
        start = torch.from_numpy(self._vectors[seen])
        start[~found[seen]] = _SPREAD * torch.randn(int((~found[seen]).sum()), vectors.shape[1])
        self._seen, self._dropout = seen, spec.dropout
        self._places = torch.zeros(words, dtype=torch.int64)
        self._places[seen] = torch.arange(len(seen))
        self.embedding = nn.Parameter(start, requires_grad=not spec.freeze_vectors)
        self._operator = spec.network.removeprefix("bi-").upper()
        layers: list[nn.Module]
        if spec.network == "cnn":
            layers = [nn.Conv1d(vectors.shape[1], spec.units, spec.window, padding=spec.window // 2)]
        else:
            # A layer for each direction: a bidirectional one needs slow packed sequences to skip padding.
            layer = nn.LSTM if self._operator == "LSTM" else nn.GRU
            layers = [layer(vectors.shape[1], spec.units, batch_first=True) for _ in range(1 + ("bi-" in spec.network))]
        self.layers = nn.ModuleList(layers)
        self.output = nn.Linear(spec.units * len(layers), classes)
        self._generator = torch.Generator().manual_seed(torch.initial_seed())

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        places, vectors = (self._places[tokens], self.embedding) if self.training else (tokens, self._all_vectors())
        words = nn.functional.embedding(places, vectors) * mask[..., None]
        words = self._drop(words, (len(words), 1, words.shape[2]))
        words = self._drop(words, (*mask.shape, 1))
        if self._operator == "CNN":
            states = [self.layers[0](words.mT).mT[:, : mask.shape[1]].relu()]
        else:
            states = [self.layers[0](words)[0]]
            if len(self.layers) == 2:
                backwards = (mask.sum(dim=1, keepdim=True) - 1 - torch.arange(mask.shape[1])).clamp(min=0)
                states.append(self.layers[1](words.take_along_dim(backwards[..., None], dim=1))[0])
        pooled = torch.cat(states, dim=2).masked_fill(~mask[..., None], -torch.inf).max(dim=1).values
        logits: Tensor = self.output(self._drop(pooled, pooled.shape))
        return logits

    def _all_vectors(self) -> Tensor:
        return torch.from_numpy(self._vectors).index_copy(0, torch.from_numpy(self._seen), self.embedding.detach())

    def _drop(self, values: Tensor, shape: tuple[int, ...]) -> Tensor:
        """Dropout by the network's private generator, so that other threads cannot change what it draws."""
        if not self.training:
            return values
        return values * ((torch.rand(shape, generator=self._generator) >= self._dropout) / (1 - self._dropout))

    def rates(self, rate: float) -> list[dict[str, Any]]:
        return [{"params": list(self.parameters()), "lr": rate}]

    def to_onnx(self) -> bytes:
        state = {name: value.numpy() for name, value in self.state_dict().items()}
        vectors = self._all_vectors().numpy()
        arrays = {"vectors": vectors, "weights": state["output.weight"], "bias": state["output.bias"]}
        layer_arrays, layer = self._convolution(state) if self._operator == "CNN" else self._recurrence(state)
        nodes = [
            helper.make_node("Gather", ["vectors", "tokens"], ["words"]),
            *layer,
            helper.make_node("ReduceMax", ["states", "time"], ["largest"]),
            helper.make_node("Flatten", ["largest"], ["pooled"]),
            helper.make_node("Gemm", ["pooled", "weights", "bias"], ["logits"], transB=1),
        ]
        graph = helper.make_graph(
            nodes,
            self._operator,
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "length"])],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, self.output.out_features])],
            [numpy_helper.from_array(array, name) for name, array in (arrays | layer_arrays).items()],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
        return bytes(model.SerializeToString())

    def _convolution(self, state: dict[str, Array]) -> tuple[dict[str, Array], list[Any]]:
        filters = state["layers.0.weight"]
        pads = [filters.shape[2] // 2, (filters.shape[2] - 1) // 2]
        return {"filters": filters, "shifts": state["layers.0.bias"], "time": np.array([2], np.int64)}, [
            helper.make_node("Transpose", ["words"], ["channels"], perm=[0, 2, 1]),
            helper.make_node("Conv", ["channels", "filters", "shifts"], ["sums"], pads=pads),
            helper.make_node("Relu", ["sums"], ["states"]),
        ]

    def _recurrence(self, state: dict[str, Array]) -> tuple[dict[str, Array], list[Any]]:
        gates, directions = _GATES[self._operator], len(self.layers)

        def stacked(name: str) -> Array:
            parts = [np.split(state[f"layers.{way}.{name}_l0"], len(gates)) for way in range(directions)]
            return np.stack([np.concatenate([part[gate] for gate in gates]) for part in parts])

        arrays = {"W": stacked("weight_ih"), "R": stacked("weight_hh"), "time": np.array([0], np.int64)}
        arrays["B"] = np.hstack([stacked("bias_ih"), stacked("bias_hh")])
        settings: dict[str, Any] = {"linear_before_reset": 1} if self._operator == "GRU" else {}
        settings |= {"hidden_size": arrays["R"].shape[2], "direction": ("forward", "bidirectional")[directions - 1]}
        return arrays, [
            helper.make_node("Transpose", ["words"], ["steps"], perm=[1, 0, 2]),
            helper.make_node(self._operator, ["steps", "W", "R", "B"], ["states"], **settings),
        ]
