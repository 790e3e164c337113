"""What the training loop needs of a network."""

from abc import abstractmethod
from typing import Any, ClassVar

from torch import Tensor, nn

OPSET = 18
IR_VERSION = 10
"""Fixed, since a newer `onnx` would otherwise write graphs that an older runtime refuses."""


class TorchNetwork(nn.Module):  # type: ignore[misc]
    epochs: ClassVar[int]
    learning_rate: ClassVar[float]
    """The defaults, where a recipe gives none."""
    output: nn.Linear

    @abstractmethod
    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """[text, class] logits, from [text, place] tokens that are padded at the end, where `mask` is False."""

    @abstractmethod
    def rates(self, rate: float) -> list[dict[str, Any]]:
        """The optimiser's groups of parameters."""

    @abstractmethod
    def to_onnx(self) -> bytes:
        """The graph that `Neural` runs."""
