"""Encoders to pass as an embedder's `open_encoder`: a fake, and the real one loaded only once."""

import hashlib
from unittest import mock

import numpy as np

from alias_tui.embedding.encoder import Encoded
from alias_tui.embedding.loader import load_encoder


class FakeEncoder:
    """The cosine of two texts is about the share of words that they have in common."""

    def __init__(self, model=None, report=None):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        vectors = np.full((len(texts), 512), 1e-4, np.float32)
        for row, text in enumerate(texts):
            for word in text.lower().split():
                digest = hashlib.md5(word.encode()).digest()
                # Words differ a little in weight. Otherwise many scores would tie, and a
                # processor's rounding would decide their order.
                weight = 1 + int.from_bytes(digest[2:4]) / 2**16 * 2e-4
                vectors[row, int.from_bytes(digest[:2]) % 512] += weight
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return Encoded(vectors, [len(text.split()) for text in texts])


class RememberingEncoder:
    """This runs a real encoder once for each text. No two tests share a cache of private texts."""

    def __init__(self, real_encoder):
        self.real_encoder = real_encoder
        self._vectors, self._tokens = {}, {}

    def encode(self, texts):
        if new_texts := [text for text in texts if text not in self._tokens]:
            vectors, tokens = self.real_encoder.encode(new_texts)
            self._vectors.update(zip(new_texts, vectors, strict=True))
            self._tokens.update(zip(new_texts, tokens, strict=True))
        vectors = np.array([self._vectors[text] for text in texts])
        return Encoded(vectors, [self._tokens[text] for text in texts])


_encoder_by_key = {}


def kept_encoder(model, report):
    """Give the model's real encoder, which is loaded once for all the tests of a process."""
    key = model.cache_key()
    if key not in _encoder_by_key:
        # It starts a thread for each core, and a second one would spin on the other process's.
        with mock.patch("os.sched_getaffinity", return_value={0}, create=True):
            _encoder_by_key[key] = RememberingEncoder(load_encoder(model, report))
    return _encoder_by_key[key]
