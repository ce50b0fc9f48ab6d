"""Vectors on disk, by model and text. Any fault here costs time, never a wrong score."""

import contextlib
import hashlib
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alias_tui.embedding.encoder import Floats

MOST_VECTORS = 150_000  # About 300 MB for MiniLM.
_LOOKUPS_AT_ONCE = 900  # Old builds of SQLite take 999 parameters.
_BUSY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_CORRUPT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Entry(NamedTuple):
    vector: Floats
    tokens: int


class VectorCache:
    def __init__(self, folder: Path, model_key: str) -> None:
        self.path = folder / f"vectors-v1-{model_key}.sqlite"
        self.fault: str | None = None  # Why vectors are not being kept, if they are not.
        self._database: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, texts: Sequence[str]) -> dict[str, Entry]:
        by_key = {_key(text): text for text in texts}
        keys = list(by_key)
        found = {}

        def read(database: sqlite3.Connection) -> None:
            for start in range(0, len(keys), _LOOKUPS_AT_ONCE):
                some = keys[start : start + _LOOKUPS_AT_ONCE]
                query = f"SELECT * FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                for key, tokens, data, checksum in database.execute(query, some):
                    if isinstance(data, bytes) and checksum == _checksum(key, tokens, data):
                        found[by_key[key]] = Entry(np.frombuffer(data, np.float32), tokens)

        # A model that turns out not to exist must leave no file behind.
        if os.path.exists(self.path):  # noqa: PTH110  Path.exists raises in a folder shut to us.
            self._attempt(read)
        return found

    def put(self, entries: Mapping[str, Entry]) -> None:
        rows = [(_key(text), e.tokens, e.vector.tobytes()) for text, e in entries.items()]

        def write(database: sqlite3.Connection) -> None:
            with database:
                insert = "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)"
                database.executemany(insert, [(*row, _checksum(*row)) for row in rows])
                oldest = f"(SELECT max(rowid) FROM vectors) - {MOST_VECTORS}"
                database.execute(f"DELETE FROM vectors WHERE rowid <= {oldest}")

        self._attempt(write)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, use: Callable[[sqlite3.Connection], None]) -> None:
        with self._lock:
            if self.fault:
                return
            try:
                self._database = self._database or self._connect()
                use(self._database)
            except (sqlite3.Error, OSError) as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                self._disconnect()
                if code in _CORRUPT:
                    self._delete()
                elif code not in _BUSY:
                    self.fault = f"{self.path.parent}: vectors cannot be cached: {error}"

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=2, check_same_thread=False)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, tokens, data, checksum)"
        )
        return database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _delete(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(OSError):
                self.path.with_name(self.path.name + suffix).unlink()


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]


def _checksum(key: bytes, tokens: object, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key + str(tokens).encode()))
