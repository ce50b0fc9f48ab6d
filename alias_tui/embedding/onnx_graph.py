"""This writes a graph in the ONNX format, for ONNX Runtime to load.

The `onnx` package would add some 80 MB to an install, so the few protobuf messages that are needed
are written here. Their field numbers are those of onnx.proto.
"""

import struct
from enum import IntEnum

import numpy as np

from alias_tui.embedding.encoder import Floats

_IR_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}
_FLOAT_ATTRIBUTE, _INT_ATTRIBUTE = 1, 2


class ElementType(IntEnum):
    FLOAT = 1
    INT32 = 6
    INT64 = 7


class OnnxGraph:
    """This collects the fields of a GraphProto. A constant or node gives the name of its value."""

    def __init__(self, name: str) -> None:
        self._fields = [_field(2, name)]

    def add_input(self, name: str, element_type: ElementType) -> None:
        self._fields.append(_field(11, _value_info(name, element_type)))

    def constant(self, values: Floats) -> str:
        name = f"constant_{len(self._fields)}"
        shape = b"".join(_field(1, size) for size in values.shape)
        header = shape + _field(2, ElementType.FLOAT) + _field(8, name)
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
        graph = b"".join([*self._fields, _field(12, _value_info(output, ElementType.FLOAT))])
        header = _field(1, _IR_VERSION)
        for domain, version in _OPERATOR_SETS.items():
            header += _field(8, _field(1, domain) + _field(2, version))
        return header + _field(7, graph)


def _value_info(name: str, element_type: ElementType) -> bytes:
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
