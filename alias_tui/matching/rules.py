"""The engine's rules beyond the semantic fire: keywords, parent boost and near misses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from alias_tui.storage.prompts import Prompt
from alias_tui.storage.ways import Triggers, ancestors
from alias_tui.matching.matches import Matches
from alias_tui.matching.patterns import masked, matched_words, pattern_fault
from alias_tui.matching.reading import Reading


@dataclass(frozen=True)
class Ruling:
    """All that the engine does with one way for one prompt."""

    way: str
    reading: Reading | None  # None for an unscored way.
    boosted_by: str | None = None  # The fired ancestor, if the way fires only through it.
    keyword: Literal["fires", "vetoed"] | None = None
    matched: str | None = None
    pattern_fault: str | None = None
    near_miss: bool = False

    @property
    def fires(self) -> bool:
        return self.reading is not None and self.reading.fires

    @property
    def injected(self) -> bool:
        return self.fires or self.boosted_by is not None or self.keyword == "fires"

    @property
    def order(self) -> tuple[bool, float]:
        """For a screen: what fires, and then by the figure that counted."""
        return not self.fires, -self.reading.figure if self.reading else 0

    def remarks(self) -> list[str]:
        """The other rules that bear on this way, in words."""
        found = [
            self.boosted_by and f"parent boost from {self.boosted_by}",
            self.keyword == "fires" and f'keyword "{self.matched}" fires',
            self.keyword == "vetoed" and f'keyword "{self.matched}" vetoed',
            self.near_miss and "near miss",
            self.pattern_fault and f"invalid pattern: {self.pattern_fault}",
        ]
        return [remark for remark in found if remark]


def rulings(matches: Matches, place: int = 0) -> list[Ruling]:
    """Highest score first, and then the unscored ways that a keyword fires."""
    workspace, prompt = matches.corpus.workspace, matches.prompts[place]
    settings = matches.matcher.settings(workspace)
    keyword_only = matches.matcher.keyword_only(workspace)
    is_scanned = not matches.matcher.surface(prompt).is_skipped
    texts = {True: prompt.text.lower(), False: masked(prompt.text.lower())}
    alone = matches.on([Prompt(prompt.text)]) if prompt.reply and is_scanned else None
    firing_at = settings.semantic_fire_probability
    boosted_at = max(firing_at * settings.parent_threshold_multiplier, settings.parent_boost_floor)

    def hit(files: Sequence[Triggers]) -> tuple[str | None, bool]:
        """The words that a pattern matches, and whether that pattern is strict."""
        for its in sorted(files, key=lambda its: not its.pattern_strict) if is_scanned else ():
            if (words := matched_words(its.pattern, texts[its.pattern_strict])) is not None:
                return words, its.pattern_strict
        return None, False

    found: dict[str, Ruling] = {}
    for way in sorted({*matches.aliases, *keyword_only}):  # By id: ancestors are settled first.
        reading = matches.reading(way, place) if way in matches.aliases else None
        files = (
            [file.triggers for file in workspace.ways[way].files]
            if reading
            else [keyword_only[way]]
        )
        fault = next(filter(None, (pattern_fault(its.pattern) for its in files)), None)
        if reading is None or reading.excluded_because:
            matched = hit(files)[0] if way in keyword_only else None
            found[way] = Ruling(
                way, reading, None, None if matched is None else "fires", matched, fault
            )
            continue
        matched, is_strict = hit(files)
        keyword: Literal["fires", "vetoed"] | None = None
        if matched is not None:
            best = max(reading.probability, alone.reading(way, 0).probability if alone else 0)
            keyword = (
                "fires" if is_strict or best >= settings.keyword_floor_probability else "vetoed"
            )
        parent = None
        if not reading.fires and matches.by_bar[place] and reading.probability >= boosted_at:
            fired = (up for up in reversed(ancestors(way)) if up in found and found[up].injected)
            parent = next(fired, None)
        is_near = firing_at - settings.near_miss_margin <= reading.probability < firing_at
        found[way] = Ruling(
            way, reading, parent, keyword, matched, fault, is_near and not reading.fires
        )
    shown = (its for its in found.values() if its.reading or its.injected or its.pattern_fault)
    return sorted(shown, key=lambda its: -its.reading.score if its.reading else float("inf"))
