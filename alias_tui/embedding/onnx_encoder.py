"""The default model in float32 on ONNX Runtime, which needs no PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from alias_tui.embedding.encoder import Encoded
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.embedding.weights import ONNX_FILES


class OnnxEncoder:
    def __init__(self, folder: Path) -> None:
        tokenizer, weights = (str(folder / name) for name in ONNX_FILES)
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin, and take a core from the screen.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            weights, options, providers=["CPUExecutionProvider"]
        )

    def encode(self, texts: Sequence[str]) -> Encoded:
        batch = self._tokenizer.encode_batch(list(texts))
        ids = np.array([item.ids for item in batch], dtype=np.int64)
        mask = np.array([item.attention_mask for item in batch], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        taken = {each.name: inputs[each.name] for each in self._session.get_inputs()}
        pooled = (self._session.run(None, taken)[0] * mask[:, :, None]).sum(axis=1)
        vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        tokens = [sum(item.attention_mask) + bool(item.overflowing) for item in batch]
        return Encoded(vectors.astype(np.float32), tokens)
