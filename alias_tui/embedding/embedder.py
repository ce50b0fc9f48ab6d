"""The embedder gives the vectors of texts: from memory, else from a cache, else from the encoder.

A vector can reveal its text, so it goes to the private cache unless the caller says that the text
is shareable, as the aliases, probes and panel prompts of a repository are.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from alias_tui.embedding.cache import Embedding, VectorCache
from alias_tui.embedding.encoder import Encoder, Floats, Report
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import MAX_TOKENS, Model

OpenEncoder = Callable[[Model, Report], Encoder]

# An urgent text waits for the batch that is running, so a batch is kept as short as two aliases.
_BATCH_CHARACTERS = 600
# A job of this many texts shows its progress, and takes larger batches, which are a little faster.
_BULK_TEXTS = 100
_BULK_BATCH_CHARACTERS = 1800
# `embed_to_disk_only` reads and encodes this many texts at a time.
_WINDOW_TEXTS = 1800


class Embedder:
    """Threads may share an embedder. `has` and `is_cut` never block."""

    def __init__(
        self,
        model: Model,
        report: Report = lambda status: None,
        open_encoder: OpenEncoder = load_encoder,
    ) -> None:
        self.model = model
        self.encoder: Encoder | None = None  # It is opened when a text first needs it.
        self.encoded_count = 0
        self._report = report
        self._open_encoder = open_encoder
        model_key = model.cache_key()
        self._shareable_cache = VectorCache(model_key, is_private=False)
        self._private_cache = VectorCache(model_key, is_private=True)
        self.cache_path = self._shareable_cache.path
        self._memory: dict[str, Embedding] = {}
        self._shared_texts: set[str] = set()  # The shareable cache is known to have these.
        self._dimensions = 0
        self._encoder_is_free = threading.Condition()
        self._is_encoding = False
        self._urgent_waiters = 0

    @property
    def cache_fault(self) -> str | None:
        """Say why vectors are not being kept on disk, if they are not."""
        return self._shareable_cache.fault or self._private_cache.fault

    def has(self, texts: Iterable[str]) -> bool:
        """Say whether the vectors of all the texts are in memory."""
        return all(text in self._memory for text in texts)

    def is_cut(self, text: str) -> bool:
        """Say whether the text is known to run past the tokens that the model reads."""
        return text in self._memory and self._memory[text].tokens > MAX_TOKENS

    def recall(self, texts: Sequence[str]) -> bool:
        """Bring the texts' cached vectors into memory, and say whether that is all of them."""
        missing = self._not_in_memory(texts)
        if missing:
            shared = self._shareable_cache.read(missing)
            self._remember(shared)
            self._shared_texts.update(shared)
            missing = self._not_in_memory(missing)
        if missing:
            self._remember(self._private_cache.read(missing))
        return self.has(missing)

    def prepare(
        self, texts: Sequence[str], *, urgent: bool = False, shareable: bool = False
    ) -> None:
        """Bring the texts' vectors into memory. An urgent call is next to have the encoder."""
        # A read from disk hands the interpreter's lock to the screen's thread. Getting it back
        # takes longer than a loaded encoder needs for a text that is being typed.
        if not (urgent and self.encoder):
            self.recall(texts)
        missing = self._not_in_memory(texts)
        if missing:
            self._encode_and_keep(missing, urgent, shareable)
        if shareable and not self._shared_texts.issuperset(texts):
            unshared = (text for text in texts if text not in self._shared_texts)
            self._share({text: self._memory[text] for text in unshared})

    def embed(
        self, texts: Sequence[str], *, urgent: bool = False, shareable: bool = False
    ) -> Floats:
        """Give a matrix with one row of unit length for each text."""
        if not texts:
            return self._no_vectors()
        self.prepare(texts, urgent=urgent, shareable=shareable)
        return np.array([self._memory[text].vector for text in texts])

    def embed_to_disk_only(
        self, texts: Sequence[str], progress: Callable[[int, int], None] | None = None
    ) -> Floats:
        """Give one row for each of very many private texts, and add none of them to memory.

        Texts early in the list are encoded first. After each batch is cached, `progress` gets the
        number of texts encoded and the number that needed it, and may raise to stop the run.
        """
        row_by_text = {text: row for row, text in enumerate(texts)}
        matrix = self._no_vectors()

        def fill(embeddings: dict[str, Embedding]) -> None:
            nonlocal matrix
            for text, (vector, _) in embeddings.items():
                if not len(matrix):  # The first vector gives the width.
                    self._dimensions = len(vector)
                    matrix = np.empty((len(texts), len(vector)), np.float32)
                matrix[row_by_text[text]] = vector

        missing = []
        for window in _windows(list(row_by_text)):
            known = {text: self._memory[text] for text in window if text in self._memory}
            for cache in (self._private_cache, self._shareable_cache):
                if len(known) < len(window):
                    known |= cache.read([text for text in window if text not in known])
            fill(known)
            missing += [text for text in window if text not in known]
        done = 0
        for window in _windows(missing):
            for batch in _batches(window, _BULK_BATCH_CHARACTERS):
                embeddings = self._encode(batch, urgent=False)
                self._private_cache.write(embeddings)
                fill(embeddings)
                done += len(batch)
                if progress:
                    progress(done, len(missing))
        for row, text in enumerate(texts):
            if row_by_text[text] != row:  # A repeated text has been given only its last row.
                matrix[row] = matrix[row_by_text[text]]
        return matrix

    def warm_up(self) -> None:
        """Load the model now, so that the first typed text does not wait for it."""
        with self._exclusive_encoder(urgent=False) as encoder:
            encoder.encode(["ready"])

    def close(self) -> None:
        """Close the caches, and end the encoder's process if it has one."""
        if close_encoder := getattr(self.encoder, "close", None):
            close_encoder()
        self._shareable_cache.close()
        self._private_cache.close()

    def _not_in_memory(self, texts: Iterable[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if text not in self._memory]

    def _no_vectors(self) -> Floats:
        """Give a matrix of no rows, which is as wide as the model's vectors if any is known."""
        return np.zeros((0, self._dimensions), np.float32)

    def _remember(self, embeddings: dict[str, Embedding]) -> None:
        if embeddings:
            self._dimensions = len(next(iter(embeddings.values())).vector)
            self._memory.update(embeddings)

    def _share(self, embeddings: dict[str, Embedding]) -> None:
        self._shareable_cache.write(embeddings)
        self._shared_texts.update(embeddings)

    def _encode_and_keep(self, texts: list[str], urgent: bool, shareable: bool) -> None:
        is_bulk = len(texts) >= _BULK_TEXTS
        done = 0
        try:
            for batch in _batches(texts, _BULK_BATCH_CHARACTERS if is_bulk else _BATCH_CHARACTERS):
                embeddings = self._encode(batch, urgent)
                self._remember(embeddings)
                if shareable:
                    self._share(embeddings)
                else:
                    self._private_cache.write(embeddings)
                done += len(batch)
                if is_bulk:
                    self._report(f"embedding {done:,} of {len(texts):,} texts")
        finally:
            if is_bulk:
                self._report("")

    def _encode(self, batch: list[str], urgent: bool) -> dict[str, Embedding]:
        # A tokenizer refuses half of a surrogate pair, which JSON can hold.
        valid_texts = [text.encode(errors="ignore").decode() for text in batch]
        with self._exclusive_encoder(urgent) as encoder:
            vectors, tokens = encoder.encode(valid_texts)
            self.encoded_count += len(batch)
        return dict(zip(batch, map(Embedding, vectors, tokens), strict=True))

    @contextmanager
    def _exclusive_encoder(self, urgent: bool) -> Iterator[Encoder]:
        """Give the encoder to one caller at a time, and to urgent callers first."""
        with self._encoder_is_free:
            self._urgent_waiters += urgent
            self._encoder_is_free.wait_for(
                lambda: not self._is_encoding and (urgent or not self._urgent_waiters)
            )
            self._urgent_waiters -= urgent
            self._is_encoding = True
        try:
            self.encoder = self.encoder or self._open_encoder(self.model, self._report)
            yield self.encoder
        finally:
            with self._encoder_is_free:
                self._is_encoding = False
                self._encoder_is_free.notify_all()


def _windows(texts: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(texts), _WINDOW_TEXTS):
        yield texts[start : start + _WINDOW_TEXTS]


def _batches(texts: list[str], characters: int) -> Iterator[list[str]]:
    """Group texts of like length, because the model pads a batch to its longest text."""
    batch: list[str] = []
    for text in sorted(texts, key=len):
        if batch and (len(batch) + 1) * len(text) > characters:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
