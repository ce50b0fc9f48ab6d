"""This runs the BERT model in a GGUF file, which is the form in which the engine has its weights.

The weights are dequantised to float32. The tokenizer and the activation follow llama.cpp, which the
engine runs, where that differs from the original model.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gguf import PoolingType

from alias_tui.embedding.encoder import Encoded, Floats
from alias_tui.embedding.gguf_file import GgufFile, QuantisedTensor
from alias_tui.embedding.gguf_tokenizer import GgufTokenizer
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.embedding.onnx_encoder import Integers, mean_vectors, open_session
from alias_tui.embedding.onnx_graph import ElementType, OnnxGraph

# The graph takes the sum of each token's embeddings, and the number of tokens in each text.
_EMBEDDINGS_INPUT = "embeddings"
_LENGTHS_INPUT = "lengths"


class GgufEncoder:
    """Making one raises ValueError, with the cause, if the file is not a whole BERT model."""

    def __init__(self, path: Path) -> None:
        file = GgufFile(path)
        _check_can_be_run(file)
        self._tokenizer = GgufTokenizer(file)
        # The table of tokens is half of the model, so only the rows that are used are dequantised.
        self._token_table = file.quantised("token_embd.weight")
        if self._tokenizer.size > len(self._token_table.rows):
            raise ValueError("its vocabulary has more tokens than its weights")
        # Damaged weights are reported below, so NumPy need not warn of them.
        with np.errstate(all="ignore"):
            first_sentence = file.tensor("token_types.weight")[0]
            self._positions = file.tensor("position_embd.weight") + first_sentence
            self._session = open_session(_bert_graph(file))
            # Shapes that do not fit together, or weights that are no numbers, only show in a run.
            if not np.isfinite(self.encode(["ready"]).vectors).all():
                raise ValueError("its weights are damaged")

    def encode(self, texts: Sequence[str]) -> Encoded:
        limit = min(MAX_TOKENS, len(self._positions))
        token_ids, counts = [], []
        for text in texts:
            ids, was_cut = self._tokenizer.tokenize(text, limit)
            token_ids.append(ids)
            counts.append(MAX_TOKENS + 1 if was_cut else len(ids))
        return Encoded(mean_vectors(self._run, token_ids), counts)

    def _run(self, ids: Integers, mask: Integers) -> Floats:
        rows, quantisation = self._token_table
        tokens = QuantisedTensor(rows[ids], quantisation).floats()
        inputs = {
            _EMBEDDINGS_INPUT: tokens + self._positions[: ids.shape[1]],
            _LENGTHS_INPUT: mask.sum(axis=1, dtype=np.int32),
        }
        return np.asarray(self._session.run(None, inputs)[0], np.float32)


def _check_can_be_run(file: GgufFile) -> None:
    architecture = file.value("general.architecture")
    if architecture != "bert":
        raise ValueError(f"its architecture is {architecture!r}, and only 'bert' can be run")
    pooling = PoolingType(file.value("bert.pooling_type", PoolingType.NONE))
    if pooling not in (PoolingType.MEAN, PoolingType.NONE):
        raise ValueError(f"its pooling is {pooling.name}, and only MEAN can be run")


def _bert_graph(file: GgufFile) -> bytes:
    """Give a graph with a vector for each token. `com.microsoft` operators are ONNX Runtime's."""
    epsilon = file.value("bert.attention.layer_norm_epsilon")
    graph = OnnxGraph("bert")
    graph.add_input(_EMBEDDINGS_INPUT, ElementType.FLOAT)
    graph.add_input(_LENGTHS_INPUT, ElementType.INT32)

    def stored(name: str) -> str:
        # The file has a matrix's outputs first, and ONNX has its inputs first.
        return graph.constant(file.tensor(name).T)

    def add_and_normalise(states: str, residual: str, norm: str, bias: str) -> str:
        constants = (stored(f"{norm}.weight"), stored(f"{norm}.bias"), stored(bias))
        operator = "com.microsoft.SkipLayerNormalization"
        return graph.node(operator, states, residual, *constants, epsilon=epsilon)

    first_norm = (stored("token_embd_norm.weight"), stored("token_embd_norm.bias"))
    states = graph.node("LayerNormalization", _EMBEDDINGS_INPUT, *first_norm, epsilon=epsilon)
    for layer in range(file.value("bert.block_count")):
        block = f"blk.{layer}"
        projections = [f"{block}.attn_{part}" for part in ("q", "k", "v")]
        weights = np.concatenate([file.tensor(f"{name}.weight") for name in projections])
        biases = np.concatenate([file.tensor(f"{name}.bias") for name in projections])
        attended = graph.node(
            "com.microsoft.Attention",
            states,
            graph.constant(weights.T),
            graph.constant(biases),
            _LENGTHS_INPUT,
            num_heads=file.value("bert.attention.head_count"),
        )
        mixed = graph.node("MatMul", attended, stored(f"{block}.attn_output.weight"))
        states = add_and_normalise(
            mixed, states, f"{block}.attn_output_norm", f"{block}.attn_output.bias"
        )
        widened = graph.node("MatMul", states, stored(f"{block}.ffn_up.weight"))
        # FastGelu is the tanh form of GELU, which llama.cpp uses in place of BERT's exact one.
        activated = graph.node("com.microsoft.FastGelu", widened, stored(f"{block}.ffn_up.bias"))
        narrowed = graph.node("MatMul", activated, stored(f"{block}.ffn_down.weight"))
        states = add_and_normalise(
            narrowed, states, f"{block}.layer_output_norm", f"{block}.ffn_down.bias"
        )
    return graph.serialised(output=states)
