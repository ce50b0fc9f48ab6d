"""This reads the values and tensors of a GGUF file, which is llama.cpp's format for a model.

The `gguf` library dequantises the tensors. Its reader is not used, because that takes over a second
for a vocabulary, and fills the memory when the length of a list is damaged.
"""

import math
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gguf import (
    GGML_QUANT_SIZES,
    GGUF_DEFAULT_ALIGNMENT,
    GGMLQuantizationType,
    GGUFValueType,
    dequantize,
)
from numpy.typing import NDArray

from alias_tui.embedding.encoder import Floats

_MAGIC = b"GGUF"
_VERSIONS = (2, 3)
_STRUCT_CODE_BY_TYPE: dict[int, str] = {
    GGUFValueType.UINT8: "B",
    GGUFValueType.INT8: "b",
    GGUFValueType.UINT16: "H",
    GGUFValueType.INT16: "h",
    GGUFValueType.UINT32: "I",
    GGUFValueType.INT32: "i",
    GGUFValueType.UINT64: "Q",
    GGUFValueType.INT64: "q",
    GGUFValueType.FLOAT32: "f",
    GGUFValueType.FLOAT64: "d",
    GGUFValueType.BOOL: "?",
}


class QuantisedTensor(NamedTuple):
    """This is a tensor as the file has it. The last axis of `rows` holds the bytes of one row."""

    rows: NDArray[np.uint8]
    quantisation: GGMLQuantizationType

    def floats(self) -> Floats:
        return np.asarray(dequantize(self.rows, self.quantisation), np.float32)


class GgufFile:
    """Whatever the file lacks raises ValueError, with a cause that is written for the user."""

    def __init__(self, path: Path) -> None:
        cursor = _Cursor(path.read_bytes())
        if not cursor.content.startswith(_MAGIC):
            raise ValueError("it is not a GGUF file")
        cursor.take(len(_MAGIC))
        version = cursor.number("I")
        if version not in _VERSIONS:
            raise ValueError(f"it is in version {version} of GGUF, and only 2 and 3 can be read")
        tensor_count, value_count = cursor.numbers("Q", 2)
        self._value_by_key = {
            cursor.text(): cursor.value(cursor.number("I")) for _ in range(value_count)
        }
        self._entry_by_name = {cursor.text(): cursor.tensor_entry() for _ in range(tensor_count)}
        alignment = self.value("general.alignment", GGUF_DEFAULT_ALIGNMENT)
        self._data_start = math.ceil(cursor.offset / alignment) * alignment
        self._cursor = cursor

    def value(self, key: str, default: object = None) -> Any:
        if key not in self._value_by_key and default is None:
            raise ValueError(f"it has no value for {key}")
        return self._value_by_key.get(key, default)

    def quantised(self, name: str) -> QuantisedTensor:
        if name not in self._entry_by_name:
            raise ValueError(f"it has no tensor named {name}")
        (row_length, *outer_sizes), type_number, offset = self._entry_by_name[name]
        if type_number not in GGML_QUANT_SIZES:
            raise ValueError(f"its tensor {name} is of an unknown type")
        quantisation = GGMLQuantizationType(type_number)
        block_length, block_bytes = GGML_QUANT_SIZES[quantisation]
        shape = (*reversed(outer_sizes), row_length // block_length * block_bytes)
        self._cursor.offset = self._data_start + offset
        rows = np.frombuffer(self._cursor.take(math.prod(shape)), np.uint8).reshape(shape)
        return QuantisedTensor(rows, quantisation)

    def tensor(self, name: str) -> Floats:
        return self.quantised(name).floats()


class _TensorEntry(NamedTuple):
    sizes: tuple[int, ...]  # The innermost axis comes first, which is the reverse of NumPy's order.
    type_number: int
    offset: int


class _Cursor:
    """This reads the parts of a file one after another, and never past its end."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.offset = 0

    def take(self, size: int) -> bytes:
        start, self.offset = self.offset, self.offset + size
        if self.offset > len(self.content):
            raise ValueError(f"it is cut short, at {len(self.content):,} bytes")
        return self.content[start : self.offset]

    def numbers(self, struct_code: str, count: int) -> tuple[Any, ...]:
        content = self.take(count * struct.calcsize(struct_code))
        return struct.unpack(f"<{count}{struct_code}", content)

    def number(self, struct_code: str) -> Any:
        return self.numbers(struct_code, 1)[0]

    def text(self) -> str:
        return self.take(int.from_bytes(self.take(8), "little")).decode(errors="replace")

    def value(self, value_type: int) -> Any:
        if value_type == GGUFValueType.STRING:
            return self.text()
        if value_type in _STRUCT_CODE_BY_TYPE:
            return self.number(_STRUCT_CODE_BY_TYPE[value_type])
        if value_type != GGUFValueType.ARRAY:
            raise ValueError("its header is damaged")
        item_type, count = self.number("I"), self.number("Q")
        if item_type in _STRUCT_CODE_BY_TYPE:
            return self.numbers(_STRUCT_CODE_BY_TYPE[item_type], count)
        return [self.value(item_type) for _ in range(count)]

    def tensor_entry(self) -> _TensorEntry:
        sizes = self.numbers("Q", count=self.number("I"))
        return _TensorEntry(sizes, type_number=self.number("I"), offset=self.number("Q"))
