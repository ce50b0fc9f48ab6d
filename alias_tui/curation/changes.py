"""What differs between two scorings: the prompts that crossed the bar, and the bar's own move."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from alias_tui.scoring.column import Column
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved


@dataclass(frozen=True)
class Flip:
    """A prompt that starts or stops firing a way."""

    prompt: str
    way: str
    role: Role
    before: float
    after: float
    fires: bool  # Now.
    by_bar: bool  # The edit alone would not have done it.

    @property
    def is_fix(self) -> bool:
        return self.fires if self.role is Role.INTENT else self.role.is_bleed and not self.fires

    @property
    def is_cost(self) -> bool:
        return not self.is_fix and (self.role is Role.INTENT or self.role.is_bleed)

    @property
    def kind(self) -> str:
        return self.role.name.lower()

    def __str__(self) -> str:
        verb = ("now fires" if self.fires else "stops firing") + " (by the bar)" * self.by_bar
        return f'{self.kind} {verb}, {self.before:.3f}→{self.after:.3f}: "{self.prompt}"'

    def as_json(self) -> dict[str, object]:
        return {
            "prompt": self.prompt,
            "way": self.way,
            "kind": self.kind,
            "before": self.before,
            "after": self.after,
            "fires": self.fires,
            "cause": "bar" if self.by_bar else "edit",
        }


def flips(before: Scores, after: Scores, way: str) -> list[Flip]:
    """The two scorings must be of the same prompts."""
    old, new = before.columns[way], after.columns[way]
    return column_flips(after, way, old, new, before.bar, after.bar)


def column_flips(
    scores: Scores, way: str, old: Column, new: Column, old_bar: float, new_bar: float
) -> list[Flip]:
    fired, fires = old.cosines >= old_bar, new.cosines >= new_bar
    found = [
        Flip(
            scores.index.prompts[row],
            way,
            new.role(row),
            float(old.cosines[row]),
            float(new.cosines[row]),
            bool(fires[row]),
            by_bar=bool((new.cosines[row] >= old_bar) == fired[row]),
        )
        for row in np.flatnonzero((fired != fires) & (new.roles != Role.OTHER.value)).tolist()
    ]
    return sorted(found, key=lambda flip: (flip.role, -flip.before))


@dataclass(frozen=True)
class BarMove:
    """What a moved bar does by itself, across all ways, with the aliases held as they are now."""

    before: float
    after: float
    misses: int
    bleed: int
    panel_fires: int

    def __str__(self) -> str:
        return f"bar {moved(self.before, self.after, '.3f')}: {self.consequences}"

    @property
    def consequences(self) -> str:
        return f"misses {self.misses:+}, bleed {self.bleed:+}, panel {self.panel_fires:+}"


def bar_move(old_bar: float, scores: Scores) -> BarMove | None:
    if abs(old_bar - scores.bar) < 1e-6:
        return None
    old, new = scores.total(old_bar), scores.total()
    panel = int((scores.panel >= scores.bar).sum() - (scores.panel >= old_bar).sum())
    return BarMove(old_bar, scores.bar, new.misses - old.misses, new.bleed - old.bleed, panel)


def prompts_of(found: Iterable[Flip], *, fires: bool) -> list[str]:
    return [flip.prompt for flip in found if flip.fires == fires]
