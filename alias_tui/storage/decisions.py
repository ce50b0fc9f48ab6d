"""The author's decisions: accepted pairs, refused suggestions and skipped candidates."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError
from alias_tui.storage.reading import (
    check_version,
    line_at,
    member_spans,
    parse_object,
    read_text,
    saved_like,
    value_spans,
)
from alias_tui.storage.writing import update_file

VERSION = 1


@dataclass(frozen=True)
class Accepted:
    """The intents of `source` may fire `target`, as long as it gets no worse than this."""

    source: str
    target: str
    reason: str
    cosines: dict[str, float]
    confirmed: list[str] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, ...]:
        return ("accepted", self.source, self.target)

    def __str__(self) -> str:
        return f"{self.source} → {self.target}: {self.reason}"


@dataclass(frozen=True)
class Refused:
    way: str
    action: str
    word: str

    @property
    def key(self) -> tuple[str, ...]:
        return ("refused", self.way, self.action, self.word)

    def __str__(self) -> str:
        return f'{self.way}: {self.action} "{self.word}"'


@dataclass(frozen=True)
class Skipped:
    way: str
    digest: str  # Not the prompt itself, which may come from a private log.

    @property
    def key(self) -> tuple[str, ...]:
        return ("skipped", self.way, self.digest)

    def __str__(self) -> str:
        return f"{self.way}: prompt {self.digest}"


Decision = Accepted | Refused | Skipped
_KINDS: dict[str, type[Decision]] = {"accepted": Accepted, "refused": Refused, "skipped": Skipped}


def prompt_digest(prompt: str) -> str:
    return hashlib.sha256(prompt.encode()).hexdigest()[:16]


def read_decisions(path: Path) -> tuple[Decision, ...]:
    return tuple(parse_decisions(read_text(path), path)) if path.exists() else ()


def decide(path: Path, *decisions: Decision, withdrawn: Iterable[Decision] = ()) -> None:
    """Keep `decisions` in place of any with the same keys, and drop those `withdrawn`."""
    keys = {decision.key for decision in (*decisions, *withdrawn)}

    def changed(text: str) -> str:
        kept = (old for old in parse_decisions(text, path) if old.key not in keys)
        return decisions_text([*kept, *decisions], text)

    update_file(path, changed)


def decisions_text(decisions: Iterable[Decision], former: str) -> str:
    # Sorted, and one to a line, so that diffs are small and merges rarely clash.
    rows = (
        "\n  " + json.dumps({"kind": decision.key[0], **vars(decision)}, ensure_ascii=False)
        for decision in sorted(decisions, key=lambda found: found.key)
    )
    return saved_like(former, f'{{"version": {VERSION}, "decisions": [{",".join(rows)}\n]}}\n')


def with_ids(decision: Decision, renamed: Callable[[str], str]) -> Decision:
    if isinstance(decision, Accepted):
        is_way = decision.source != "negatives"
        source = renamed(decision.source) if is_way else decision.source
        return replace(decision, source=source, target=renamed(decision.target))
    return replace(decision, way=renamed(decision.way))


def parse_decisions(text: str, path: Path) -> list[Decision]:
    if not text.strip():
        return []
    stored = parse_object(text, path)
    check_version(stored, path, VERSION)
    if not isinstance(stored.get("decisions"), list):
        raise FileError(path, '"decisions" is not a list', 1)
    decisions = []
    for number, row in enumerate(stored["decisions"], 1):
        try:
            decisions.append(_decision(**row))
        except (AttributeError, KeyError, TypeError) as error:
            cause = f"decision {number} has missing, unknown or mistyped keys"
            rows = value_spans(text, member_spans(text, text.index("{"))["decisions"][0])
            raise FileError(path, cause, line_at(text, list(rows)[number - 1][0])) from error
    return decisions


def _decision(kind: str, **fields: Any) -> Decision:
    decision = _KINDS[kind](**fields)
    texts = list(decision.key)
    if isinstance(decision, Accepted):
        texts += [decision.reason, *decision.confirmed]
        if not all(-1 <= cosine <= 1 for cosine in decision.cosines.values()):
            raise TypeError
    if not all(isinstance(text, str) for text in texts):
        raise TypeError
    return decision
