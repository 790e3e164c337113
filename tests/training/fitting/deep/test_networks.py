from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from patentcat.errors import BundleError, InputError
from patentcat.kernels.matrix import Rows
from patentcat.model.heads.neural import Neural
from patentcat.model.views.base import FeatureBatch
from patentcat.patent import Patent
from patentcat_training.fitting.heads.neural import NeuralSpec
from patentcat_training.fitting.views.sequences import PieceSequenceSpec, WordSequenceSpec
from patentcat_training.fitting.views.terms import TextSpec

pytestmark = pytest.mark.deep
SMALL = {"units": 8, "dimensions": 12, "epochs": 20, "batch": 16, "learning_rate": 0.02, "dropout": 0.1}


@pytest.fixture(scope="module")
def context(invent, bench_of):
    return bench_of(invent(48))


def view_for(network, context, tiny_bert):
    return context.view(PieceSequenceSpec(model=str(tiny_bert)) if network == "transformer" else WordSequenceSpec())


def tokens_of(view, context, patents):
    return view.features(FeatureBatch(patents, context.trees)).matrix


@pytest.mark.parametrize(
    ("network", "window"),
    [("bi-lstm", 3), ("bi-gru", 3), ("lstm", 3), ("gru", 3), ("cnn", 3), ("cnn", 4), ("transformer", 3)],
)
def test_each_graph_gives_what_its_torch_model_gives_for_a_padded_batch(network, window, context, invent, tiny_bert):
    import torch

    from patentcat_training.fitting.deep.fitting import fit_networks

    view, spec = view_for(network, context, tiny_bert), NeuralSpec(network=network, window=window, **SMALL)
    new = invent(30, seed=1)
    tokens = tokens_of(view, context, [*new, Patent(title="rotor"), Patent(abstract="anode cell " * 200)])
    lengths = np.diff(tokens.starts)
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros(mask.shape, np.int64)
    padded[mask] = tokens.columns
    subsets = [
        context.rows[:5],
        context.rows,
    ]  # The second transformer reuses the graph that was exported for the first.
    for trained in fit_networks(
        spec, context.whole.features(view).matrix, context.targets(), subsets, context.data.categories, 0
    ):
        scores = Neural(graph=np.frombuffer(trained.to_onnx(), np.uint8), classes=3).scores(tokens)
        expected = trained(torch.from_numpy(padded), torch.from_numpy(mask)).detach().numpy()
        np.testing.assert_allclose(scores, expected, atol=1e-4)
    assert np.mean([context.data.classes[scores[row].argmax()] == p.labels[0] for row, p in enumerate(new)]) > 0.8


@pytest.mark.parametrize("network", ["bi-gru", "transformer"])
def test_the_seed_alone_decides_the_weights_even_in_threads(network, context, tiny_bert):
    tokens = context.whole.features(view_for(network, context, tiny_bert)).matrix
    spec = NeuralSpec(network=network, **SMALL | {"epochs": 2})

    def graph(seed):
        return spec.fit(tokens, context.targets(), [context.rows], context.data.categories, seed)[0].graph.tobytes()

    with ThreadPoolExecutor(3) as threads:
        first, other, again = threads.map(graph, [0, 1, 0])
    assert first == again == graph(0) != other


def test_soft_targets_are_learned_as_shares(context):
    tokens, shares = context.whole.features(context.view(WordSequenceSpec())).matrix, np.float32([0.6, 0.3, 0.1])
    targets = np.array([np.roll(shares, main) for main in context.data.main])
    [head] = NeuralSpec(network="cnn", **SMALL).fit(tokens, targets, [context.rows], context.data.categories, 0)
    odds = np.exp(head.scores(tokens))
    assert np.abs(odds / odds.sum(axis=1, keepdims=True) - targets).mean() < 0.07


def test_an_empty_subset_gives_a_head_all_the_same(context):
    tokens = context.whole.features(context.view(WordSequenceSpec())).matrix
    [head] = NeuralSpec(**SMALL).fit(tokens, context.targets(), [context.rows[:0]], context.data.categories, 0)
    assert np.ptp(head.scores(tokens), axis=0).max() < 0.1


def test_pretrained_vectors_carry_over_to_words_that_training_never_saw(context, tmp_path):
    topics = {"battery": "cathode anode lithium accumulator", "solar": "panel wafer sunlight heliostat"}
    topics["wind"] = "rotor blade tower windmill"
    lines = [
        f"{word} {' '.join(map(str, np.eye(3)[at]))}" for at, own in enumerate(topics.values()) for word in own.split()
    ]
    (tmp_path / "vectors.txt").write_text("\n".join(lines))
    view = context.view(WordSequenceSpec(vectors=str(tmp_path / "vectors.txt")))
    spec = NeuralSpec(network="cnn", window=1, freeze_vectors=True, **SMALL | {"units": 32})
    [head] = spec.fit(
        context.whole.features(view).matrix, context.targets(), [context.rows], context.data.categories, 0
    )
    scores = head.scores(tokens_of(view, context, [Patent(title=own.split()[-1]) for own in topics.values()]))
    assert (scores - scores.mean(axis=0)).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("view", "network", "needed"),
    [(TextSpec(), "lstm", "word-sequence"), (WordSequenceSpec(), "transformer", "piece-sequence")],
)
def test_a_view_of_the_wrong_kind_is_refused(context, view, network, needed):
    features = context.whole.features(context.view(view)).matrix
    with pytest.raises(InputError, match=needed):
        NeuralSpec(network=network).fit(features, context.targets(), [context.rows], context.data.categories, 0)


def test_a_folder_without_an_encoder_is_refused(context, tmp_path, tiny_t5):
    with pytest.raises(InputError, match="Cannot load"):
        context.view(PieceSequenceSpec(model=str(tmp_path)))
    tokens = context.whole.features(context.view(PieceSequenceSpec(model=str(tiny_t5)))).matrix
    with pytest.raises(InputError, match="Name an encoder"):
        NeuralSpec(network="transformer").fit(tokens, context.targets(), [context.rows], context.data.categories, 0)


@pytest.mark.parametrize("place", ["initializer", "constant", "branch", "vendor", "not a graph"])
def test_a_graph_that_could_read_a_file_is_refused(place, tmp_path, monkeypatch):
    from onnx import TensorProto, helper

    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.bin").write_bytes(np.float32([1, 2]).tobytes())
    outside = TensorProto(name="logits", dims=[1, 2], data_type=TensorProto.FLOAT, data_location=TensorProto.EXTERNAL)
    outside.external_data.add(key="location", value="other.bin")
    logits = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 2])]
    branch = helper.make_graph([], "branch", [], logits, [outside])
    nodes = {
        "constant": [helper.make_node("Constant", [], ["logits"], value=outside)],
        "branch": [helper.make_node("If", ["tokens"], ["logits"], then_branch=branch, else_branch=branch)],
        "vendor": [helper.make_node("EPContext", ["tokens"], ["logits"], domain="com.microsoft")],
    }.get(place, [])
    tokens = [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "length"])]
    graph = helper.make_model(helper.make_graph(nodes, "graph", tokens, logits, [] if nodes else [outside]))
    head = Neural(graph=np.frombuffer(b"\xff" if place == "not a graph" else graph.SerializeToString(), "B"), classes=2)
    cause = {"vendor": "not one of ONNX's own", "not a graph": "refused"}.get(place, "another file")
    with pytest.raises(BundleError, match=cause):
        head.scores(Rows(np.ones(1, np.float32), np.zeros(1, np.uint32), np.arange(2), 1))
