"""Text to vectors: from memory, else from the disk cache, else from the encoder."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from alias_tui.storage import places
from alias_tui.embedding.cache import Entry, VectorCache
from alias_tui.embedding.encoder import Encoder, Floats, Report
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import MAX_TOKENS, Model

OpenEncoder = Callable[[Model, Report], Encoder]

# A batch is about the work of two aliases, so that an urgent text never waits long for its turn.
_BATCH_CHARACTERS = 600
_BULK_TEXTS = 100


class Embedder:
    """Safe to share between threads. `has` and `is_cut` never block."""

    def __init__(
        self,
        model: Model,
        report: Report = lambda status: None,
        open_encoder: OpenEncoder = load_encoder,
    ) -> None:
        self.model = model
        self.cache = VectorCache(places.cache_dir(), model.cache_key())
        self.encoder: Encoder | None = None
        self._report = report
        self._open_encoder = open_encoder
        self._memory: dict[str, Entry] = {}
        self._turns = threading.Condition()
        self._busy = False
        self._urgent = 0
        self._dimensions = 0

    def has(self, texts: Iterable[str]) -> bool:
        return all(text in self._memory for text in texts)

    def is_cut(self, text: str) -> bool:
        """Whether `text` is known to run past the tokens that the model reads."""
        return text in self._memory and self._memory[text].tokens > MAX_TOKENS

    def recall(self, texts: Sequence[str]) -> bool:
        """Read what the disk cache has of `texts`, and say whether that is all of them."""
        if missing := self._missing(texts):
            self._remember(self.cache.get(missing))
        return self.has(missing)

    def prepare(self, texts: Sequence[str], *, urgent: bool = False) -> None:
        """Have `texts` in memory. An urgent call takes the encoder's next turn."""
        # Looking on disk hands the interpreter to the screen's thread, which delays a typed key.
        if not (self.has(texts) if urgent and self.encoder else self.recall(texts)):
            self._encode(self._missing(texts), urgent)

    def embed(self, texts: Sequence[str], *, urgent: bool = False) -> Floats:
        """A unit row for each text."""
        self.prepare(texts, urgent=urgent)
        if not texts:
            return np.zeros((0, self._dimensions), np.float32)
        return np.array([self._memory[text].vector for text in texts])

    def warm_up(self) -> None:
        """Load the model now, so that the first typed text does not wait for it."""
        with self._turn(urgent=False) as encoder:
            encoder.encode(["ready"])

    def close(self) -> None:
        if close := getattr(self.encoder, "close", None):
            close()
        self.cache.close()

    def _missing(self, texts: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(text for text in texts if text not in self._memory))

    def _remember(self, entries: dict[str, Entry]) -> None:
        self._memory.update(entries)
        self._dimensions = next((len(e.vector) for e in entries.values()), self._dimensions)

    def _encode(self, texts: list[str], urgent: bool) -> None:
        is_bulk = len(texts) >= _BULK_TEXTS
        done = 0
        try:
            for batch in _batches(texts, _BATCH_CHARACTERS * (3 if is_bulk else 1)):
                with self._turn(urgent) as encoder:
                    vectors, tokens = encoder.encode(batch)
                entries = dict(zip(batch, map(Entry, vectors, tokens), strict=True))
                self._remember(entries)
                self.cache.put(entries)
                done += len(batch)
                if is_bulk:
                    self._report(f"embedding {done:,} of {len(texts):,} texts")
        finally:
            if is_bulk:
                self._report("")

    @contextmanager
    def _turn(self, urgent: bool) -> Iterator[Encoder]:
        with self._turns:
            self._urgent += urgent
            self._turns.wait_for(lambda: not self._busy and (urgent or not self._urgent))
            self._urgent -= urgent
            self._busy = True
        try:
            self.encoder = self.encoder or self._open_encoder(self.model, self._report)
            yield self.encoder
        finally:
            with self._turns:
                self._busy = False
                self._turns.notify_all()


def _batches(texts: list[str], characters: int) -> Iterator[list[str]]:
    """Texts of like length together, because a batch is padded to its longest."""
    batch: list[str] = []
    for text in sorted(texts, key=len):
        if batch and (len(batch) + 1) * len(text) > characters:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch
