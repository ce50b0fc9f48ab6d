"""This runs the BERT model in a GGUF file, which is the form in which the engine has its weights.

The weights are dequantised to float32. The tokenizer and the activation follow llama.cpp, which the
engine runs, where that differs from the original model.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from gguf import PoolingType

from alias_tui.embedding.bert_graph import EMBEDDINGS_INPUT, LENGTHS_INPUT, bert_graph
from alias_tui.embedding.encoder import Encoded, Floats
from alias_tui.embedding.gguf_file import GgufFile, QuantisedTensor
from alias_tui.embedding.gguf_tokenizer import GgufTokenizer
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.embedding.onnx_encoder import Integers, mean_vectors, open_session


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
            graph = bert_graph(
                file.tensor,
                layers=file.value("bert.block_count"),
                heads=file.value("bert.attention.head_count"),
                epsilon=file.value("bert.attention.layer_norm_epsilon"),
            )
            self._session = open_session(graph)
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
            EMBEDDINGS_INPUT: tokens + self._positions[: ids.shape[1]],
            LENGTHS_INPUT: mask.sum(axis=1, dtype=np.int32),
        }
        return np.asarray(self._session.run(None, inputs)[0], np.float32)


def _check_can_be_run(file: GgufFile) -> None:
    architecture = file.value("general.architecture")
    if architecture != "bert":
        raise ValueError(f"its architecture is {architecture!r}, and only 'bert' can be run")
    pooling = PoolingType(file.value("bert.pooling_type", PoolingType.NONE))
    if pooling not in (PoolingType.MEAN, PoolingType.NONE):
        raise ValueError(f"its pooling is {pooling.name}, and only MEAN can be run")
