"""The prompts that start or stop firing between two scorings, and what each means."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.diff import CAUSES, Cause, diff
from alias_tui.matching.reading import CLOSE_CALL, Reading
from alias_tui.matching.grid import Bools
from alias_tui.evaluation.roles import Role
from alias_tui.text import moved

_CAUSE_WORDS: dict[Cause, str] = {"edit": "", "rival": " (by a rival)", "refit": " (by the refit)"}
_JSON_CAUSES: dict[Cause, str] = {"edit": "edit", "rival": "rival", "refit": "bar"}
_NOUNS = {Role.INTENT: "intent", Role.STRAY: "stray", Role.PANEL: "panel prompt"}


@dataclass(frozen=True)
class Flip:
    """A prompt that starts or stops firing a way. A way that is new or gone has one reading."""

    prompt: Prompt
    way: str
    role: Role
    fires: bool  # Now.
    cause: Cause
    was: Reading | None
    now: Reading | None

    @property
    def before(self) -> float:
        return self.was.figure if self.was else 0.0

    @property
    def after(self) -> float:
        return self.now.figure if self.now else 0.0

    @property
    def is_fix(self) -> bool:
        return self.fires if self.role is Role.INTENT else self.role.is_bleed and not self.fires

    @property
    def is_cost(self) -> bool:
        return not self.is_fix and (self.role is Role.INTENT or self.role.is_bleed)

    @property
    def is_close(self) -> bool:
        """Whether the engine may decide either side the other way, and so see no flip."""
        return any(reading.is_close for reading in (self.was, self.now) if reading)

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.role, "bleed")

    @property
    def verb(self) -> str:
        return ("starts firing" if self.fires else "stops firing") + _CAUSE_WORDS[self.cause]

    def __str__(self) -> str:
        return f'{self.noun} {self.verb}, {moved(self.before, self.after, ".3f")}: "{self.prompt}"'

    def as_json(self) -> dict[str, object]:
        return {
            **self.prompt.as_json(),
            "way": self.way,
            "kind": self.role.name.lower(),
            "before": self.before,
            "after": self.after,
            "fires": self.fires,
            "cause": _JSON_CAUSES[self.cause],
            "close_call": self.is_close,
        }


@dataclass(frozen=True)
class Shift:
    """Some flips, counted."""

    intents_start: int = 0
    intents_stop: int = 0
    bleeds_start: int = 0
    bleeds_stop: int = 0

    @property
    def fixes(self) -> int:
        return self.intents_start + self.bleeds_stop

    @property
    def costs(self) -> int:
        return self.intents_stop + self.bleeds_start

    def __bool__(self) -> bool:
        return bool(self.fixes or self.costs)

    def __str__(self) -> str:
        counts = (
            (self.bleeds_stop, "bleed", "stop"),
            (self.bleeds_start, "bleed", "start"),
            (self.intents_start, "intent", "start"),
            (self.intents_stop, "intent", "stop"),
        )
        told = [
            f"1 {noun} {verb}s" if count == 1 else f"{count:,} {noun}s {verb}"
            for count, noun, verb in counts
            if count
        ]
        return f"{', '.join(told)} firing" if told else "nothing starts or stops firing"


class Changes:
    """The matcher's diff, with each flip's role. Flips that mean nothing are left out."""

    def __init__(
        self, before: Scores, after: Scores, renamed: Mapping[str, str] | None = None
    ) -> None:
        self._diff = found = diff(before.matches, after.matches, renamed)
        self._roles = np.zeros(len(found.places), np.int8)
        stays = found.positions < len(after.aliases)
        self._roles[stays] = after.index.roles[found.positions[stays], found.places[stays]]
        for at in np.flatnonzero(~stays).tolist():
            way, prompt = found.former[found.positions[at]], after.index.prompts[found.places[at]]
            self._roles[at] = before.index.role(way or "", prompt)
        self._is_intent = self._roles == Role.INTENT.value
        self._is_bleed = np.array([role.is_bleed for role in Role])[self._roles]

    def flips(self, way: str | None = None, *causes: Cause) -> list[Flip]:
        """Of one way or of all, and with one of `causes` or with any."""
        found = self._flips(self._chosen(way, causes) & (self._roles != Role.OTHER.value))
        return sorted(found, key=lambda flip: (flip.role, -flip.before))

    def pairs(self, way: str | None = None, *causes: Cause) -> list[tuple[Prompt, str]]:
        """Those of `flips`, in the same order. It is far cheaper, as it reads none of them."""
        found = self._diff
        at = np.flatnonzero(self._chosen(way, causes) & (self._roles != Role.OTHER.value))
        figures = np.zeros(len(at), np.float32)
        for position in np.unique(found.positions[at]).tolist():
            if former := found.former[position]:
                own = found.positions[at] == position
                figures[own] = found.before.figures(former)[found.places[at[own]]]
        ranked = at[np.lexsort((-figures, self._roles[at]))]
        cells = zip(found.places[ranked].tolist(), found.positions[ranked].tolist(), strict=True)
        return [(found.after.prompts[place], found.ways[position]) for place, position in cells]

    def shift(self, way: str | None = None, *causes: Cause) -> Shift:
        chosen, starts = self._chosen(way, causes), self._diff.starts
        kinds = (self._is_intent & chosen, self._is_bleed & chosen)
        return Shift(*(int((kind & side).sum()) for kind in kinds for side in (starts, ~starts)))

    @functools.cached_property
    def by_way(self) -> dict[str, Shift]:
        """Of the ways that have any."""
        found, size = self._diff, len(self._diff.ways)
        counts = np.column_stack(
            [
                np.bincount(found.positions[kind & side], minlength=size)
                for kind in (self._is_intent, self._is_bleed)
                for side in (found.starts, ~found.starts)
            ]
        )
        touched = np.flatnonzero(counts.any(axis=1)).tolist()
        return {found.ways[at]: Shift(*counts[at].tolist()) for at in touched}

    @functools.cached_property
    def close_calls(self) -> tuple[int, int]:
        """How many of the fixes, and of the costs."""
        close = [flip for flip in self._flips(self._is_intent | self._is_bleed) if flip.is_close]
        return sum(flip.is_fix for flip in close), sum(flip.is_cost for flip in close)

    def weighed(self, way: str, worths: Mapping[Role, float]) -> float:
        """The flips' worth, but only on prompts where `way`'s own figure clearly moved.

        Any change at all nudges the prompts that sit on a threshold across it.
        """
        found = self._diff
        moves = np.abs(found.after.figures(way) - found.before.figures(way))[found.places]
        worth = np.array([worths.get(role, 0) for role in Role])[self._roles]
        return float((np.where(found.starts, worth, -worth) * (moves >= CLOSE_CALL)).sum())

    def _chosen(self, way: str | None, causes: Iterable[Cause]) -> Bools:
        found = self._diff
        chosen = np.array([not causes or cause in causes for cause in CAUSES])[found.causes]
        if way is not None:
            chosen &= found.positions == (found.ways.index(way) if way in found.ways else -1)
        return np.asarray(chosen)

    def _flips(self, chosen: Bools) -> list[Flip]:
        found, flips = self._diff, []
        for at in np.flatnonzero(chosen).tolist():
            position, place = int(found.positions[at]), int(found.places[at])
            way, former = found.ways[position], found.former[position]
            flips.append(
                Flip(
                    prompt=found.after.prompts[place],
                    way=way,
                    role=Role(self._roles[at]),
                    fires=bool(found.starts[at]),
                    cause=CAUSES[found.causes[at]],
                    was=found.before.reading(former, place) if former else None,
                    now=found.after.reading(way, place) if way in found.after.aliases else None,
                )
            )
        return flips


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


def bar_move(before: Scores, after: Scores) -> BarMove | None:
    if abs(before.bar - after.bar) < 1e-6:
        return None
    unmoved, panel = after.with_curve(before.curve), np.array(list(after.index.bucket_of), np.intp)
    was, now = (int(side.matches.fires.at(slice(None), panel).sum()) for side in (unmoved, after))
    old, new = unmoved.total(), after.total()
    return BarMove(before.bar, after.bar, new.misses - old.misses, new.bleed - old.bleed, now - was)


def prompts_of(found: Iterable[Flip], *, fires: bool) -> list[str]:
    return [flip.prompt.text for flip in found if flip.fires == fires]
