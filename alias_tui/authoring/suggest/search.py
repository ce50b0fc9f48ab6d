"""A greedy search for the edits that make a way fire on its intents and on no others."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from alias_tui.authoring.suggest.candidates import Candidate, candidates
from alias_tui.authoring.suggest.objective import unit
from alias_tui.authoring.suggest.parts import description_parts
from alias_tui.authoring.suggest.search_input import Embed, SearchInput
from alias_tui.authoring.suggest.steps import Step, stepped
from alias_tui.authoring.suggest.terms import stems
from alias_tui.storage.alias import Alias
from alias_tui.embedding.encoder import Floats

MAX_STEPS = 8

# How many edits are encoded at first, and of those in each later round.
_FIRST_SHORTLIST = 26
_SHORTLIST = 3
_IDLE_ROUNDS = 2
# How far one word moves an alias of n words, in n-ths of the word's own vector. Only the choice
# of the first shortlist rests on this.
_PULL = 2.5

_LONGEST = 1.5  # Times the alias's words,
_LEAST_ROOM = 4  # though the shortest may still gain this many.
_MOST_REPEATS = 3  # Of one stem in a vocabulary.


class Search:
    """Chooses among one way's candidates, with few encodes.

    Encoding every candidate in every round would be too slow. So each has an expected shift of
    the alias's vector, guessed at first and later the last one measured, and only the most
    promising are encoded. A step is always chosen on its real vector.
    """

    def __init__(self, given: SearchInput, embed: Embed) -> None:
        self._given, self._embed = given, embed
        self._vectors: dict[str, Floats] = {}
        guessed = {found: _guessed_shift(given, found) for found in candidates(given, embed)}
        shortlist = self._promising(guessed, given.vector, -np.inf)[:_FIRST_SHORTLIST]
        shifts = self._encoded(given.alias, shortlist) - given.vector
        self._first_shifts = dict(zip(shortlist, shifts, strict=True))

    def steps(self, accepts: Callable[[Candidate], bool]) -> Iterator[Candidate]:
        """Up to `MAX_STEPS` that `accepts` lets pass, each chosen on top of the earlier ones."""
        given, shifts = self._given, dict(self._first_shifts)
        alias, current, steps, idle = given.alias, given.vector, list[Step](), 0
        while len(steps) < MAX_STEPS and idle < _IDLE_ROUNDS:
            shifts = {c: shift for c, shift in shifts.items() if _fits(given, alias, steps, c.step)}
            # On the alias as it was given, all are already encoded.
            shortlist = self._promising(shifts, current, 0)[: _SHORTLIST if steps else None]
            measured = dict(zip(shortlist, self._encoded(alias, shortlist) - current, strict=True))
            shifts, idle = shifts | measured, idle + 1
            for best in self._promising(measured, current, 0):
                shift = shifts.pop(best)
                if accepts(best):
                    alias, current, idle = stepped(alias, [best.step]), current + shift, 0
                    steps.append(best.step)
                    yield best
                    break

    def _promising(
        self, shifts: Mapping[Candidate, Floats], current: Floats, least: float
    ) -> list[Candidate]:
        """Those that gain more than `least` over their price, best first."""
        aliases = np.array([current, *(current + shift for shift in shifts.values())])
        now, *merits = self._given.objective.merit(unit(aliases)).tolist()
        gains = {c: merit - now - c.doubt.price for c, merit in zip(shifts, merits, strict=True)}
        return sorted((c for c in gains if gains[c] > least), key=lambda c: -gains[c])

    def _encoded(self, alias: Alias, options: Sequence[Candidate]) -> Floats:
        texts = [stepped(alias, [option.step]).text for option in options]
        if missing := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(missing, self._embed(missing), strict=True))
        rows = np.array([self._vectors[text] for text in texts], np.float32)
        return rows.reshape(len(texts), len(self._given.vector))


def clashes(step: Step, other: Step) -> bool:
    """Whether one would undo the other, or only say it again."""
    mine, theirs = set(stems(step.text)), set(stems(other.text))
    if step.action != other.action:
        removed, added = (step, other) if step.action == "remove" else (other, step)
        return bool(mine & theirs) or removed.text.lower() in added.text.split()
    return step.action == "add" and (mine <= theirs or theirs <= mine or len(mine & theirs) > 1)


def still_reads(alias: Alias, step: Step) -> bool:
    """An earlier drop may have left a list too short for another."""
    return step.field != "description" or step.text in description_parts(alias.description)


def _fits(given: SearchInput, alias: Alias, steps: Sequence[Step], step: Step) -> bool:
    if any(clashes(step, earlier) for earlier in steps):
        return False
    length = len(step.text.split())
    if step.action == "remove":
        was, now = (len(its[step.field].split()) for its in (given.alias, alias))
        return now - length >= was / 2 and still_reads(alias, step)
    was, now = (len(its.text.split()) for its in (given.alias, alias))
    present, before = stems(alias.vocabulary), set(stems(given.alias.text))
    return now + length <= max(_LONGEST * was, was + _LEAST_ROOM) and all(
        present.count(key) < (_MOST_REPEATS if key in before else 1) for key in stems(step.text)
    )


def _guessed_shift(given: SearchInput, found: Candidate) -> Floats:
    share = len(found.step.text.split()) / max(1, len(given.alias.text.split()))
    # A move along the alias itself is undone by normalising.
    pull = found.vector - (found.vector @ given.vector) * given.vector
    return np.asarray(pull * _PULL * (share if found.step.action == "add" else -share), np.float32)
