"""Which model embeds the text. Importing this loads nothing heavy."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

MAX_TOKENS = 512
LANES = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "multi": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


@dataclass(frozen=True)
class Model:
    name: str  # On the Hugging Face hub, or an absolute folder.
    lane: str = "en"

    @classmethod
    def choose(cls, name: str | None = None, lane: str | None = None) -> Self:
        if not name:
            return cls(LANES[lane or "en"], lane or "en")
        if Path(name).is_dir():
            return cls(str(Path(name).resolve()), lane or "en")
        for known_lane, known in LANES.items():
            if name in (known, known.rpartition("/")[2]):
                return cls(known, lane or known_lane)
        return cls(name, lane or "en")

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def short_name(self) -> str:
        """The same on every machine, so fit for a committed baseline."""
        if self.is_folder:
            return Path(self.name).name
        return self.name.removeprefix("sentence-transformers/")

    def cache_key(self) -> str:
        """A folder's key follows its files, so that a retrained model gets new vectors."""
        identity = [self.name, str(MAX_TOKENS)]
        if self.is_folder:
            files = sorted(path for path in Path(self.name).rglob("*") if path.is_file())
            identity += [f"{f} {f.stat().st_size} {f.stat().st_mtime_ns}" for f in files]
        return hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]
