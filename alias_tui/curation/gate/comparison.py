"""How the aliases differ from those of a git revision, word by word."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from alias_tui.curation.changes import BarMove, Flip, bar_move, flips
from alias_tui.curation.effects import Effect, word_effect
from alias_tui.curation.wording import Wording, bare
from alias_tui.files.alias import Alias, Field
from alias_tui.files.git import load_revision
from alias_tui.files.ways import Way
from alias_tui.scoring.rules import match_pattern
from alias_tui.scoring.scores import Scores, score_workspace

_REGEX_ESCAPE = re.compile(r"\\[A-Za-z]")


@dataclass(frozen=True)
class WordChange:
    field: Field
    word: str
    added: bool
    index: int  # In `Wording.of(the revision's alias, today's)`.
    effect: Effect | None = None  # Measured for each word added to a vocabulary.
    from_pattern: bool = False

    @property
    def is_bloat(self) -> bool:
        return bool(self.from_pattern and self.effect and self.effect.verdict != "discriminating")

    @property
    def remark(self) -> str:
        if self.effect is None:
            return "description" if self.field == "description" else ""
        bloat = "alias bloat: it came out of pattern: and is " if self.is_bloat else ""
        return f"{bloat}{self.effect.verdict} ({self.effect.outcome(removing=False)})"


@dataclass(frozen=True)
class WayChange:
    way: str
    wording: Wording
    words: tuple[WordChange, ...]
    flips: tuple[Flip, ...]
    status: str  # "edited", "new" or "gone".

    def reverting(self, change: WordChange) -> Alias:
        return self.wording.toggled(change.index).alias


@dataclass(frozen=True)
class Comparison:
    ways: tuple[WayChange, ...]
    bar_before: float
    bar_after: float
    bar_move: BarMove | None


def score_revision(now: Scores, revision: str) -> Scores:
    """The revision's aliases and curve on today's prompts, so that like is compared with like."""
    then = load_revision(now.workspace.layout, revision)
    curve = score_workspace(then, now.vectors, now.curves).curve
    probes = tuple(probe for probe in now.workspace.probes if probe.way in then.ways)
    aligned = replace(
        then, probes=probes, panel=now.workspace.panel, prompt_order=now.index.prompts
    )
    return score_workspace(aligned, now.vectors, replace(now.curves, fixed=curve))


def compare(then: Scores, now: Scores) -> Comparison:
    changes = []
    for way in sorted({*then.aliases, *now.aliases}):
        old, new = then.aliases.get(way), now.aliases.get(way)
        if old == new:
            continue
        wording = Wording.of(old or Alias("", ""), new or Alias("", ""))
        words = tuple(_word_changes(now, way, wording, then.workspace.ways.get(way))) if new else ()
        crossed = tuple(flips(then, now, way)) if old and new else ()
        status = "edited" if old and new else "new" if new else "gone"
        changes.append(WayChange(way, wording, words, crossed, status))
    return Comparison(tuple(changes), then.bar, now.bar, bar_move(then.bar, now))


def _word_changes(now: Scores, way: str, wording: Wording, old: Way | None) -> list[WordChange]:
    # A word that only moved shows in the alignment as one removal and one addition.
    net = Counter[tuple[Field, str]]()
    for word in wording.words:
        net[word.field, word.text] += word.added - (not word.on)
    changes = []
    for index, word in enumerate(wording.words):
        step = word.added - (not word.on)
        if step * net[word.field, word.text] <= 0:
            continue
        net[word.field, word.text] -= step
        change = WordChange(word.field, word.text, word.added, index)
        if word.added and word.field == "vocabulary":
            effect = word_effect(now, way, wording, index)
            change = replace(change, effect=effect, from_pattern=_is_in_pattern(word.text, old))
        changes.append(change)
    return changes


def _is_in_pattern(word: str, way: Way | None) -> bool:
    if way is None or way.pattern is None:
        return False
    literals = re.findall(r"\w+", _REGEX_ESCAPE.sub(" ", way.pattern).casefold())
    return bare(word) in literals or bool(match_pattern(way, word)[0])
