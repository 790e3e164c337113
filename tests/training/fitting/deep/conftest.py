"""Tiny pretrained models, built here. Nothing imports torch until a test marked `deep` runs."""

from importlib.util import find_spec

import pytest

from patentcat.taxonomy.scheme import NO_SCHEME
from patentcat.taxonomy.trees import CodeTrees
from patentcat_training.data.dataset import Dataset
from patentcat_training.fitting.context import TrainingContext


def pytest_runtest_setup(item):
    if item.get_closest_marker("deep") and not all(map(find_spec, ["torch", "transformers", "onnx", "onnxscript"])):
        pytest.skip("the deep extra is not installed")


@pytest.fixture(scope="session")
def bench_of():
    return lambda patents: TrainingContext(Dataset.of(patents, NO_SCHEME), CodeTrees(NO_SCHEME), {}, 0)


@pytest.fixture(scope="session")
def save_tiny(invent, tmp_path_factory):
    """`save_tiny(make)` gives a folder with the model `make(vocabulary size)` and a tokenizer of whole words."""

    def folder(make):
        import torch
        from transformers import BertTokenizer

        words = sorted({word for patent in invent(60) for word in patent.abstract.split()})
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
        path = tmp_path_factory.mktemp("pretrained")
        BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)}).save_pretrained(path)
        torch.manual_seed(0)
        make(len(pieces)).save_pretrained(path)
        return path

    return folder


@pytest.fixture(scope="session")
def tiny_bert(save_tiny):
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    return save_tiny(lambda pieces: BertModel(BertConfig(vocab_size=pieces, max_position_embeddings=34, **sizes)))


@pytest.fixture(scope="session")
def tiny_t5(save_tiny):
    from transformers import T5Config, T5ForConditionalGeneration

    settings = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}
    own = {"summarization": {"prefix": "rotor: ", "max_new_tokens": 8, "suppress_tokens": [0, 1, 2, 3, 4]}}
    return save_tiny(
        lambda pieces: T5ForConditionalGeneration(T5Config(vocab_size=pieces, task_specific_params=own, **settings))
    )
