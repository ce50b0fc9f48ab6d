"""sentence-transformers runs every other model, and is the reference for the default one."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from alias_tui.embedding.encoder import Encoded
from alias_tui.embedding.model import MAX_TOKENS


class TorchEncoder:
    def __init__(self, folder: Path) -> None:
        self._model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        # With the vocabulary missing, transformers makes a tokenizer that knows no word.
        if len(self._model.tokenizer) <= len(self._model.tokenizer.all_special_tokens):
            raise ValueError("its tokenizer has no vocabulary")
        # The engine cuts at 512 tokens, where the models' own settings say 256 or 128.
        self._model.max_seq_length = MAX_TOKENS

    def encode(self, texts: Sequence[str]) -> Encoded:
        vectors = self._model.encode(
            list(texts), normalize_embeddings=True, show_progress_bar=False
        )
        ids = self._model.tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS + 1)
        return Encoded(np.asarray(vectors, np.float32), [len(row) for row in ids["input_ids"]])
