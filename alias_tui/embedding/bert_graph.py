"""This builds the ONNX graph of a BERT model from its tensors, named as in a GGUF file.

The operators in the `com.microsoft` domain are ONNX Runtime's own.
"""

from collections.abc import Callable

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.embedding.onnx_graph import ElementType, OnnxGraph

# The graph takes the sum of each token's embeddings, and the number of tokens in each text.
EMBEDDINGS_INPUT = "embeddings"
LENGTHS_INPUT = "lengths"


def bert_graph(tensor: Callable[[str], Floats], layers: int, heads: int, epsilon: float) -> bytes:
    """Give a graph whose output has a vector for each token. `tensor` looks one up by its name."""
    graph = OnnxGraph("bert")
    graph.add_input(EMBEDDINGS_INPUT, ElementType.FLOAT)
    graph.add_input(LENGTHS_INPUT, ElementType.INT32)

    def stored(name: str) -> str:
        # The file has a matrix's outputs first, and ONNX has its inputs first.
        return graph.constant(tensor(name).T)

    def add_and_normalise(states: str, residual: str, norm: str, bias: str) -> str:
        constants = (stored(f"{norm}.weight"), stored(f"{norm}.bias"), stored(bias))
        operator = "com.microsoft.SkipLayerNormalization"
        return graph.node(operator, states, residual, *constants, epsilon=epsilon)

    first_norm = (stored("token_embd_norm.weight"), stored("token_embd_norm.bias"))
    states = graph.node("LayerNormalization", EMBEDDINGS_INPUT, *first_norm, epsilon=epsilon)
    for layer in range(layers):
        block = f"blk.{layer}"
        projections = [f"{block}.attn_{part}" for part in ("q", "k", "v")]
        weights = np.concatenate([tensor(f"{name}.weight") for name in projections])
        biases = np.concatenate([tensor(f"{name}.bias") for name in projections])
        attended = graph.node(
            "com.microsoft.Attention",
            states,
            graph.constant(weights.T),
            graph.constant(biases),
            LENGTHS_INPUT,
            num_heads=heads,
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
