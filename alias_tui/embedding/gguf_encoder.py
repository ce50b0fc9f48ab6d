"""This runs the BERT model in a GGUF file as llama.cpp, and so the engine, does.

The weights are dequantised to float32. The tokenizer and the activation follow llama.cpp where it
differs from the original model.
"""

import functools
import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGUFReader, ReaderTensor, TokenType, dequantize

from alias_tui.embedding.bert_graph import EMBEDDINGS_INPUT, LENGTHS_INPUT, bert_graph
from alias_tui.embedding.encoder import Encoded, Floats
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.embedding.onnx_encoder import Integers, mean_vectors, open_session

_WORD_START = "▁"
_IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    "\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)


class GgufEncoder:
    """Making one raises ValueError, with the cause, if the file is not a whole BERT model."""

    def __init__(self, path: Path) -> None:
        file = _GgufFile(path)
        architecture = file.value("general.architecture")
        if architecture != "bert":
            raise ValueError(f"its architecture is {architecture!r}, and only 'bert' can be run")
        self._tokenizer = _WordPieceTokenizer(file)
        # The table of tokens is half of the model, so only the rows that are used are dequantised.
        token_table = file.quantised("token_embd.weight")
        self._token_rows, self._token_type = np.array(token_table.data), token_table.tensor_type
        self._positions = file.tensor("position_embd.weight") + file.tensor("token_types.weight")[0]
        graph = bert_graph(
            file.tensor,
            layers=file.value("bert.block_count"),
            heads=file.value("bert.attention.head_count"),
            epsilon=file.value("bert.attention.layer_norm_epsilon"),
        )
        self._session = open_session(graph)
        if self._tokenizer.size > len(self._token_rows):
            raise ValueError("its vocabulary has more tokens than its weights")
        # Shapes that do not fit together, or weights that are no numbers, only show in a run.
        with np.errstate(all="ignore"):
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
        tokens = dequantize(self._token_rows[ids], self._token_type)
        inputs = {
            EMBEDDINGS_INPUT: tokens + self._positions[: ids.shape[1]],
            LENGTHS_INPUT: mask.sum(axis=1, dtype=np.int32),
        }
        return np.asarray(self._session.run(None, inputs)[0], np.float32)


class _GgufFile:
    """This reads a GGUF file, and raises ValueError with a plain cause for what it lacks."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            if stream.read(4) != b"GGUF":
                raise ValueError("it is not a GGUF file")
        try:
            self._reader = GGUFReader(path)
        except (IndexError, KeyError, ValueError) as error:
            raise ValueError("it is cut short or damaged") from error
        self._tensor_by_name = {tensor.name: tensor for tensor in self._reader.tensors}
        if any(tensor.data.nbytes < tensor.n_bytes for tensor in self._reader.tensors):
            raise ValueError("it is cut short")

    def value(self, key: str, default: int | None = None) -> Any:
        if key in self._reader.fields:
            return self._reader.fields[key].contents()
        if default is None:
            raise ValueError(f"it has no value for {key}")
        return default

    def quantised(self, name: str) -> ReaderTensor:
        if name not in self._tensor_by_name:
            raise ValueError(f"it has no tensor named {name}")
        return self._tensor_by_name[name]

    def tensor(self, name: str) -> Floats:
        stored = self.quantised(name)
        return np.asarray(dequantize(np.asarray(stored.data), stored.tensor_type), np.float32)


class _WordPieceTokenizer:
    """This splits text as llama.cpp does, which the `tokenizers` library cannot be set to do.

    Unlike BERT's own tokenizer, it splits a word of any length, such as a long hash, and it keeps
    an accent that was typed as a character of its own.
    """

    def __init__(self, file: _GgufFile) -> None:
        kind = file.value("tokenizer.ggml.model")
        if kind != "bert":
            raise ValueError(f"its tokenizer is {kind!r}, and only 'bert' can be run")
        tokens = file.value("tokenizer.ggml.tokens")
        self.size = len(tokens)
        self._id_by_token = {token: token_id for token_id, token in enumerate(tokens)}
        self._longest_token = max(map(len, tokens))
        # The defaults are llama.cpp's, and so is the spelling of "seperator".
        self._start_id = file.value("tokenizer.ggml.bos_token_id", 101)
        self._end_id = file.value("tokenizer.ggml.seperator_token_id", 102)
        self._unknown_id = file.value("tokenizer.ggml.unknown_token_id", 100)
        typed_tokens = zip(tokens, file.value("tokenizer.ggml.token_type"), strict=True)
        markers = [token for token, token_type in typed_tokens if token_type == TokenType.CONTROL]
        markers.append(tokens[self._unknown_id])
        self._marker_pattern = re.compile(f"({'|'.join(map(re.escape, markers))})")

    def tokenize(self, text: str, limit: int) -> tuple[list[int], bool]:
        """Give at most `limit` ids, with those of the start and the end, and whether it was cut."""
        room = limit - 2
        ids = list(islice(self._text_ids(text), room + 1))
        return [self._start_id, *ids[:room], self._end_id], len(ids) > room

    def _text_ids(self, text: str) -> Iterator[int]:
        # Splitting puts the markers, such as [SEP], at the odd indices.
        for index, part in enumerate(self._marker_pattern.split(text)):
            if index % 2:
                yield self._id_by_token[part]
            else:
                for word in "".join(map(_normalised, part)).split():
                    yield from self._word_ids(_WORD_START + word)

    def _word_ids(self, word: str) -> list[int]:
        """Take the longest token that fits, over and over. A word with a gap is wholly unknown."""
        ids = []
        start = 0
        while start < len(word):
            end = min(len(word), start + self._longest_token)
            while end > start and word[start:end] not in self._id_by_token:
                end -= 1
            if end == start:
                return [self._unknown_id]
            ids.append(self._id_by_token[word[start:end]])
            start = end
        return ids


@functools.cache
def _normalised(character: str) -> str:
    """Give the character without case or accent, and between spaces if it is a word by itself."""
    base = unicodedata.normalize("NFD", character)[0]
    category = unicodedata.category(base)
    if base in "\t\n\v\f\r\x85" or category.startswith("Z"):
        return " "
    if base == "\ufffd" or category in ("Cc", "Cf", "Co", "Cs"):
        return ""
    if category.startswith("P") or base in string.punctuation or _IDEOGRAPH.match(base):
        return f" {base} "
    return base.lower()
