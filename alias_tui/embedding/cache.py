"""A cache keeps one model's vectors on disk. A fault in it costs time, never a wrong score."""

import hashlib
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.errors import FileError
from alias_tui.storage import places
from alias_tui.storage.files.writing import discard

# A vector of the default model takes about 1.7 kB on disk.
MAX_SHAREABLE_VECTORS = 150_000
MAX_PRIVATE_VECTORS = 600_000

_KEYS_PER_QUERY = 900  # Old builds of SQLite take at most 999 parameters.
_BUSY_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_CORRUPT_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# A page of 8 kB holds five vectors of the default model, where the usual 4 kB holds only two.
_SETUP = """
    PRAGMA page_size = 8192;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, tokens, data, checksum);
"""


class Embedding(NamedTuple):
    """An embedding is the vector of a text, with the number of tokens in that text."""

    vector: Floats
    tokens: int


class VectorCache:
    """This is an SQLite file of the newest vectors, keyed by a hash of their text.

    Threads and processes may share it, and it may be deleted while it is open.
    """

    def __init__(self, model_key: str, *, is_private: bool) -> None:
        folder = places.private_dir() / "vectors" if is_private else places.cache_dir()
        self.path = folder / f"vectors-v1-{model_key}.sqlite"
        self.fault: str | None = None  # This says why vectors are not being kept, if they are not.
        self._is_private = is_private
        self._capacity = MAX_PRIVATE_VECTORS if is_private else MAX_SHAREABLE_VECTORS
        self._database: sqlite3.Connection | None = None
        self._open_inode: int | None = None
        self._lock = threading.Lock()

    def read(self, texts: Iterable[str]) -> dict[str, Embedding]:
        """Give the embeddings of those texts that are stored and undamaged."""
        embeddings = {}

        def select(database: sqlite3.Connection) -> None:
            text_by_key = {_key(text): text for text in texts}
            keys = list(text_by_key)
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                query_keys = keys[start : start + _KEYS_PER_QUERY]
                query = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(query_keys))})"
                for key, tokens, data, checksum in database.execute(query, query_keys).fetchall():
                    if isinstance(data, bytes) and checksum == _checksum(key, tokens, data):
                        vector = np.frombuffer(data, np.float32)
                        embeddings[text_by_key[key]] = Embedding(vector, tokens)

        # Only a write makes the file, so that a mistyped model leaves nothing behind.
        if self._inode() is not None:
            self._attempt(select, may_create=False)
        return embeddings

    def write(self, embeddings: Mapping[str, Embedding]) -> None:
        """Store the embeddings, and drop the oldest that are past the cache's capacity."""
        rows = []
        for text, (vector, tokens) in embeddings.items():
            key, data = _key(text), vector.tobytes()
            rows.append((key, tokens, data, _checksum(key, tokens, data)))

        def insert(database: sqlite3.Connection) -> None:
            with database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
                database.execute(
                    "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                    [self._capacity],
                )

        self._attempt(insert, may_create=True)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, action: Callable[[sqlite3.Connection], None], *, may_create: bool) -> None:
        """Run the action if the file allows it. A corrupt file is deleted, to be made anew."""
        with self._lock:
            if self.fault:
                return
            try:
                action(self._connection(may_create))
            except sqlite3.Error as error:
                self._disconnect()
                primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                was_deleted = self._inode() is None
                if primary_code in _CORRUPT_CODES:
                    discard(Path(f"{self.path}{suffix}") for suffix in ("", "-wal", "-shm"))
                elif primary_code not in _BUSY_CODES and not was_deleted:
                    self._give_up(str(error))
            except FileNotFoundError:
                pass  # The folder was deleted just after it was made. The next write makes it.
            except OSError as error:
                self._give_up(error.strerror or str(error))
            except FileError as error:
                self._give_up(f"the folder {error.cause}")

    def _connection(self, may_create: bool) -> sqlite3.Connection:
        if self._inode() != self._open_inode:
            self._disconnect()  # The file that is open was deleted or replaced.
        if self._database is None:
            if may_create and self._inode() is None:
                self._create()
            self._open_inode = self._inode()
            # With `mode=rw`, SQLite cannot make the file itself, which others could then read.
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            self._database = sqlite3.connect(address, timeout=2, check_same_thread=False, uri=True)
            self._database.executescript(_SETUP)
        return self._database

    def _create(self) -> None:
        if self._is_private:
            places.make_private_dir(self.path.parent)
            # SQLite gives its -wal and -shm files the mode of this one.
            self.path.touch(places.PRIVATE_FILE_MODE)
        else:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch()

    def _inode(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except OSError:
            return None

    def _give_up(self, cause: str) -> None:
        self.fault = f"{self.path.parent}: vectors cannot be cached: {cause}"

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]


def _checksum(key: bytes, tokens: object, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key + str(tokens).encode()))
