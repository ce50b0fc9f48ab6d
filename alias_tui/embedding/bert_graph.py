"""This builds the ONNX graph of a BERT model from its tensors, named as in a GGUF file.

The `onnx` package would add some 80 MB to an install, so the few messages that are needed are
written here. Their field numbers are those of onnx.proto, and the operators in the `com.microsoft`
domain are ONNX Runtime's own.
"""

import struct
from collections.abc import Callable

import numpy as np

from alias_tui.embedding.encoder import Floats

# The graph takes the sum of each token's embeddings, and the number of tokens in each text.
EMBEDDINGS_INPUT = "embeddings"
LENGTHS_INPUT = "lengths"

_IR_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}
_FLOAT_TENSOR, _INT32_TENSOR = 1, 6
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE = 1, 2


def bert_graph(tensor: Callable[[str], Floats], layers: int, heads: int, epsilon: float) -> bytes:
    """Give a graph whose output has a vector for each token. `tensor` looks one up by its name."""
    graph = _Graph()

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


class _Graph:
    """This collects the fields of a GraphProto. Adding a value gives the name to refer to it by."""

    def __init__(self) -> None:
        self._fields = [
            _field(2, "bert"),
            _field(11, _value_info(EMBEDDINGS_INPUT, _FLOAT_TENSOR)),
            _field(11, _value_info(LENGTHS_INPUT, _INT32_TENSOR)),
        ]

    def constant(self, values: Floats) -> str:
        name = f"constant_{len(self._fields)}"
        shape = b"".join(_field(1, size) for size in values.shape)
        header = shape + _field(2, _FLOAT_TENSOR) + _field(8, name)
        self._fields.append(_field(5, header + _field(9, np.asarray(values, "<f4").tobytes())))
        return name

    def node(self, operator: str, *inputs: str, **attributes: float) -> str:
        output = f"output_{len(self._fields)}"
        domain, _, operator_type = operator.rpartition(".")
        fields = [_field(1, name) for name in inputs]
        fields += [_field(2, output), _field(4, operator_type), _field(7, domain)]
        fields += [_field(5, _attribute(name, value)) for name, value in attributes.items()]
        self._fields.append(_field(1, b"".join(fields)))
        return output

    def serialised(self, output: str) -> bytes:
        """Give the ModelProto that holds the graph."""
        graph = b"".join([*self._fields, _field(12, _value_info(output, _FLOAT_TENSOR))])
        header = _field(1, _IR_VERSION)
        for domain, version in _OPERATOR_SETS.items():
            header += _field(8, _field(1, domain) + _field(2, version))
        return header + _field(7, graph)


def _value_info(name: str, element_type: int) -> bytes:
    tensor_type = _field(1, element_type)
    return _field(1, name) + _field(2, _field(1, tensor_type))


def _attribute(name: str, value: float) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT_ATTRIBUTE)
    return _field(1, name) + _field(2, value) + _field(20, _FLOAT_ATTRIBUTE)


def _field(number: int, value: float | str | bytes) -> bytes:
    """Encode a protobuf field. The low three bits of its key say how the value is written."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    content = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(value: int) -> bytes:
    """Encode a number seven bits at a time, with the high bit set on every byte but the last."""
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
