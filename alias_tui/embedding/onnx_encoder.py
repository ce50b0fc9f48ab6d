"""ONNX Runtime runs the default model and GGUF files in float32, so neither needs PyTorch."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from alias_tui.embedding.encoder import Encoded, Floats
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.embedding.weights import ONNX_FILES

Integers = NDArray[np.int64]
# A network takes padded token ids and their mask, and gives a vector for each token.
Network = Callable[[Integers, Integers], Floats]

# Our batches are too small to keep more threads busy.
_MAX_THREADS = 8
# One more run of the network costs about as much as this many tokens of padding.
_MAX_PADDING_TOKENS = 12


class OnnxEncoder:
    """This runs an exported model: a folder with a tokenizer and an ONNX graph."""

    def __init__(self, folder: Path) -> None:
        tokenizer_path, graph_path = (str(folder / name) for name in ONNX_FILES)
        self._tokenizer = Tokenizer.from_file(tokenizer_path)
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        self._session = open_session(graph_path)
        self._input_names = [graph_input.name for graph_input in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Encoded:
        encodings = [self._tokenizer.encode(text) for text in texts]
        vectors = mean_vectors(self._run, [encoding.ids for encoding in encodings])
        tokens = [len(encoding) + bool(encoding.overflowing) for encoding in encodings]
        return Encoded(vectors, tokens)

    def _run(self, ids: Integers, mask: Integers) -> Floats:
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: inputs[name] for name in self._input_names})
        return np.asarray(outputs[0], np.float32)


def open_session(graph: str | bytes) -> onnxruntime.InferenceSession:
    """Load an ONNX graph, given as a path or as its bytes."""
    options = onnxruntime.SessionOptions()
    # Idle threads would otherwise spin, and take a core from the screen.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Its errors reach us as exceptions, and its log would draw over the screen.
    options.log_severity_level = 4
    if hasattr(os, "sched_getaffinity"):
        # Unless it is given a number, ONNX Runtime pins a thread to every core of the machine,
        # even to those that this process was told to stay off.
        options.intra_op_num_threads = min(len(os.sched_getaffinity(0)), _MAX_THREADS)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def mean_vectors(network: Network, token_ids: Sequence[list[int]]) -> Floats:
    """Give each text's mean token vector, at unit length."""
    vector_by_row: dict[int, Floats] = {}
    for rows in _rows_of_like_length(token_ids):
        ids = np.zeros((len(rows), len(token_ids[rows[-1]])), np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(token_ids[row])] = token_ids[row]
            mask[index, : len(token_ids[row])] = 1
        sums = (network(ids, mask) * mask[:, :, None].astype(np.float32)).sum(axis=1)
        vector_by_row.update(zip(rows, sums, strict=True))
    vectors = np.array([vector_by_row[row] for row in range(len(token_ids))])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def _rows_of_like_length(token_ids: Sequence[list[int]]) -> Iterator[list[int]]:
    """Group the texts, shortest first, so that little time is spent on padding."""
    rows: list[int] = []
    for row in sorted(range(len(token_ids)), key=lambda row: len(token_ids[row])):
        padding = sum(len(token_ids[row]) - len(token_ids[shorter]) for shorter in rows)
        if padding > _MAX_PADDING_TOKENS:
            yield rows
            rows = []
        rows.append(row)
    yield rows
