"""The one training loop, for networks over words and for transformers."""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch.nn import functional

from patentcat.categories import Categories
from patentcat.errors import InputError
from patentcat.kernels.arrays import Floats, Ints
from patentcat.model.views.sequences import Tokens, WordSequence
from patentcat.system.cores import cores
from patentcat_training.fitting.deep.network import TorchNetwork
from patentcat_training.fitting.deep.words import WordNetwork
from patentcat_training.fitting.views.word_vectors import read_vectors

if TYPE_CHECKING:
    from patentcat_training.fitting.heads.neural import NeuralSpec

_GLOBAL_GENERATOR = threading.Lock()


def fit_networks(
    spec: "NeuralSpec", tokens: Tokens, targets: Floats, subsets: Sequence[Ints], categories: Categories, seed: int
) -> Iterator[TorchNetwork]:
    """A trained network for each subset of the rows, one at a time, since a transformer is large."""
    view, classes = tokens.view, targets.shape[1]
    texts = np.split(tokens.columns.astype(np.int64), tokens.starts[1:-1])
    if isinstance(view, WordSequence):
        pretrained = read_vectors(view.vectors).of(view.vocabulary) if view.vectors else None
        for rows in subsets:
            seen = np.unique(np.concatenate([np.zeros(1, np.int64), *(texts[row] for row in rows)]))
            with _seeded(seed):
                network: TorchNetwork = WordNetwork(spec, tokens.width, seen, pretrained, classes)
            with _threads(1):  # Too small to share out. Folds run side by side instead.
                _train(network, spec, texts, targets, rows, categories, seed)
            yield network
        return
    from patentcat_training.fitting.deep.transformer import FineTuned

    for rows in subsets:
        # Its dropout draws on the global generator, so one transformer trains at a time, on all the cores.
        with _seeded(seed), _threads(cores()):
            network = FineTuned(view.model, classes, view.limit)
            torch.manual_seed(seed)  # Only the first of them exports a graph, which may have drawn on it.
            _train(network, spec, texts, targets, rows, categories, seed)
        yield network


def _train(
    network: TorchNetwork,
    spec: "NeuralSpec",
    texts: Sequence[Ints],
    targets: Floats,
    rows: Ints,
    categories: Categories,
    seed: int,
) -> None:
    """AdamW, at a rate that rises for a tenth of the steps and then falls to nothing."""
    epochs, rng = spec.epochs or network.epochs, np.random.default_rng(seed)
    steps = max(epochs * math.ceil(len(rows) / spec.batch), 1)
    optimiser = torch.optim.AdamW(network.rates(spec.learning_rate or network.learning_rate), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(10 * (step + 1), steps - step) / steps)
    lengths = np.array([len(text) for text in texts])
    with torch.no_grad():  # Start at the classes' frequencies, so that the first steps are not spent on those.
        shares = torch.from_numpy((targets[rows].sum(axis=0) + 0.5) / (len(rows) + 1))
        network.output.bias[:] = shares.logit() if categories.multi_label else shares.log() - shares.log().mean()
    network.train()
    for _ in range(epochs):
        for batch in _batches(rng.permutation(rows), lengths, spec.batch, rng):
            mask = np.arange(lengths[batch].max()) < lengths[batch, None]
            padded = np.zeros(mask.shape, np.int64)
            padded[mask] = np.concatenate([texts[row] for row in batch])
            logits, wanted = network(torch.from_numpy(padded), torch.from_numpy(mask)), torch.from_numpy(targets[batch])
            loss_of = (
                functional.binary_cross_entropy_with_logits if categories.multi_label else functional.cross_entropy
            )
            loss = loss_of(logits, wanted, reduction="sum") / spec.batch
            if not loss.isfinite():
                raise InputError(f"Training the {spec.network} diverged. Give it a lower learning_rate.")
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    optimiser.zero_grad()
    network.eval()


def _batches(rows: Ints, lengths: Ints, size: int, rng: np.random.Generator) -> list[Ints]:
    """Texts of about one length go together, which spares padding; only about, so that batches differ by epoch."""
    rows = rows[np.argsort(lengths[rows] * rng.uniform(0.5, 1.5, len(rows)))]
    return [rows[first : first + size] for first in rng.permutation(range(0, len(rows), size))]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Torch has one generator for all threads, and folds are fitted in threads."""
    with _GLOBAL_GENERATOR, torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


@contextmanager
def _threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
