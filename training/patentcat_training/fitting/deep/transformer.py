"""A pretrained transformer, fine-tuned whole, with a linear layer on the mean of its tokens' vectors."""

import logging
import warnings
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from patentcat.errors import InputError, require
from patentcat_training.fitting.deep.network import IR_VERSION, OPSET, TorchNetwork
from patentcat_training.fitting.pretrained import load

_OUTPUT_RATE = 50
"""The new layer learns this many times as fast as the pretrained ones, or a few hundred labels would not move it."""
_outlines: dict[tuple[str, int, int], bytes] = {}
"""Graphs without their weights. Exporting takes seconds, and every fold's graph is the same."""


class FineTuned(TorchNetwork):
    epochs, learning_rate = 4, 1e-4

    def __init__(self, source: str, classes: int, longest: int) -> None:
        """The exporter changes torch's global state, so only one thread at a time may be here."""
        super().__init__()
        require("deep", "transformers", "onnxscript")
        self.body = load("AutoModel", source, dtype=torch.float32, attn_implementation="eager")
        if self.body.config.is_encoder_decoder:
            raise InputError(f"{source!r} is a sequence-to-sequence model. Name an encoder, such as a BERT.")
        if self.body.num_parameters() > 500e6:
            raise InputError(f"{source!r} has over 500 million weights, which is more than one ONNX graph holds.")
        self.output = nn.Linear(self.body.config.hidden_size, classes)
        nn.init.zeros_(self.output.weight)
        key = (self.body.config.to_json_string(), classes, longest)
        if key not in _outlines:  # Before training, so that a model that cannot be served is refused at once.
            _outlines[key] = self._export(longest)
        self._outline = _outlines[key]

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        mask = torch.ones_like(tokens) if mask is None else mask.long()
        vectors = self.body(input_ids=tokens, attention_mask=mask).last_hidden_state
        logits: Tensor = self.output((vectors * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True))
        return logits

    def rates(self, rate: float) -> list[dict[str, Any]]:
        return [
            {"params": list(self.body.parameters()), "lr": rate},
            {"params": list(self.output.parameters()), "lr": rate * _OUTPUT_RATE},
        ]

    def to_onnx(self) -> bytes:
        model, state = onnx.ModelProto.FromString(self._outline), self.state_dict()
        for weights in model.graph.initializer:
            if weights.name in state:
                weights.CopyFrom(onnx.numpy_helper.from_array(state[weights.name].numpy(), weights.name))
        return bytes(model.SerializeToString())

    def _export(self, longest: int) -> bytes:
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        try:
            with warnings.catch_warnings(action="ignore"):
                program: Any = torch.onnx.export(
                    self.eval(),
                    (torch.ones((1, 5), dtype=torch.int64),),
                    input_names=["tokens"],
                    dynamic_shapes=({1: torch.export.Dim("length", max=longest)},),
                    opset_version=OPSET,
                    optimize=False,  # Folding would mix this fit's weights into constants. The runtime folds anyway.
                    verbose=False,
                )
        except torch.onnx.OnnxExporterError:
            raise InputError(f"A {self.body.config.model_type} model cannot be exported to ONNX.") from None
        model, state = program.model_proto, self.state_dict()
        model.ir_version = IR_VERSION
        for weights in model.graph.initializer:
            if weights.name in state:
                weights.ClearField("raw_data")
        for part in (model, model.graph, *model.graph.node):  # Stack traces, with the paths of the user's files.
            part.ClearField("metadata_props")
        return bytes(model.SerializeToString())
