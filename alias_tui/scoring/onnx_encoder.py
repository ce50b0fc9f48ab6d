"""The default model in float32 on ONNX Runtime: the `fast` extra."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from alias_tui.scoring.encoder import Encoded
from alias_tui.scoring.model import MAX_TOKENS


class OnnxEncoder:
    def __init__(self, repository: str, download: bool) -> None:
        tokenizer, weights = (
            hf_hub_download(repository, name, local_files_only=not download)
            for name in ("tokenizer.json", "onnx/model.onnx")
        )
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
        pooled = (self._session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        tokens = [sum(item.attention_mask) + bool(item.overflowing) for item in batch]
        return Encoded(vectors.astype(np.float32), tokens)
